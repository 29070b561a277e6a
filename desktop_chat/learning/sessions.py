"""A history as sessions of turns, split into a part to learn from and the latest to measure on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from desktop_chat.core.private_details import MASK, mask
from desktop_chat.core.records import SavedMessage

SILENCE = timedelta(hours=4)
MAX_RUN_CHARACTERS = 240
HELD_OUT_SHARE = 0.1
MAX_HELD_OUT_TURNS = 300


@dataclass(frozen=True, slots=True)
class Turn:
    """One sender's run of messages, a line each."""

    text: str
    own: bool
    """Whether the person to learn wrote it."""
    learn: bool
    time: datetime


Session = list[Turn]


def is_silence(earlier: SavedMessage, later: SavedMessage) -> bool:
    if earlier.time is None or later.time is None:
        return False
    return abs(later.time - earlier.time) > SILENCE


def make_sessions(messages: Iterable[SavedMessage]) -> list[Session]:
    """Mask, join runs and cut at silences. Sessions come in order of their first message.

    In a group, everyone else takes the user's side, a turn each. The person's messages that held
    a private detail are dropped, so that the network never learns to write the mask.
    """
    sessions: list[Session] = []
    previous = None
    for message in messages:
        text, own = mask(message.text), message.role == "persona"
        if own and MASK in text:
            continue
        turn = Turn(text, own, own, message.time or datetime.min)
        if (
            previous is None
            or previous.conversation_id != message.conversation_id
            or is_silence(previous, message)
        ):
            sessions.append([turn])
        elif _continues(sessions[-1][-1], turn, previous.sender == message.sender):
            sessions[-1][-1] = replace(sessions[-1][-1], text=f"{sessions[-1][-1].text}\n{text}")
        else:
            sessions[-1].append(turn)
        previous = message
    worth = [session for session in sessions if any(turn.own for turn in session)]
    return sorted(worth, key=lambda session: session[0].time)


def _continues(run: Turn, turn: Turn, same_sender: bool) -> bool:
    short = len(run.text) + len(turn.text) < MAX_RUN_CHARACTERS and run.text.count("\n") < 3
    return short and (same_sender or (run.own and turn.own))


def hold_out(sessions: Sequence[Session]) -> tuple[list[Session], list[Session]]:
    """Split off the person's latest turns. Earlier turns of their sessions remain as context."""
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
    latest = [
        [replace(turn, learn=False) for turn in sessions[number][max(0, cut - 4) : cut]]
        + sessions[number][cut:]
        for number, cut in cuts.items()
    ]
    return [session for session in earlier if any(turn.learn for turn in session)], latest


def learned_texts(sessions: Iterable[Session]) -> list[str]:
    return [turn.text for session in sessions for turn in session if turn.learn]
