"""Sampling candidate replies and ranking them. Knows nothing of the store."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch

from desktop_chat.models.decoding import sample_replies, score_replies
from desktop_chat.models.dialogue import MAX_TURN_TOKENS, Dialogue, Tokens
from desktop_chat.models.judge import Sentence, gather_evidence, shared_judge
from desktop_chat.models.ranker import FACTS, shared_ranker
from desktop_chat.models.reply_files import Generator
from desktop_chat.models.reply_model import Reading, Reply
from desktop_chat.models.tokenizer import END

CONTEXT_TURNS = 9
SAMPLES = 24
SHORTLIST = 12

INFORMATION_WEIGHT = 0.3
"""Of the mutual information with the context, beside the ranker's logit."""
SPECIFIC_BONUS = 0.7
QUESTION_BONUS = 0.2
"""Worth a little risk: a reply that is about the message, and one that keeps the talk going."""

Draft = list[Sentence]
"""Its sentences keep the space that comes before them."""


@dataclass(frozen=True)
class Candidate:
    text: str
    confidence: float
    """The judge's chance that it makes sense."""
    score: float
    """The log of that, plus the bonuses."""


def text_of(draft: Draft) -> str:
    return "".join(sentence.text for sentence in draft).strip()


class Writer:
    """One persona's voice. `turns` alternate, oldest first, and end with the other person's."""

    def __init__(self, generator: Generator, voice: str) -> None:
        self._generator = generator
        self._voice = generator.voices.index(voice)

    def reply(self, turns: Sequence[str], facts: Sequence[str] = (), seed: int = 0) -> str:
        """The best candidate, unfiltered."""
        return next((best.text for best in self.candidates(turns, facts, seed)), "")

    @torch.inference_mode()
    def candidates(
        self,
        turns: Sequence[str],
        facts: Sequence[str],
        seed: int,
        *,
        adventurousness: float = 0.5,
        may_shorten: bool = False,
        keep: Callable[[str], bool] = bool,
    ) -> list[Candidate]:
        """Sample a batch, and rank the likeliest of those that `keep` accepts, the best first.

        A sample most often goes wrong late. With `may_shorten`, its opening sentences count too.
        """
        reading, blank = self._read(turns, facts)
        warmest = 0.55 + 0.6 * adventurousness
        temperatures = [warmest * (0.55 + 0.45 * row / SAMPLES) for row in range(SAMPLES)]
        model, decode = self._generator.model, self._generator.subwords.decode
        samples = sample_replies(model, reading, [blank] * SAMPLES, temperatures, seed)
        samples.sort(key=lambda sample: -sum(sample.log_likelihoods) / len(sample.tokens))
        by_text = {decode(sample.tokens): sample for sample in samples}
        # A sample can stop in the middle of a character's bytes.
        whole = (text for text in by_text if text and "\N{REPLACEMENT CHARACTER}" not in text)
        shortlist = [by_text[text] for text in filter(keep, whole)][:SHORTLIST]
        if not shortlist:
            return []
        replies = [blank._replace(tokens=sample.tokens) for sample in shortlist]
        drafts = self._drafts(reading, replies, [sample.log_likelihoods for sample in shortlist])
        verdicts = shared_judge()(gather_evidence(turns, facts, drafts))
        found: dict[str, Candidate] = {}
        for draft, verdict in zip(drafts, verdicts.split(list(map(len, drafts))), strict=True):
            for count, (sensible, vague) in enumerate(verdict.cumsum(0).tolist(), 1):
                text = text_of(draft[:count])
                if count == len(draft) or (may_shorten and len(text.split()) > 3 and keep(text)):
                    bonus = SPECIFIC_BONUS * (1 - math.exp(vague)) + QUESTION_BONUS * ("?" in text)
                    found.setdefault(text, Candidate(text, math.exp(sensible), sensible + bonus))
        return sorted(found.values(), key=lambda candidate: -candidate.score)

    @torch.inference_mode()
    def fits(self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]) -> list[float]:
        """How well each well-formed reply follows, by the ranker and the mutual information."""
        ranks = shared_ranker().score(turns, facts, texts).tolist()
        return [
            rank + INFORMATION_WEIGHT * sum(sum(here) - blind for _, here, blind in draft)
            for rank, draft in zip(ranks, self.as_drafts(turns, facts, texts), strict=True)
        ]

    @torch.inference_mode()
    def as_drafts(
        self, turns: Sequence[str], facts: Sequence[str], texts: Sequence[str]
    ) -> list[Draft]:
        """Given replies, as if they had been sampled here."""
        reading, blank = self._read(turns, facts)
        replies = [blank._replace(tokens=tokens) for tokens in self._encode(texts)]
        return self._drafts(
            reading, replies, score_replies(self._generator.model, reading, replies)
        )

    def _drafts(
        self, reading: Reading, replies: Sequence[Reply], likelihoods: Sequence[list[float]]
    ) -> list[Draft]:
        blinded = [reply._replace(blind=True) for reply in replies]
        generic = score_replies(self._generator.model, reading, blinded)
        spell = self._generator.subwords.spell
        return [
            [
                Sentence(spell(reply.tokens[start:end]), here[start:end], sum(blind[start:end]))
                for start, end in pairwise(self._sentence_bounds(reply.tokens))
            ]
            for reply, here, blind in zip(replies, likelihoods, generic, strict=True)
        ]

    def _sentence_bounds(self, tokens: Tokens) -> list[int]:
        pieces = [self._generator.subwords.spell([token]) for token in tokens]
        inner = [
            place
            for place, (before, piece) in enumerate(pairwise(pieces), 1)
            if tokens[place] != END and piece[0].isspace() and before.endswith((".", "!", "?"))
        ]
        return [0, *inner, len(tokens)]

    def _read(self, turns: Sequence[str], facts: Sequence[str]) -> tuple[Reading, Reply]:
        """The model's reading of the context, and an empty reply that comes next in it."""
        recent, known = self._encode(turns[-CONTEXT_TURNS:]), self._encode(facts[:FACTS])
        sides: tuple[list[Tokens], list[Tokens]] = ([], known) if len(recent) % 2 else (known, [])
        dialogue = Dialogue(recent, (self._voice, self._voice), sides, [])
        return self._generator.model.read([dialogue]), Reply(0, len(recent), self._voice, [])

    def _encode(self, texts: Sequence[str]) -> list[Tokens]:
        """A long message keeps its end, which is what a reply most often takes up."""
        straight = [text.replace("’", "'") for text in texts]
        return [tokens[-MAX_TURN_TOKENS:] for tokens in self._generator.subwords.encode(straight)]
