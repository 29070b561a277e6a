"""Matching a message with one of many lessons, each a list of wordings.

Nothing is trained ahead, so a new lesson counts at once. For each message a kernel ridge regression
is fitted to the wordings nearest to it, and each lesson gets the sum of its wordings' weights.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from desktop_chat.chat.taught.matching import meaning, near_misses
from desktop_chat.chat.taught.matching.everyday_talk import ordinariness
from desktop_chat.chat.taught.matching.meaning import Meanings
from desktop_chat.chat.taught.matching.ngram_classifier import NgramClassifier, broad_lessons
from desktop_chat.chat.taught.matching.ngrams import NgramIndex, Numbers
from desktop_chat.chat.taught.matching.readers import Reader
from desktop_chat.chat.taught.matching.spelling import Speller
from desktop_chat.chat.taught.matching.words import plain_words, telling_sentences, word_set
from desktop_chat.models.encoders.minilm import Vectors

_NEIGHBOURS = 96
_CENTRE_WORDINGS = 10
_MAX_WORDS = 120
_NARROW_LESSON = 3
_LOWEST_COSINE = 0.25

# Chosen on validation data: see docs/teaching.md.
_CENTRE_WEIGHT = 1.7
_TIGHTNESS_COST = 1.15
_ORDINARINESS_COST = 2.0
_EXTRA_SENTENCE_COST = 0.7
_MENTION_COST = 0.35
_FRAGMENT_COST = 0.2
_MULTILINGUAL_NGRAM_SHARE = 0.3
_BEYOND_DOUBT = 0.15


@dataclass(frozen=True, slots=True)
class _Tuning:
    ridge: float
    classifier_weight: float
    strengths: tuple[float, float, float]
    """What a match needs with a lesson of one, five and ten wordings."""

    def needed(self, wordings: int) -> float:
        """One wording says little about how far a lesson reaches, so it needs a closer match."""
        return float(np.interp(wordings, [1, 5, 10], self.strengths))


_ENGLISH = _Tuning(0.05, 0, (-0.45, -0.33, -0.28))
_MULTILINGUAL = _Tuning(0.15, 0.4, (1.8, 1.75, 1.7))
_NGRAMS = _Tuning(0.3, 4, (1.1, 0.85, 0.8))


@dataclass(frozen=True, slots=True)
class Match:
    lesson: int
    prompt: str
    """The lesson's wording that is nearest to the message."""
    similarity: float
    words: Sequence[str]
    """The message as it was matched, usually with its typos mended."""
    is_confident: bool = True


class Matcher:
    def __init__(
        self, lessons: Sequence[Sequence[str]], meanings: Meanings, reader: Reader
    ) -> None:
        """`meanings` has a row for each wording, lesson after lesson."""
        self._prompts = [prompt for wordings in lessons for prompt in wordings]
        self._lessons = np.repeat(np.arange(len(lessons)), [len(wordings) for wordings in lessons])
        self._broad = broad_lessons(self._lessons)
        self._words = [plain_words(prompt) for prompt in self._prompts]
        self._meanings = meanings
        self._vectors = meaning.sentence_vectors(meanings)
        self._reader = reader
        self._speller = Speller(word for words in self._words for word in words)
        self._row_by_prompt = {prompt: row for row, prompt in enumerate(self._prompts)}
        self._row_by_words = {tuple(words): row for row, words in enumerate(self._words) if words}

    def match(self, text: str) -> Match | None:
        found = self.closest(text)
        return found if found and found.is_confident else None

    def closest(self, text: str) -> Match | None:
        """The likeliest lesson, confident or not; None if nothing is anywhere near."""
        words = plain_words(text)
        row = self._row_by_prompt.get(text.strip(), self._row_by_words.get(tuple(words)))
        if row is None and len(words) <= _MAX_WORDS:
            words = [self._speller.mend(word) for word in words]
            row = self._row_by_words.get(tuple(words), self._row_by_words.get(_trimmed(words)))
            if row is None and words:
                if self._reader.understands(words):
                    return self._by_meaning(text, words)
                # N-grams follow typos anyway, and mending would turn rare words into taught ones.
                return self._by_ngrams(text, plain_words(text))
        return (
            None if row is None else Match(int(self._lessons[row]), self._prompts[row], 1.0, words)
        )

    def wordings(self, lesson: int) -> list[list[str]]:
        return [self._words[row] for row in np.flatnonzero(self._lessons == lesson)]

    def fewest_new_words(self, words: set[str]) -> int:
        """How many of the words, typos aside, are in no wording of the lesson that has the most."""
        spellings = [{word, self._speller.mend(word)} for word in words]
        return min(sum(map(known.isdisjoint, spellings)) for known in self.vocabularies)

    def _by_meaning(self, text: str, words: list[str]) -> Match | None:
        message = self._reader.read([words])
        vector = meaning.sentence_vectors(message)[0]
        cosines = self._vectors @ vector
        if cosines.max() < _LOWEST_COSINE:
            return None
        rows = _nearest(cosines)
        likeness = meaning.likeness(np.concatenate([message, self._meanings[rows]]))
        among, to_message, tuning = likeness[1:, 1:], likeness[0, 1:], _ENGLISH
        if self._reader.multilingual:
            # This encoder blurs the word stems that tell topics apart.
            share, tuning = _MULTILINGUAL_NGRAM_SHARE, _MULTILINGUAL
            among += share * (self._ngrams.likeness(rows) - among)
            to_message += share * (self._ngrams.cosines(" ".join(words))[rows] - to_message)
        strength, own = self._vote(words, rows, among, to_message, tuning)
        centre = self._vectors[rows[own]].mean(axis=0)
        strength += _CENTRE_WEIGHT * float(meaning.unit(centre) @ vector)
        if tuning is _ENGLISH:
            # Nearness means less to a lesson whose wordings lie close together, and where much
            # ordinary talk is just as near.
            strength -= _TIGHTNESS_COST * float(np.linalg.norm(centre))
            strength -= _ORDINARINESS_COST * ordinariness(vector)
        return self._judge(text, words, rows[own[0]], cosines, strength, tuning)

    def _by_ngrams(self, text: str, words: list[str]) -> Match | None:
        cosines = self._ngrams.cosines(" ".join(words))
        if not cosines.any():
            return None
        rows = _nearest(cosines)
        likeness = self._ngrams.likeness(rows)
        strength, own = self._vote(words, rows, likeness, cosines[rows], _NGRAMS)
        centre_length = np.sqrt(likeness[np.ix_(own, own)].sum())
        strength += _CENTRE_WEIGHT * cosines[rows[own]].sum() / (centre_length + 1e-9)
        return self._judge(text, words, rows[own[0]], cosines, strength, _NGRAMS)

    def _vote(
        self, words: list[str], rows: Numbers, among: Vectors, to_message: Vectors, tuning: _Tuning
    ) -> tuple[float, Numbers]:
        """The winning lesson's share of the message, and its nearest wordings' places in `rows`."""
        weights = np.linalg.solve(among + tuning.ridge * np.eye(len(rows)), to_message)
        lessons, candidates = np.unique(self._lessons[rows], return_inverse=True)
        shares = np.bincount(candidates, weights)
        winner = shares.argmax()
        if tuning.classifier_weight and lessons[winner] in self._broad:
            scores = self._classifier.scores(" ".join(words))[lessons]
            winner = (shares + tuning.classifier_weight * scores).argmax()
        return shares[winner], np.flatnonzero(candidates == winner)[:_CENTRE_WORDINGS]

    def _judge(
        self,
        text: str,
        words: list[str],
        row: int,
        cosines: Vectors,
        strength: float,
        tuning: _Tuning,
    ) -> Match:
        lesson, prompt = int(self._lessons[row]), self._prompts[row]
        wordings = self.wordings(lesson)
        if len(telling_sentences(text)) > max(1, len(telling_sentences(prompt))):
            strength -= _EXTRA_SENTENCE_COST
        mention = near_misses.only_mentions(words, wordings)
        shortfall = np.log(max(1, min(map(len, wordings)) / len(words)))
        strength -= _MENTION_COST * mention + _FRAGMENT_COST * shortfall
        confident = strength >= tuning.needed(len(wordings)) and not near_misses.negates(
            words, self._words[row]
        )
        if confident and len(wordings) <= _NARROW_LESSON:
            in_doubt = tuning is _ENGLISH and strength < _BEYOND_DOUBT
            confident = not (
                near_misses.contradicts(words, wordings)
                or mention == 1
                or (in_doubt and near_misses.changes_subject(words, wordings))
            )
        return Match(lesson, prompt, min(float(cosines[row]), 1.0), words, bool(confident))

    @functools.cached_property
    def vocabularies(self) -> list[set[str]]:
        """The words of each lesson's wordings."""
        lessons = range(self._lessons.max() + 1)
        return [{word for words in self.wordings(lesson) for word in words} for lesson in lessons]

    @functools.cached_property
    def _classifier(self) -> NgramClassifier:
        return NgramClassifier(self._ngrams, self._lessons)

    @functools.cached_property
    def _ngrams(self) -> NgramIndex:
        return NgramIndex([" ".join(words) for words in self._words])


def _nearest(cosines: Vectors) -> Numbers:
    rows = np.argpartition(-cosines, min(_NEIGHBOURS, len(cosines)) - 1)[:_NEIGHBOURS]
    return rows[np.argsort(-cosines[rows])]


def _trimmed(words: list[str]) -> tuple[str, ...]:
    """Without a "hey" before or a "please" after."""
    meant = [place for place, word in enumerate(words) if word not in word_set("courtesies")]
    return tuple(words[meant[0] : meant[-1] + 1]) if meant else ()
