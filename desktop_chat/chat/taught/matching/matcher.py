"""Matching a message with one of many lessons, each a list of wordings.

Nothing is trained ahead, so a new lesson counts at once. For each message a kernel ridge regression
is fitted to the wordings nearest to it, and each lesson gets the sum of its wordings' weights.
"""

import functools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from desktop_chat.chat.taught.matching import confidence, meaning, near_misses
from desktop_chat.chat.taught.matching.confidence import Way
from desktop_chat.chat.taught.matching.everyday_talk import ordinariness
from desktop_chat.chat.taught.matching.meaning import Meanings
from desktop_chat.chat.taught.matching.ngram_classifier import NgramClassifier, broad_lessons
from desktop_chat.chat.taught.matching.ngrams import NgramIndex, Numbers
from desktop_chat.chat.taught.matching.readers import Reader
from desktop_chat.chat.taught.matching.spelling import Speller
from desktop_chat.chat.taught.matching.words import plain_words, telling_sentences, word_set
from desktop_chat.models.encoders import Vectors

_NEIGHBOURS = 96
_ENCODED_PER_MESSAGE = 48
_CENTRE_WORDINGS = 10
_MAX_WORDS = 120
_LONG_MESSAGE = 12
_NARROW_LESSON = 3
_LOWEST_COSINE = 0.25

# Chosen on validation data.
_RIDGE: dict[Way, float] = {"english": 0.05, "multilingual": 0.15, "ngrams": 0.3}
_CLASSIFIER_WEIGHT: dict[Way, float] = {"multilingual": 0.4, "ngrams": 4}
_MULTILINGUAL_NGRAM_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Match:
    lesson: int
    prompt: str
    """The lesson's wording that is nearest to the message."""
    similarity: float
    words: Sequence[str]
    """The message as it was matched, usually with its typos mended."""
    way: Way | None = None
    """None if the message is the prompt, word for word."""
    clues: Mapping[str, float] = field(default_factory=dict)
    """What the vote found, for and against."""


class _Vote(NamedTuple):
    own: Numbers
    """The places of the winner's nearest wordings among those that voted."""
    clues: dict[str, float]


class Matcher:
    def __init__(
        self,
        lessons: Sequence[Sequence[str]],
        meanings: Meanings,
        reader: Reader,
        unread: Collection[str] = (),
    ) -> None:
        """`meanings` has a row for each wording, lesson after lesson; zeros for the `unread`."""
        self._prompts = [prompt for wordings in lessons for prompt in wordings]
        self._lessons = np.repeat(np.arange(len(lessons)), [len(wordings) for wordings in lessons])
        self._broad = broad_lessons(self._lessons)
        self._words = [plain_words(prompt) for prompt in self._prompts]
        self._meanings = meanings
        self._vectors = meaning.sentence_vectors(meanings)
        self._unread = np.array([prompt in unread for prompt in self._prompts])
        self._reader = reader
        self._speller = Speller(word for words in self._words for word in words)
        self._row_by_prompt = {prompt: row for row, prompt in enumerate(self._prompts)}
        self._row_by_words = {tuple(words): row for row, words in enumerate(self._words) if words}

    def match(self, text: str) -> Match | None:
        found = self.closest(text)
        return found if found and self.is_meant(text, found) else None

    def closest(self, text: str) -> Match | None:
        """The likeliest lesson, meant or not; None if nothing is anywhere near."""
        words = plain_words(text)
        row = self._row_by_prompt.get(text.strip(), self._row_by_words.get(tuple(words)))
        if row is None and len(words) <= _MAX_WORDS:
            words = [self._speller.mend(word) for word in words]
            row = self._row_by_words.get(tuple(words), self._row_by_words.get(_trimmed(words)))
            if row is None and words:
                if self._reader.understands(words):
                    return self._by_meaning(words)
                # N-grams follow typos anyway, and mending would turn rare words into taught ones.
                return self._by_ngrams(plain_words(text))
        return (
            None if row is None else Match(int(self._lessons[row]), self._prompts[row], 1.0, words)
        )

    def is_meant(self, text: str, found: Match) -> bool:
        """Whether the closest lesson's reply should be given."""
        if found.way is None:
            return True
        return not self.says_otherwise(found) and confidence.is_likely(
            found.way, self.evidence(text, found)
        )

    def says_otherwise(self, found: Match) -> bool:
        """Whether a "not", a number or a word such as "open" rules the lesson out."""
        wordings = self.wordings(found.lesson)
        return near_misses.negates(found.words, plain_words(found.prompt)) or (
            len(wordings) <= _NARROW_LESSON and near_misses.contradicts(found.words, wordings)
        )

    def evidence(self, text: str, found: Match) -> dict[str, float]:
        """The vote's clues and the wording's, as the regression weighs them."""
        words, wordings = found.words, self.wordings(found.lesson)
        has_more = len(telling_sentences(text)) > max(1, len(telling_sentences(found.prompt)))
        clues = {
            **found.clues,
            "extra sentence": 1.0 if has_more else 0.0,
            "only mentions": near_misses.only_mentions(words, wordings),
            "length": math.log(min(len(words), _LONG_MESSAGE)),
        }
        if found.way == "english":
            is_narrow = len(wordings) <= _NARROW_LESSON
            clues |= {
                "dropped words": near_misses.share_dropped(words, wordings),
                "swapped words": near_misses.swap_distance(words, wordings) if is_narrow else 0.0,
                "same call": near_misses.same_call(words, plain_words(found.prompt)),
            }
        return confidence.terms(clues, len(wordings))

    def wordings(self, lesson: int) -> list[list[str]]:
        return [self._words[row] for row in np.flatnonzero(self._lessons == lesson)]

    def fewest_new_words(self, words: set[str]) -> int:
        """How many of the words, typos aside, are in no wording of the lesson that has the most."""
        spellings = [{word, self._speller.mend(word)} for word in words]
        return min(sum(map(known.isdisjoint, spellings)) for known in self.vocabularies)

    def _by_meaning(self, words: list[str]) -> Match | None:
        self._read_near(words)
        message = self._reader.read([words])
        vector = meaning.sentence_vectors(message)[0]
        cosines = self._vectors @ vector
        if cosines.max() < _LOWEST_COSINE:
            return None
        rows = _nearest(cosines, _NEIGHBOURS)
        likeness = meaning.likeness(np.concatenate([message, self._meanings[rows]]))
        among, to_message = likeness[1:, 1:], likeness[0, 1:]
        way: Way = "multilingual" if self._reader.multilingual else "english"
        if way == "multilingual":
            # This encoder blurs the word stems that tell topics apart.
            share = _MULTILINGUAL_NGRAM_SHARE
            among += share * (self._ngrams.likeness(rows) - among)
            to_message += share * (self._ngrams.cosines(" ".join(words))[rows] - to_message)
        own, clues = self._vote(words, rows, among, to_message, way)
        centre = self._vectors[rows[own]].mean(axis=0)
        clues["centre"] = float(meaning.unit(centre) @ vector)
        clues["tightness"] = float(np.linalg.norm(centre))
        if way == "english":
            clues["ordinariness"] = ordinariness(vector)
        return self._match(rows[own[0]], cosines, words, way, clues)

    def _by_ngrams(self, words: list[str]) -> Match | None:
        cosines = self._ngrams.cosines(" ".join(words))
        if not cosines.any():
            return None
        rows = _nearest(cosines, _NEIGHBOURS)
        likeness = self._ngrams.likeness(rows)
        own, clues = self._vote(words, rows, likeness, cosines[rows], "ngrams")
        centre_length = np.sqrt(likeness[np.ix_(own, own)].sum())
        clues["centre"] = float(cosines[rows[own]].sum() / (centre_length + 1e-9))
        return self._match(rows[own[0]], cosines, words, "ngrams", clues)

    def _read_near(self, words: list[str]) -> None:
        """Encode those unread wordings that are spelled most like the message."""
        if self._unread.any():
            rows = _nearest(self._ngrams.cosines(" ".join(words)), _ENCODED_PER_MESSAGE)
            rows = rows[self._unread[rows]]
            self._meanings[rows] = self._reader.read([self._words[row] for row in rows])
            self._vectors[rows] = meaning.sentence_vectors(self._meanings[rows])
            self._unread[rows] = False

    def _vote(
        self, words: list[str], rows: Numbers, among: Vectors, to_message: Vectors, way: Way
    ) -> _Vote:
        weights = np.linalg.solve(among + _RIDGE[way] * np.eye(len(rows)), to_message)
        lessons, candidates = np.unique(self._lessons[rows], return_inverse=True)
        shares = np.bincount(candidates, weights)
        winner = shares.argmax()
        if way in _CLASSIFIER_WEIGHT and lessons[winner] in self._broad:
            scores = self._classifier.scores(" ".join(words))[lessons]
            winner = (shares + _CLASSIFIER_WEIGHT[way] * scores).argmax()
        own = np.flatnonzero(candidates == winner)[:_CENTRE_WORDINGS]
        clues = {
            "share": float(shares[winner]),
            "rival's share": float(np.delete(shares, winner).max(initial=0)),
            "likeness": float(to_message[own].max()),
            "explained": float(weights @ to_message),
        }
        return _Vote(own, clues)

    def _match(
        self, row: int, cosines: Vectors, words: list[str], way: Way, clues: dict[str, float]
    ) -> Match:
        similarity = min(float(cosines[row]), 1.0)
        return Match(int(self._lessons[row]), self._prompts[row], similarity, words, way, clues)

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


def _nearest(cosines: Vectors, count: int) -> Numbers:
    rows = np.argpartition(-cosines, min(count, len(cosines)) - 1)[:count]
    return rows[np.argsort(-cosines[rows])]


def _trimmed(words: list[str]) -> tuple[str, ...]:
    """Without a "hey" before or a "please" after."""
    meant = [place for place, word in enumerate(words) if word not in word_set("courtesies")]
    return tuple(words[meant[0] : meant[-1] + 1]) if meant else ()
