"""People's real turns: most to train on, and every tenth conversation's to measure with."""

import hashlib
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from training.agenda.lines import FOLDER, Span
from training.corpora import everyday, general, persona

CORPORA = (
    general.chitchat,
    general.empathetic_dialogues,
    general.commonsense_dialogues,
    persona.multi_session_chat,
    everyday.everyday,
)
_HELD_OUT, _MOST_TURNS, _LONGEST_WORDS = 10, 24, 60
# A turn with one of these may well be about the agenda, so it cannot stand for "none" unread.
_DATED = re.compile(
    r"(?i)(mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|tomorrow|tonight|\b(tmrw?|fri|thurs)\b"
    r"|(this|next|last|the|in \w+( of| \w+)?) (week|month|night|morning|evening|afternoon|days)"
    r"|(days?|weeks?|months?) (ago|from|until|away)|\d(st|nd|rd|th| ?am| ?pm)\b|\bat \d|o'clock"
    r"|\b(jan|febr|march|april|in may|june|july|august|septem|octob|novem|decem)"
)
_UNDATED = re.compile(
    r"(?i)remind me|cancel|postpon|resched|called off|what (time|day|date)|coming up|last time"
    r"|^\W*(hi|hey+|hello|hiya|yo|sup|what'?s up|howdy|(good )?(morning|evening))\b.{0,25}$"
    r"|^\W*(i |i've )?(just|finally|already|passed|finished|submitted|paid|sent|handed)\b.{0,45}$"
    r"|\bwent (well|great|fine|ok|bad)|when('s| is| was| did| do| am) (i|we|my|our|the|it)\b"
)
_SPEAKER = re.compile(r"(?i)\b(i|im|ive|my|me|we|our|us|it|date|what'?s|anything)\b")


class Turn(NamedTuple):
    before: str
    text: str

    @property
    def key(self) -> str:
        """What a label is filed under, so that no corpus's text is kept here."""
        return hashlib.sha256(self.text.encode()).hexdigest()[:8]


def turns(*, held_out: bool) -> Iterator[tuple[str, Turn]]:
    """Each with its corpus's name. Of our own conversations, only the user's side."""
    for corpus in CORPORA:
        step = 2 if corpus is everyday.everyday else 1
        for number, chat in enumerate(corpus()):
            if (number % _HELD_OUT == 0) == held_out:
                said = [turn.partition(" | ")[0] for turn in ("", *chat.turns)]
                for pair in islice(pairwise(said), 0, _MOST_TURNS, step):
                    if 0 < len(pair[1].split()) <= _LONGEST_WORDS:
                        yield corpus.__name__, Turn(*pair)


def is_ordinary(text: str) -> bool:
    """Whether it surely does nothing: any day that it names is in a question to the listener."""
    dated = [part for part in re.split(r"(?<=[.!?\n])\s*", text) if _DATED.search(part)]
    return not _UNDATED.search(text) and all(
        "you" in part and part.endswith("?") and not _SPEAKER.search(part) for part in dated
    )


def labels() -> dict[str, tuple[str, list[Span]]]:
    """Model-labelled dated turns, by key. A row has the act, then `tag:start-end` for each span."""
    rows = (line.split("\t") for line in (FOLDER / "labelled.tsv").read_text("utf-8").splitlines())
    return {
        key: (act, [(int(a), int(b), tag) for tag, a, b in (re.split("[:-]", s) for s in spans)])
        for key, act, *spans in rows
    }
