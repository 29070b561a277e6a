"""Three replies that the user might send next, each of a different intent."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.chat.built_in.acts import (
    Act,
    closing_question,
    plain,
    question_act,
    statement_act,
)
from desktop_chat.chat.built_in.scripts import script
from desktop_chat.chat.built_in.starters import shipped_starters
from desktop_chat.chat.taught import unit
from desktop_chat.core import paths
from desktop_chat.core.records import SavedMessage, Source
from desktop_chat.models.encoders import Vectors, shared_encoder

COUNT = 3
INDEX_FILE = paths.resource("built_in", "suggestions.safetensors")
BLAND = -1
"""The intent of a reply that would fit any message."""

# High, because the act's own replies are safe and those of a neighbouring topic are not.
_SAME_TOPIC_COSINE = 0.8
_CALLED_FOR = 0.2


@dataclass(frozen=True, slots=True)
class _Index:
    cues: Vectors
    acts: list[Act | None]
    replies: list[list[str]]
    """Like `acts`, for each cue."""
    intents: dict[str, int]
    after_small_talk: dict[str, list[str]]
    """By the plain words of a built-in reply."""


def suggest(
    reply_text: str,
    history: Sequence[SavedMessage],
    source: Source | None = None,
    kinds: Mapping[str, float] | None = None,
) -> tuple[str, ...]:
    """`history` ends with the message that was answered; `source` is where the reply came from.

    `kinds` is the listener's chance that each kind of reply was called for.
    """
    sent = [message.text for message in history[-6:] if message.role == "user"]
    intents = _index().intents
    by_intent: dict[int, str] = {}
    for replies in _fitting(reply_text, sent[-1] if sent else "", source, kinds or {}):
        for reply in sorted(replies, key=sent.__contains__):
            if intents[reply] != BLAND:
                by_intent.setdefault(intents[reply], reply)
    return tuple(by_intent.values())[:COUNT]


def pool() -> list[str]:
    """Every reply that can be suggested, in the order of the index file."""
    return list(dict.fromkeys(reply for replies in reply_groups() for reply in replies))


def reply_groups() -> list[list[str]]:
    written = script("suggestions")
    kinds = ("small_talk", "questions", "statements", "topics", "kinds")
    groups = [entry["say"] for kind in kinds for entry in written[kind]]
    return groups + list(written["otherwise"].values())


def cues() -> list[str]:
    return [cue for topic in script("suggestions")["topics"] for cue in topic["cues"]]


def _fitting(
    reply: str, message: str, source: Source | None, kinds: Mapping[str, float]
) -> Iterator[list[str]]:
    """Lists of replies, the most particular first."""
    # A story's questions are prompts to go on with it.
    question = None if source == "story" else closing_question(reply)
    ends_asking = question is not None and not plain(reply.rpartition("?")[2])
    if source in (None, "taught") and not ends_asking:
        yield _index().after_small_talk.get(plain(reply), [])
    if question:
        act = question_act(question, reply, source)
        yield _on_topic(question, act)
    else:
        act = statement_act(reply, message, source)
    if act:
        yield act.say
    if not question:
        yield _by_kind(kinds)
    yield script("suggestions")["otherwise"]["question" if question else "statement"]


def _by_kind(kinds: Mapping[str, float]) -> list[str]:
    groups = script("suggestions")["kinds"]
    chances = [max(kinds.get(kind, 0) for kind in group["of"].split()) for group in groups]
    return groups[np.argmax(chances)]["say"] if max(chances) >= _CALLED_FOR else []


def _on_topic(question: str, act: Act | None) -> list[str]:
    """The replies to the nearest cue that asks in the same way, if it is near enough."""
    index = _index()
    rows = [row for row, other in enumerate(index.acts) if other is act]
    if not rows:
        return []
    cosines = index.cues[rows] @ shared_encoder().encode([question])[0]
    return index.replies[rows[cosines.argmax()]] if cosines.max() >= _SAME_TOPIC_COSINE else []


def _after_small_talk() -> dict[str, list[str]]:
    neutral = json.loads(paths.resource("starters", "small_talk.json").read_bytes())
    voices = [{intent: entry["replies"] for intent, entry in neutral.items()}]
    voices += [starter.small_talk for starter in shipped_starters().values()]
    return {
        plain(reply): entry["say"]
        for entry in script("suggestions")["small_talk"]
        for intent in entry["intents"]
        for voice in voices
        for reply in voice[intent]
    }


@functools.cache
def _index() -> _Index:
    stored = load_file(INDEX_FILE)
    return _Index(
        unit(stored["cues"].astype(np.float32)),
        [question_act(cue) for cue in cues()],
        [topic["say"] for topic in script("suggestions")["topics"] for _ in topic["cues"]],
        dict(zip(pool(), stored["intents"].tolist(), strict=True)),
        _after_small_talk(),
    )
