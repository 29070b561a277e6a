"""Ways of answering in the words that a learned person really used, before ready-made ones."""

from collections.abc import Iterable

from desktop_chat.chat.imitation import own_not_knowing, own_small_talk
from desktop_chat.chat.turn.free_talk import may_go_out
from desktop_chat.chat.turn.likeness import real_replies
from desktop_chat.chat.turn.moment import Moment, Way
from desktop_chat.chat.writing import Repetition, may_say
from desktop_chat.core.records import Proposal


def make_own_small_talk(now: Moment) -> Proposal | None:
    if now.persona.kind != "learned":
        return None
    return _any_fresh(now, own_small_talk(now.parts.real_replies, now.persona, now.text))


def in_own_words(admit_not_knowing: Way) -> Way:
    def admit(now: Moment) -> Proposal | None:
        admission = admit_not_knowing(now)
        if not admission or now.persona.kind != "learned":
            return admission
        return _any_fresh(now, own_not_knowing(now.parts.db, now.persona)) or admission

    return admit


def repeat_a_real_reply(now: Moment) -> Proposal | None:
    """When nothing fresh is left in the person's language, a repeat is better than English."""
    return _first_allowed(now, real_replies(now))


def _any_fresh(now: Moment, sayings: Iterable[Proposal]) -> Proposal | None:
    """What the person said most often is the likeliest."""
    repetition = Repetition([one.text for one in now.said if one.role == "persona"], "")
    fresh = [one for one in sayings if repetition.is_fresh(one.text)]
    now.rng.shuffle(fresh)
    return _first_allowed(now, fresh)


def _first_allowed(now: Moment, found: Iterable[Proposal]) -> Proposal | None:
    allowed = (one for one in found if may_say(now.persona, one.text) and may_go_out(now, one.text))
    return next(allowed, None)
