"""How much a person writes in a turn, how often they ask, and what they decorate it with."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from desktop_chat.store.messages import UNSPACED

LATEST_TURNS = 400
"""People's habits drift, so only these count."""

_PICTURE = "\u2600-\u27bf\U0001f1e6-\U0001faff"
_EMOJI = re.compile(
    rf"[{_PICTURE}](?:[\ufe0f\U0001f3fb-\U0001f3ff\U0001f1e6-\U0001f1ff]|\u200d.)*"
    r"|(?<![\d/])[:;=]-?[)(DPp](?!\w)|(?<!\S)(?:<3|\^_?\^|[xX]D)(?!\S)|(?<= )[xX]{1,3}$",
    re.MULTILINE,
)
_FROWNS = {":(", ":-(", "=(", ";(", *"😢😞😔😟🙁😡💔"}
_LAUGH = re.compile(r"\b(?:a?(?:ha){2,3}|(?:he){2}|lol|lmao|а?(?:ха){2,3}х?|(?:ja){2,3})\b", re.I)


@dataclass(frozen=True, slots=True)
class Habits:
    """Each share is of the person's turns. A turn is a run of messages, a line each."""

    length: float = 0.0
    """The median turn's, in words; 0 where the habits are not known."""
    question_share: float = 0.0
    run_share: float = 0.0
    """Of turns that have several messages."""
    emoji: str = ""
    """The favourite emoji, smiley or kisses, frowns aside."""
    emoji_share: float = 0.0
    laugh: str = ""
    laugh_share: float = 0.0
    is_english: bool = True


def find_habits(turns: Sequence[str]) -> Habits:
    """`turns` are in order of time."""
    if not (turns := turns[-LATEST_TURNS:]):
        return Habits()

    def share(has: Callable[[str], bool]) -> float:
        return round(fmean(map(has, turns)), 2)

    def favourite(kind: re.Pattern[str]) -> str:
        uses = Counter(found for turn in turns for found in kind.findall(turn))
        for frown in uses.keys() & _FROWNS:
            del uses[frown]
        return max(uses, key=uses.__getitem__, default="")

    return Habits(
        float(median(map(length_of, turns))),
        share(asks),
        share(is_run),
        favourite(_EMOJI),
        share(has_emoji),
        favourite(_LAUGH).lower(),
        share(laughs),
    )


def length_of(text: str) -> float:
    """In words. In a script without spaces, two characters count as one."""
    return len(text.split()) + sum(len(run) - 1 for run in UNSPACED.findall(text)) / 2


def asks(text: str) -> bool:
    return any(mark in text for mark in "?？؟")


def is_run(text: str) -> bool:
    return "\n" in text


def has_emoji(text: str) -> bool:
    return bool(_EMOJI.search(text))


def laughs(text: str) -> bool:
    return bool(_LAUGH.search(text))
