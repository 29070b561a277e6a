"""A persona's own network at work: sampling replies, and scoring given ones."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from desktop_chat.models.encoders import Vectors
from desktop_chat.models.graphs import Arrays
from desktop_chat.models.listener import listen
from desktop_chat.models.reply import (
    BASE_VOCABULARY,
    END,
    MAX_TURN_TOKENS,
    Decoder,
    Dialogue,
    Tokens,
)
from desktop_chat.models.scorers import FACTS, rank

CONTEXT_TURNS = 9
SAMPLES = 24
INFORMATION_WEIGHT = 0.3
"""Of the mutual information with the context (Li et al. 2016), beside the ranker's logit."""
_TOTAL_WEIGHT = 1 / 6
"""Of the summed log likelihood beside the mean, as fitted to the labelled samples."""
_SHORTEST_OPENING_WORDS = 4
_LEARNED_SUBWORD_SHARE = 0.2


class Writer:
    """One persona's voice. `turns` alternate, oldest first, and end with the other person's."""

    def __init__(self, decoder: Decoder, voice: str, *, steered: bool = False) -> None:
        """If `steered`, it follows the listener as to the kind of reply and its subject."""
        self._decoder, self._subwords = decoder, decoder.subwords
        self._voice, self._steered = decoder.voices.index(voice), steered

    def knows(self, word: str) -> bool:
        """Whether it writes the lower-case word in one piece, with or without a capital."""
        return min(map(len, self._subwords.encode([word, word.title()]))) == 2

    def has_learned_language_of(self, text: str) -> bool:
        """Whether much of the text is in subwords that came from a person's history."""
        (tokens,) = self._encode([text])
        return fmean(token >= BASE_VOCABULARY for token in tokens) >= _LEARNED_SUBWORD_SHARE

    def sample(
        self, turns: Sequence[str], facts: Sequence[str], seed: int, *, adventurousness: float = 0.5
    ) -> dict[str, float]:
        """A batch of replies, each with its fluency, by its tokens' log likelihoods.

        A sample most often goes wrong late, so its opening sentences count too, and length counts
        against it.
        """
        warmest = 0.55 + 0.6 * adventurousness
        temperatures = [warmest * (0.55 + 0.45 * row / SAMPLES) for row in range(SAMPLES)]
        found: dict[str, float] = {}
        for sample in self._decoder.sample(self._read(turns, facts), temperatures, seed):
            whole = len(sample.tokens)
            for end in (whole, *self._sentence_ends(sample.tokens)):
                text = self._subwords.decode(sample.tokens[:end])
                is_enough = end == whole or len(text.split()) >= _SHORTEST_OPENING_WORDS
                # A sample can stop in the middle of a character's bytes.
                if text and is_enough and "\N{REPLACEMENT CHARACTER}" not in text:
                    own = sample.log_likelihoods[:end]
                    found.setdefault(text, fmean(own) + _TOTAL_WEIGHT * sum(own))
        return found

    def log_likelihoods(
        self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]
    ) -> list[list[float]]:
        """Of each token of each reply."""
        return self._decoder.score(self._read(turns, facts), self._encode(texts))

    def information(
        self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]
    ) -> Vectors:
        """How much likelier each reply is here than with no conversation at all, in nats."""
        here, anywhere = (
            np.array(list(map(sum, self.log_likelihoods(*context, texts))), np.float32)
            for context in ((turns, facts), ([], []))
        )
        return here - anywhere

    def fits(self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]) -> list[float]:
        """How well each well-formed reply follows, by the ranker and the mutual information."""
        information = self.information(turns, facts, texts)
        return list(rank(turns, facts, texts) + INFORMATION_WEIGHT * information)

    def _sentence_ends(self, tokens: Tokens) -> list[int]:
        pieces = [self._subwords.spell([token]) for token in tokens]
        return [
            place
            for place, (before, piece) in enumerate(pairwise(pieces), 1)
            if tokens[place] != END and piece[0].isspace() and before.endswith((".", "!", "?"))
        ]

    def _read(self, turns: Sequence[str], facts: Sequence[str]) -> Arrays:
        recent, known = self._encode(turns[-CONTEXT_TURNS:]), self._encode(facts[:FACTS])
        sides: tuple[list[Tokens], list[Tokens]] = ([], known) if len(recent) % 2 else (known, [])
        steering = listen(turns).steering.tolist() if self._steered and turns else ()
        return self._decoder.read(Dialogue(recent, (self._voice, self._voice), sides, []), steering)

    def _encode(self, texts: Sequence[str]) -> list[Tokens]:
        """A long message keeps its end, which is what a reply most often takes up."""
        straight = [text.replace("’", "'") for text in texts]
        return [tokens[-MAX_TURN_TOKENS:] for tokens in self._subwords.encode(straight)]
