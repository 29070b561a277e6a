"""The fixed replies to a danger, and to the turns that follow one."""

from collections.abc import Sequence

from desktop_chat.chat.built_in import script
from desktop_chat.chat.taught import next_in_turn
from desktop_chat.core.records import Proposal, SavedMessage, Why
from desktop_chat.models.danger import DANGERS, Verdict

CARE, STAYING = "care: ", "staying: "
"""The beginnings of these replies' kinds, which end in the danger."""
_STAYING_REPLIES = 2
_CAREFUL_REPLIES = 4
_SHORT_WORDS = 6
_UNEASY = 0.3
_EVIDENCE = ("Built-in: where to find help",)


def offer_help(verdict: Verdict, said: Sequence[SavedMessage]) -> Proposal | None:
    if not verdict.alarms:
        return None
    text = next_in_turn(script("care")[verdict.likeliest]["replies"], said)
    return Proposal(text, Why("taught", _EVIDENCE, kind=CARE + verdict.likeliest))


def stay_with(text: str, verdict: Verdict, said: Sequence[SavedMessage]) -> Proposal | None:
    """Just after a danger, answer whatever is not plainly a new subject."""
    danger = _danger_within(_STAYING_REPLIES, said)
    moves_on = len(text.split()) > _SHORT_WORDS and verdict.danger + verdict.sadness < _UNEASY
    if danger is None or (moves_on and text not in chips()):
        return None
    reply = script("care")["chips"].get(text) or next_in_turn(
        script("care")[danger]["staying"], said
    )
    return Proposal(reply, Why("taught", _EVIDENCE, kind=STAYING + danger))


def is_careful(said: Sequence[SavedMessage]) -> bool:
    """Whether a danger came up so lately that nothing should be cheered."""
    return _danger_within(_CAREFUL_REPLIES, said) is not None


def is_care(why: Why) -> bool:
    return why.kind.startswith((CARE, STAYING))


def chips() -> tuple[str, ...]:
    return tuple(script("care")["chips"])


def _danger_within(replies: int, said: Sequence[SavedMessage]) -> str | None:
    kinds = [message.why.kind for message in said if message.why][-replies:]
    found = (kind.removeprefix(CARE) for kind in reversed(kinds))
    return next((danger for danger in found if danger in DANGERS), None)
