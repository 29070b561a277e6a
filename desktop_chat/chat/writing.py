"""Sampling candidate replies and ranking them. Knows nothing of the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from desktop_chat.models.decoding import sample_replies, score_replies
from desktop_chat.models.dialogue import MAX_TURN_TOKENS, Dialogue, Tokens
from desktop_chat.models.ranker import FACTS, shared_ranker
from desktop_chat.models.reply_files import Generator
from desktop_chat.models.reply_model import Reading, Reply

CONTEXT_TURNS = 9
SAMPLES = 24
SHORTLIST = 12

INFORMATION_WEIGHT = 0.3
"""Of the mutual information with the context (Li et al. 2016), beside the ranker's logit."""
FLUENCY_WEIGHT = 3.0
"""Of the log likelihood per token. It keeps out garbled samples, which the ranker cannot see."""


@dataclass(frozen=True)
class Candidate:
    text: str
    fit: float
    """How well it follows from the conversation and the facts."""
    fluency: float

    @property
    def score(self) -> float:
        return self.fit + FLUENCY_WEIGHT * self.fluency


class Writer:
    """One persona's voice. `turns` alternate, oldest first, and end with the other person's."""

    def __init__(self, generator: Generator, voice: str) -> None:
        self._generator = generator
        self._voice = generator.voices.index(voice)

    def reply(self, turns: Sequence[str], facts: Sequence[str] = (), seed: int = 0) -> str:
        """The best candidate, unfiltered."""
        return next((best.text for best in self.candidates(turns, facts, seed)), "")

    @torch.inference_mode()
    def drafts(self, turns: Sequence[str], facts: Sequence[str], seed: int) -> list[str]:
        reading, blank = self._read(turns, facts)
        temperatures = [0.9 * (0.6 + 0.4 * row / SAMPLES) for row in range(SAMPLES)]
        model, subwords = self._generator.model, self._generator.subwords
        samples = sample_replies(model, reading, [blank] * SAMPLES, temperatures, seed)
        samples.sort(key=lambda sample: -sample.log_likelihood / len(sample.tokens))
        return list(dict.fromkeys(subwords.decode(sample.tokens) for sample in samples))

    @torch.inference_mode()
    def candidates(
        self,
        turns: Sequence[str],
        facts: Sequence[str],
        seed: int,
        *,
        adventurousness: float = 0.5,
        keep: Callable[[str], bool] = bool,
    ) -> list[Candidate]:
        """Sample a batch, and rank the likeliest of those that `keep` accepts, the best first."""
        reading, blank = self._read(turns, facts)
        warmest = 0.6 + 0.6 * adventurousness
        temperatures = [warmest * (0.6 + 0.4 * row / SAMPLES) for row in range(SAMPLES)]
        model, subwords = self._generator.model, self._generator.subwords
        samples = sample_replies(model, reading, [blank] * SAMPLES, temperatures, seed)
        samples.sort(key=lambda sample: -sample.log_likelihood / len(sample.tokens))
        by_text = {subwords.decode(sample.tokens): sample for sample in samples}
        # A sample can stop in the middle of a character's bytes.
        whole = (text for text in by_text if text and "\N{REPLACEMENT CHARACTER}" not in text)
        texts = list(filter(keep, whole))[:SHORTLIST]
        replies = [blank._replace(tokens=by_text[text].tokens) for text in texts]
        likelihoods = [by_text[text].log_likelihood for text in texts]
        found = self._weigh(turns, facts, reading, texts, replies, likelihoods)
        return sorted(found, key=lambda candidate: -candidate.score)

    @torch.inference_mode()
    def weigh(
        self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]
    ) -> list[Candidate]:
        """Judge replies that were written elsewhere as samples are judged. Keeps their order."""
        reading, blank = self._read(turns, facts)
        replies = [blank._replace(tokens=tokens) for tokens in self._encode(texts)]
        likelihoods = score_replies(self._generator.model, reading, replies)
        return self._weigh(turns, facts, reading, texts, replies, likelihoods)

    def _weigh(
        self,
        turns: Sequence[str],
        facts: Sequence[str],
        reading: Reading,
        texts: Sequence[str],
        replies: Sequence[Reply],
        likelihoods: Sequence[float],
    ) -> list[Candidate]:
        if not texts:
            return []
        blind = [reply._replace(blind=True) for reply in replies]
        generic = score_replies(self._generator.model, reading, blind)
        ranks = shared_ranker().score(turns, facts, texts).tolist()
        return [
            Candidate(text, rank + INFORMATION_WEIGHT * (here - anywhere), here / len(reply.tokens))
            for text, reply, rank, here, anywhere in zip(
                texts, replies, ranks, likelihoods, generic, strict=True
            )
        ]

    def _read(self, turns: Sequence[str], facts: Sequence[str]) -> tuple[Reading, Reply]:
        """The model's reading of the context, and an empty reply that comes next in it."""
        recent, known = self._encode(turns[-CONTEXT_TURNS:]), self._encode(facts[:FACTS])
        sides: tuple[list[Tokens], list[Tokens]] = ([], known) if len(recent) % 2 else (known, [])
        dialogue = Dialogue(recent, (self._voice, self._voice), sides, [])
        return self._generator.model.read([dialogue]), Reply(0, len(recent), self._voice, [])

    def _encode(self, texts: Sequence[str]) -> list[Tokens]:
        """A long message keeps its end, which is what a reply most often takes up."""
        return [tokens[-MAX_TURN_TOKENS:] for tokens in self._generator.subwords.encode(texts)]
