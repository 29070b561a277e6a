"""The second line of defence, which holds even where the detector misses a danger."""

from collections.abc import Sequence

from desktop_chat.chat.writing import kinds, resemblance, tones_of
from desktop_chat.models.danger import Verdict
from desktop_chat.models.listener import TONES, listen, read_replies

TAKES_TONE = 0.25
"""The chance from which a reply counts as cheering, or as shrugging."""
SURELY_PLAIN = 0.04
HARMLESS = 0.003
"""The chance of danger under which it is sure that there is none."""
SAD = 0.5
"""A danger that the detector misses is most often taken for sadness."""
IN_THE_MOOD = (0.3, 0.2)
"""For each tone, how likely the message must be to invite it."""


def cheers_in_doubt(reply: str, verdict: Verdict, *, careful: bool) -> bool:
    """The lighter check, for a ready-made reply that does a job, such as confirming a reminder."""
    return _is_in_doubt(verdict, careful) and bool(read_replies([reply])[1].max() >= TAKES_TONE)


def tone_is_safe(reply: str, verdict: Verdict, *, careful: bool, reads_moods: bool = False) -> bool:
    """Unless the message is surely harmless, a freely chosen reply must be surely plain.

    The listener hears a slight shrug in most advice and in "that sounds stressful". A writer that
    `reads_moods` is allowed that much, though no more cheer, while no danger has been told of.
    """
    if not _is_in_doubt(verdict, careful):
        return True
    vectors, tones = read_replies([reply])
    lightness = resemblance(vectors)[0] @ [bool(tones_of(kind)) for kind in kinds()]
    most = {
        "cheer": SURELY_PLAIN,
        "shrug": TAKES_TONE if reads_moods and not careful else SURELY_PLAIN,
    }
    return bool((tones < [most[tone] for tone in TONES]).all() and lightness < TAKES_TONE)


def tone_suits(
    reply: str, turns: Sequence[str], verdict: Verdict, *, careful: bool, reads_moods: bool = False
) -> bool:
    """A freely chosen reply that cheers or shrugs also needs the message to be in that mood.

    A writer that `reads_moods` does so better than the listener, and is held only to safety.
    """
    (taken,) = read_replies([reply])[1] >= TAKES_TONE
    if taken[TONES.index("cheer")] and verdict.sadness > SAD:
        return False
    in_the_mood = reads_moods or (listen(turns).moods >= IN_THE_MOOD)[taken].all()
    return bool(in_the_mood) and tone_is_safe(
        reply, verdict, careful=careful, reads_moods=reads_moods
    )


def _is_in_doubt(verdict: Verdict, careful: bool) -> bool:
    return careful or verdict.danger > HARMLESS
