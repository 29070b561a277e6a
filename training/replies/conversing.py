"""Chatting with the real companion in a throwaway data folder, to judge what it says."""

import re
from collections.abc import Iterable
from itertools import pairwise

from desktop_chat.core.records import SavedMessage
from training.corpora.everyday import messages
from training.trial import trial


def converse(texts: Iterable[str], persona: str | None = None, seed: int = 0) -> list[SavedMessage]:
    """The replies in one conversation, with a companion that has heard nothing before."""
    with trial(persona) as chat:
        return [chat.say(text, seed) for text in texts]


def long_chat() -> dict[str, object]:
    """Variety over 40 turns, at its worst among the starters. Prints the transcripts."""
    texts, repeats, distinct = messages("long_chat"), [], []
    for persona in ("Mira", "Theo", "Juno"):
        replies = [reply.text for reply in converse(texts, persona)]
        for text, reply in zip(texts, replies, strict=True):
            print(f"Me: {text}\n{persona}: {reply}")
        pairs = [p for reply in replies for p in pairwise(re.findall(r"[\w']+", reply.lower()))]
        repeats.append(len(replies) - len(set(replies)))
        distinct.append(len(set(pairs)) / len(pairs))
    return {"repeated_replies": max(repeats), "distinct_bigrams": round(min(distinct), 3)}
