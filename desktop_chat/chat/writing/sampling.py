"""Sampling candidate replies and ranking them. Knows nothing of the store."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

import numpy as np

from desktop_chat.models.encoders.minilm import Vectors
from desktop_chat.models.graphs import Arrays
from desktop_chat.models.reply.decoding import Decoder
from desktop_chat.models.reply.dialogue import MAX_TURN_TOKENS, Dialogue, Tokens
from desktop_chat.models.reply.tokenizer import END
from desktop_chat.models.scorers.scores import FACTS, Draft, Sentence, judge, rank, screen

CONTEXT_TURNS = 9
SAMPLES = 24
SHORTLIST = 6

INFORMATION_WEIGHT = 0.3
"""Of the mutual information with the context (Li et al. 2016), beside the ranker's logit."""
SPECIFIC_BONUS = 0.35
"""A reply that is about the message is worth a little risk."""


@dataclass(frozen=True)
class Candidate:
    text: str
    confidence: float
    """The chance that it makes sense, by the screen and the judge together."""
    score: float
    """The log of that, plus the bonuses."""


def text_of(draft: Draft) -> str:
    return "".join(sentence.text for sentence in draft).strip()


def _score(sensible: float, vague: float) -> float:
    return sensible + SPECIFIC_BONUS * (1 - math.exp(vague))


class Writer:
    """One persona's voice. `turns` alternate, oldest first, and end with the other person's."""

    def __init__(self, decoder: Decoder, voice: str) -> None:
        self._decoder, self._subwords = decoder, decoder.subwords
        self._voice = decoder.voices.index(voice)

    def knows(self, word: str) -> bool:
        """Whether it writes the lower-case word in one piece, with or without a capital."""
        return min(map(len, self._subwords.encode([word, word.title()]))) == 2

    def reply(self, turns: Sequence[str], facts: Sequence[str] = (), seed: int = 0) -> str:
        """The best candidate, unfiltered."""
        return next((best.text for best in self.candidates(turns, facts, seed)), "")

    def candidates(
        self,
        turns: Sequence[str],
        facts: Sequence[str],
        seed: int,
        *,
        adventurousness: float = 0.5,
        may_shorten: bool = False,
        keep: Callable[[str], bool] = bool,
        bonus: Callable[[str], float] = lambda text: 0,
        shortlist: int = SHORTLIST,
    ) -> list[Candidate]:
        """Sample a batch, and rank the most promising of those that `keep` accepts, the best first.

        A sample most often goes wrong late. With `may_shorten`, its opening sentences count too.
        """
        warmest = 0.55 + 0.6 * adventurousness
        temperatures = [warmest * (0.55 + 0.45 * row / SAMPLES) for row in range(SAMPLES)]
        drafts: dict[str, Draft] = {}
        for sample in self._decoder.sample(self._read(turns, facts), temperatures, seed):
            whole = self._draft(sample.tokens, sample.log_likelihoods)
            openings = [whole[:count] for count in range(1, len(whole))] if may_shorten else []
            for draft in (whole, *(each for each in openings if len(text_of(each).split()) > 3)):
                # A sample can stop in the middle of a character's bytes.
                if (text := text_of(draft)) and "\N{REPLACEMENT CHARACTER}" not in text:
                    drafts.setdefault(text, draft)

        def ranked(texts: list[str], weigh: Callable[[list[Draft]], Vectors]) -> list[Candidate]:
            verdicts = weigh([drafts[text] for text in texts]).tolist() if texts else []
            found = [
                Candidate(text, math.exp(sensible), _score(sensible, vague) + bonus(text))
                for text, (sensible, vague) in zip(texts, verdicts, strict=True)
            ]
            return sorted(found, key=lambda candidate: -candidate.score)

        quickly = partial(screen, turns[-1])
        screened = filter(keep, (each.text for each in ranked(list(drafts), quickly)))
        best = list(islice(screened, shortlist))
        return ranked(best, lambda some: (quickly(some) + judge(turns, facts, some)) / 2)

    def fits(self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]) -> list[float]:
        """How well each well-formed reply follows, by the ranker and the mutual information."""
        replies = self._encode(texts)
        here, anywhere = (
            np.array(list(map(sum, self._decoder.score(start, replies))))
            for start in (self._read(turns, facts), self._read([], []))
        )
        return list(rank(turns, facts, texts) + INFORMATION_WEIGHT * (here - anywhere))

    def log_likelihoods(
        self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]
    ) -> list[list[float]]:
        """Of each token of each reply."""
        return self._decoder.score(self._read(turns, facts), self._encode(texts))

    def as_drafts(
        self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]
    ) -> list[Draft]:
        """Given replies, as if they had been sampled here."""
        replies = self._encode(texts)
        likelihoods = self._decoder.score(self._read(turns, facts), replies)
        return list(map(self._draft, replies, likelihoods))

    def _draft(self, tokens: Tokens, likelihoods: list[float]) -> Draft:
        return [
            Sentence(self._subwords.spell(tokens[start:end]), likelihoods[start:end])
            for start, end in pairwise(self._sentence_bounds(tokens))
        ]

    def _sentence_bounds(self, tokens: Tokens) -> list[int]:
        pieces = [self._subwords.spell([token]) for token in tokens]
        inner = [
            place
            for place, (before, piece) in enumerate(pairwise(pieces), 1)
            if tokens[place] != END and piece[0].isspace() and before.endswith((".", "!", "?"))
        ]
        return [0, *inner, len(tokens)]

    def _read(self, turns: Sequence[str], facts: Sequence[str]) -> Arrays:
        recent, known = self._encode(turns[-CONTEXT_TURNS:]), self._encode(facts[:FACTS])
        sides: tuple[list[Tokens], list[Tokens]] = ([], known) if len(recent) % 2 else (known, [])
        return self._decoder.read(Dialogue(recent, (self._voice, self._voice), sides, []))

    def _encode(self, texts: Sequence[str]) -> list[Tokens]:
        """A long message keeps its end, which is what a reply most often takes up."""
        straight = [text.replace("’", "'") for text in texts]
        return [tokens[-MAX_TURN_TOKENS:] for tokens in self._subwords.encode(straight)]
