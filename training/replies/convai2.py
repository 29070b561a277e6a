"""ConvAI2's three measures on its validation set, through the code that the app runs.

The set is lower-cased and tokenised, so it is respelled as the training data was. A word is then
what ParlAI counts as one: a word, a punctuation mark or the end of a reply.
"""

import functools
import math
import random
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from desktop_chat.chat.writing.choosing import choose
from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.models.reply.decoding import Decoder
from training.corpora.cleaning import CONVAI2
from training.corpora.persona import read_episodes
from training.corpora.spelling import restore

VOICE = "persona-chat"


@dataclass(frozen=True)
class Case:
    turns: list[str]
    facts: list[str]
    candidates: list[str]
    """The true reply is the last."""


def read_cases() -> list[Case]:
    cases, respell = [], functools.cache(restore)
    for episode in read_episodes(CONVAI2):
        turns, facts = list(map(respell, episode.turns)), list(map(respell, episode.own_facts))
        for n, found in enumerate(episode.candidates):
            cases.append(Case(turns[: 2 * n + 1], facts, list(map(respell, found))))
    return cases


def word_perplexity(writer: Writer, cases: Sequence[Case]) -> float:
    nats, words = 0.0, 0
    for case in cases:
        reply = case.candidates[-1]
        nats -= sum(writer.log_likelihoods(case.turns, case.facts, [reply])[0])
        words += len(re.findall(r"[.,;:!?]|[^\s.,;:!?]+", reply)) + 1
    return math.exp(nats / words)


def hits(writer: Writer, cases: Sequence[Case]) -> Iterator[bool]:
    """A tie counts as a miss."""
    for case in cases:
        *others, true = writer.fits(case.turns, case.facts, case.candidates)
        yield true > max(others)


def f1_scores(writer: Writer, cases: Sequence[Case], rng: random.Random) -> Iterator[float]:
    persona = Persona(0, "ConvAI2", "custom", VOICE, None, "", "")
    for case in cases:
        messages = [
            SavedMessage(n, 0, "persona" if n % 2 else "user", "", turn, None)
            for n, turn in enumerate(case.turns)
        ]
        chosen = choose(writer, persona, messages, facts=case.facts, own_words_only=True, rng=rng)
        yield f1(chosen.text if chosen else "", case.candidates[-1])


def f1(guess: str, answer: str) -> float:
    """Word overlap, without case, punctuation or articles."""
    guessed, wanted = _bag(guess), _bag(answer)
    return 2 * (guessed & wanted).total() / max(guessed.total() + wanted.total(), 1)


def _bag(text: str) -> Counter[str]:
    words = re.sub(f"[{re.escape(string.punctuation)}]", " ", text.lower()).split()
    return Counter(word for word in words if word not in ("a", "an", "the"))


def evaluate(decoder: Decoder, *, ranked: int | None, written: int | None) -> dict[str, float]:
    """`ranked` and `written` limit hits@1 and F1 to a seeded sample of that many replies."""
    cases, writer, rng = read_cases(), Writer(decoder, VOICE), random.Random(0)
    to_rank, to_write = (rng.sample(cases, n) if n else cases for n in (ranked, written))
    return {
        "word_perplexity": round(word_perplexity(writer, cases), 2),
        "hits_at_1": round(100 * sum(hits(writer, to_rank)) / len(to_rank), 2),
        "f1": round(100 * sum(f1_scores(writer, to_write, rng)) / len(to_write), 2),
        "replies_ranked": len(to_rank),
        "replies_written": len(to_write),
    }
