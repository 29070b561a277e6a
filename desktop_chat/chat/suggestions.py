"""Three replies that the user might send next, each of a different intent."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.chat.built_in import script
from desktop_chat.chat.matching.meaning import unit
from desktop_chat.chat.matching.words import plain_words, word_set
from desktop_chat.core import paths
from desktop_chat.core.records import SavedMessage
from desktop_chat.models.encoder import Vectors, shared_encoder

COUNT = 3
INDEX_FILE = paths.resource("built_in", "suggestions.safetensors")
BLAND = -1
"""The intent of a reply that would fit any message."""

Form = Literal["open", "closed", "choice", "statement"]

# A wrong answer to a question jars more than a loose response to a remark.
_CLOSE_ENOUGH = {"open": 0.7, "closed": 0.74, "choice": 1.0, "statement": 0.42}
_SENTENCE = re.compile(r"[^.!?\n]*\w[^.!?\n]*[.!?]*")


@dataclass(frozen=True, slots=True)
class _Index:
    cues: Vectors
    forms: np.ndarray
    replies: list[list[str]]
    """For each cue."""
    intents: dict[str, int]


def suggest(reply_text: str, history: Sequence[SavedMessage]) -> tuple[str, ...]:
    if reply_text == script("crisis")["reply"]:
        return tuple(script("suggestions")["after_crisis"])
    sent = {message.text for message in history[-6:] if message.role == "user"}
    intents = _index().intents
    by_intent: dict[int, str] = {}
    for replies in _fitting(reply_text):
        for reply in sorted(replies, key=sent.__contains__):
            if intents[reply] != BLAND:
                by_intent.setdefault(intents[reply], reply)
    return tuple(by_intent.values())[:COUNT]


def focus(text: str) -> tuple[Form, str]:
    """What the user has to respond to: a closing question, or else the whole reply."""
    parts = [part.strip() for part in _SENTENCE.findall(text)]
    if not parts or "?" not in parts[-1]:
        return "statement", text
    # In "Oh no, are you okay?" the question begins at the last clause that opens like one.
    clauses = parts[-1].split(",")
    starts = [place for place, clause in enumerate(clauses) if _opens_question(clause)]
    question = ",".join(clauses[starts[-1] if starts else 0 :]).strip()
    words = _question_words(question)
    if word_set("question_words").intersection(words[:2]) or words[:1] == ["you"] == words[-1:]:
        return "open", question
    if "or" in words and words[:2] != ["do", "you"]:
        return "choice", question
    return ("open" if words == ["yourself"] else "closed"), question


def pool() -> list[str]:
    """Every reply that can be suggested, in the order of the index file."""
    return list(dict.fromkeys(reply for replies in reply_groups() for reply in replies))


def reply_groups() -> list[list[str]]:
    written = script("suggestions")
    entries = written["situations"] + written["openers"]
    return [entry["say"] for entry in entries] + list(written["forms"].values())


def cues() -> list[str]:
    return [cue for situation in script("suggestions")["situations"] for cue in situation["after"]]


def _fitting(text: str) -> Iterator[list[str]]:
    """Lists of replies, the most particular first."""
    form, said = focus(text)
    index, written = _index(), script("suggestions")
    cosines = np.where(index.forms == form, index.cues @ shared_encoder().encode([said])[0], 0)
    if cosines.max() >= _CLOSE_ENOUGH[form]:
        yield index.replies[cosines.argmax()]
    if form in ("open", "closed"):
        opening = " ".join(_question_words(said)) + " "
        openers = {start: entry["say"] for entry in written["openers"] for start in entry["after"]}
        if starts := [start for start in openers if opening.startswith(start + " ")]:
            yield openers[max(starts, key=len)]
    yield written["forms"][form]


def _question_words(question: str) -> list[str]:
    words = [word for word in plain_words(question) if word[0].isalnum()]
    while len(words) > 1 and words[0] in word_set("fillers"):
        del words[0]
    return words


def _opens_question(clause: str) -> bool:
    words = _question_words(clause)
    return len(words) > 1 and words[0] in word_set("question_words") | word_set("auxiliaries")


@functools.cache
def _index() -> _Index:
    stored = load_file(INDEX_FILE)
    situations = script("suggestions")["situations"]
    return _Index(
        unit(stored["cues"].astype(np.float32)),
        np.array([focus(cue)[0] for cue in cues()]),
        [situation["say"] for situation in situations for _ in situation["after"]],
        dict(zip(pool(), stored["intents"].tolist(), strict=True)),
    )
