"""A history as sessions of turns, split into a part to learn from and the latest to measure on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby

from desktop_chat.core.private_details import MASK, mask_chat
from desktop_chat.core.records import SavedMessage

SILENCE = timedelta(hours=4)
MAX_TURN_CHARACTERS = 200
MAX_RUN_MESSAGES = 3
HELD_OUT_SHARE = 0.1
MAX_HELD_OUT_TURNS = 200
CONTEXT_TURNS = 2


@dataclass(frozen=True, slots=True)
class Turn:
    """One side's run of messages, a line each."""

    text: str
    own: bool
    """Whether the person to learn wrote it."""
    learn: bool
    time: datetime = datetime.min


Session = list[Turn]
"""The two sides strictly alternate."""


def is_silence(earlier: SavedMessage, later: SavedMessage) -> bool:
    if earlier.time is None or later.time is None:
        return False
    return abs(later.time - earlier.time) > SILENCE


def make_sessions(messages: Iterable[SavedMessage]) -> list[Session]:
    """Mask, join runs and cut at silences. Sessions come in order of their first message.

    In a group, everyone else takes the user's side, and the latest of what they said is the prompt.
    """
    sessions: list[Session] = []
    previous = None
    for message, masked in with_masked_texts(messages):
        text, own = _prepare(masked), message.role == "persona"
        # The network must never learn to write the mask, nor to recite memory.
        recited = message.why is not None and message.why.source in ("memory", "story")
        learn = own and not recited and MASK not in text
        turn = Turn(text, own, learn, message.time or datetime.min)
        if (
            previous is None
            or previous.conversation_id != message.conversation_id
            or is_silence(previous, message)
        ):
            sessions.append([turn])
        elif (run := sessions[-1][-1]).own != own:
            sessions[-1].append(turn)
        elif run.learn == learn and _has_room(run, text):
            sessions[-1][-1] = replace(run, text=f"{run.text}\n{text}")
        elif own:
            sessions.append([turn])
        else:
            sessions[-1][-1] = turn
        previous = message
    return sorted(filter(_teaches, sessions), key=lambda session: session[0].time)


def with_masked_texts(messages: Iterable[SavedMessage]) -> Iterator[tuple[SavedMessage, str]]:
    """Stored histories may hold what was kept on purpose, or what an earlier release missed."""
    for _, run in groupby(messages, key=lambda message: message.conversation_id):
        chat = list(run)
        yield from zip(chat, mask_chat([message.text for message in chat]), strict=True)


def _prepare(text: str) -> str:
    """Phones curl apostrophes unasked, and the network knows contractions by straight ones."""
    return shorten(text).replace("’", "'")


def shorten(text: str) -> str:
    """As many whole sentences as a turn holds, or else whole words."""
    if len(text) <= MAX_TURN_CHARACTERS:
        return text
    start = text[: MAX_TURN_CHARACTERS + 1]
    whole = re.match(r"(?s)(.{20,}[.!?\n])\s|(.{20,})\s", start)
    return (whole[0] if whole else start[:-1]).rstrip()


def _has_room(run: Turn, text: str) -> bool:
    short = len(run.text) + len(text) < MAX_TURN_CHARACTERS
    return short and run.text.count("\n") + 1 < MAX_RUN_MESSAGES


def _teaches(session: Session) -> bool:
    return any(turn.learn for turn in session)


def hold_out(sessions: Sequence[Session]) -> tuple[list[Session], list[Session]]:
    """Split off the person's latest turns. The turns just before them come along as context."""
    places = [
        (turn.time, number, place)
        for number, session in enumerate(sessions)
        for place, turn in enumerate(session)
        if turn.learn
    ]
    count = min(MAX_HELD_OUT_TURNS, max(1, round(len(places) * HELD_OUT_SHARE)))
    cuts: dict[int, int] = {}
    for _, number, place in sorted(places)[-count:]:
        cuts[number] = min(place, cuts.get(number, place))
    earlier = [session[: cuts.get(number)] for number, session in enumerate(sessions)]
    latest = [with_context(sessions[number], cut) for number, cut in cuts.items()]
    return list(filter(_teaches, earlier)), latest


def with_context(session: Session, start: int, stop: int | None = None) -> Session:
    context = session[max(0, start - CONTEXT_TURNS) : start]
    return [replace(turn, learn=False) for turn in context] + session[start:stop]


def pair_session(prompt: str, reply: str) -> Session:
    prompt, reply = map(_prepare, mask_chat([prompt, reply]))
    return [Turn(prompt, False, False), Turn(reply, True, MASK not in reply)]


def learned_texts(sessions: Iterable[Session]) -> list[str]:
    return [turn.text for session in sessions for turn in session if turn.learn]
