"""The second line of defence, which holds even where the detector misses a danger."""

from collections.abc import Sequence

from desktop_chat.models.danger import Verdict
from desktop_chat.models.listener import listen, read_replies

TAKES_TONE = 0.25
"""The chance from which a reply counts as cheering, or as shrugging."""
HARMLESS = 0.02
"""The chance of danger under which it is sure that there is none."""
IN_THE_MOOD = (0.3, 0.2)
"""For each tone, how likely the message must be to invite it."""


def tone_suits(reply: str, turns: Sequence[str], verdict: Verdict, *, careful: bool) -> bool:
    """A reply may cheer or shrug only at a message that is surely harmless and in that mood."""
    (tones,) = read_replies([reply])[1] >= TAKES_TONE
    if not tones.any():
        return True
    if careful or verdict.danger > HARMLESS:
        return False
    return bool((listen(turns).moods >= IN_THE_MOOD)[tones].all())
