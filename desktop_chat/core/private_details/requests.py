"""What a message asks the other side to give."""

import re
from collections.abc import Sequence

from desktop_chat.core.private_details.words import LETTERS, LISTS, Cue

_BARE_WORDS = 4
_WHETHER = re.compile(r"(?:did|is|was|has|does|why|have you)\b")
_POINTS_BACK = re.compile(r"(?:\^+ ?|(?:that['’]?s|that is|is) (?:the|my|our) )[\w ]+[.!]?$")
_FOR_THE_THING = re.compile(
    r"""(?:\b(?:what['’]?s|what\ is|what\ was|send|give|gimme|need|get|have)
    (?:\ \w+['’]?s?){0,4}|^\w*)\ ?$""",
    re.VERBOSE,
)
_HOW = re.compile(r"\bhow (?:do|can) (?:i|we) $")
_NOTHING_MORE = re.compile(r"(?: (?:again|pls|plz|please|here|there))*\W*$")
# Asking for one of these is asking for what opens it, or for its number.
_STANDS_FOR = {"login": "password", "numbered": "number"}


def requested(lower: str, cues: Sequence[Cue]) -> frozenset[str]:
    """The kinds of detail that it asks for, or that it promises: "the code is", with no more."""
    words = LETTERS.findall(lower) if cues else []
    is_request = words and (
        (("?" in lower or "؟" in lower) and not _WHETHER.match(lower))
        or lower.startswith(("can ", "could ", "how "))
        or not LISTS["asking"].isdisjoint(words)
        or (len(words) <= _BARE_WORDS and not {"i", "my", "is", "was"}.intersection(words))
        or lower.rstrip(". ").endswith((":", " is"))
    )
    if not is_request:
        return frozenset()
    meant = (
        _STANDS_FOR[cue.kind]
        for cue in cues
        if cue.kind in _STANDS_FOR and (_is_wanted(lower, cue) or _HOW.search(lower, 0, cue.start))
    )
    return frozenset(cue.kind for cue in cues).union(meant)


def _is_wanted(lower: str, cue: Cue) -> bool:
    """True of "what's the wifi?", and not of "what's wrong with the wifi today?"."""
    lead = lower[max(0, cue.start - 60) : cue.start]
    return bool(_NOTHING_MORE.match(lower, cue.end) and _FOR_THE_THING.search(lead))


def points_back(lower: str) -> bool:
    """As in "that's the password", which makes the message before it one."""
    return bool(_POINTS_BACK.match(lower))
