"""The corpora as they are trained on: respelled, and without duplicates, test data or abuse."""

import functools
import json
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import groupby

from desktop_chat.chat.writing.decency import is_decent
from desktop_chat.core.files import replacing
from training.corpora import everyday, general, more, persona
from training.corpora.records import Chat, letters
from training.corpora.spelling import restore, tidy
from training.data import RUNS

CONVAI2 = "convai2/valid_self_original.txt.xz"

CORPORA: dict[str, tuple[Callable[[], Iterator[Chat]], Callable[[str], str]]] = {
    "persona_chat": (persona.persona_chat, restore),
    "multi_session_chat": (persona.multi_session_chat, tidy),
    "synthetic_persona_chat": (persona.synthetic_persona_chat, tidy),
    "empathetic_dialogues": (general.empathetic_dialogues, tidy),
    "commonsense_dialogues": (general.commonsense_dialogues, tidy),
    "daily_dialog": (general.daily_dialog, tidy),
    "self_dialogue": (general.self_dialogue, tidy),
    "cornell_movie": (general.cornell_movie, tidy),
    "more_synthetic_persona_chat": (more.more_synthetic_persona_chat, tidy),
    "emotional_support": (more.emotional_support, tidy),
    "gap_chat": (more.gap_chat, tidy),
    "knowledge_chats": (more.knowledge_chats, tidy),
    "exam_dialogues": (more.exam_dialogues, tidy),
    # These keep their spelling: it is part of each speaker's voice.
    "chitchat": (general.chitchat, str.strip),
    "everyday": (everyday.everyday, str.strip),
    "uptake": (everyday.uptake, str.strip),
    "tales": (everyday.tales, str.strip),
}

_HELD_OUT_ONE_IN = 50
# Unfilled placeholders, and whatever could be an address, a link, a long number or a password.
_NOT_SPEECH = re.compile(r"[\[@]|http|www\.|\.(com|org|net|edu)\b|\d([ .-]?\d){4}|password", re.I)


def cleaned(corpus: str, *, held_out: bool = False) -> Iterator[Chat]:
    """A corpus's training chats, or the one in fifty kept for validation. Cached under runs/."""
    cache = RUNS / "corpora" / f"{corpus}.jsonl"
    if not cache.exists():
        cache.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cache) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(asdict(chat)) + "\n" for chat in _clean(corpus))
    with cache.open(encoding="utf-8") as file:
        for line in file:
            chat = Chat(**json.loads(line))
            if (fingerprint(chat) % _HELD_OUT_ONE_IN == 0) == held_out:
                yield chat


def turns_at(place: str) -> tuple[str, ...]:
    """A chat up to a turn, by `corpus:fingerprint:turn`, which is how labels name corpus text."""
    corpus, mark, at = place.split(":")
    return tuple(_by_fingerprint(corpus)[int(mark)].turns[: int(at) + 1])


@functools.cache
def _by_fingerprint(corpus: str) -> dict[int, Chat]:
    chats = (*cleaned(corpus), *cleaned(corpus, held_out=True))
    return {fingerprint(chat): chat for chat in chats}


def _clean(corpus: str) -> Iterator[Chat]:
    read, respell = CORPORA[corpus]
    seen: set[int] = set()
    for raw in read():
        if _is_in_convai2(raw):
            continue
        first, second = (tuple(filter(_is_fit, map(respell, side))) for side in raw.facts)
        chat = replace(raw, turns=tuple(map(respell, raw.turns)), facts=(first, second))
        for part in _fit_parts(chat):
            if (mark := fingerprint(part)) not in seen:
                seen.add(mark)
                yield part


def _fit_parts(chat: Chat) -> Iterator[Chat]:
    """The runs of two or more turns that are left when unfit lines are cut out."""
    for fit, run in groupby(enumerate(chat.turns), key=lambda turn: _is_fit(turn[1])):
        indices, turns = zip(*run, strict=True)
        if fit and len(turns) > 1:
            a, b = indices[0] % 2, 1 - indices[0] % 2
            yield Chat(turns, (chat.voices[a], chat.voices[b]), (chat.facts[a], chat.facts[b]))


def _is_fit(line: str) -> bool:
    return bool(line) and not _NOT_SPEECH.search(line) and is_decent(line)


def fingerprint(chat: Chat) -> int:
    """Of the opening, so that a copy with another ending counts as the same dialogue."""
    return zlib.crc32(letters("".join(chat.turns[:4])).encode())


def _is_in_convai2(chat: Chat) -> bool:
    return sum(letters(turn) in _convai2_lines() for turn in chat.turns) >= 2


@functools.cache
def _convai2_lines() -> frozenset[str]:
    """Only lines long enough not to recur by chance."""
    lines = (letters(turn) for episode in persona.read_episodes(CONVAI2) for turn in episode.turns)
    return frozenset(line for line in lines if len(line) > 28)
