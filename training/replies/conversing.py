"""Chatting with the real companion in a throwaway data folder, to judge what it says."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from unittest import mock

from desktop_chat.chat.companion import Companion
from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.conversations import start_conversation
from desktop_chat.store.database import open_store
from training.corpora.everyday import messages


@contextmanager
def new_companion() -> Iterator[Companion]:
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, DESKTOP_CHAT_HOME=home),
        closing(open_store()) as db,
    ):
        yield Companion(db)


def converse(texts: Iterable[str], persona: str | None = None, seed: int = 0) -> list[SavedMessage]:
    """The replies in one conversation, with a companion that has heard nothing before."""
    with new_companion() as companion:
        conversation = start_conversation(companion.db, find_persona(companion.db, persona).id)
        return [companion.say(conversation.id, text, seed=seed).reply for text in texts]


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
