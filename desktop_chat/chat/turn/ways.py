"""The ways of answering, in order of precedence. Each returns a proposal, or None to pass."""

from dataclasses import replace

from desktop_chat.chat.built_in import admit_being_a_bot, admit_ignorance, small_talk
from desktop_chat.chat.discretion import may_quote
from desktop_chat.chat.imitation import in_manner
from desktop_chat.chat.safety import cheers_in_doubt, is_careful, offer_help, stay_with
from desktop_chat.chat.turn.agenda_ways import answer_from_agenda, confirm_a_plan, greet
from desktop_chat.chat.turn.free_talk import admit_not_reading, leaks, second_try, write
from desktop_chat.chat.turn.larger_ways import knowing, reworded, talk
from desktop_chat.chat.turn.life_ways import enlivened, tell_of_its_life
from desktop_chat.chat.turn.likeness import in_english
from desktop_chat.chat.turn.moment import Moment, Way
from desktop_chat.chat.turn.own_words import in_own_words, make_own_small_talk, repeat_a_real_reply
from desktop_chat.chat.turn.thumbs import repeat_liked
from desktop_chat.core.facts import USER, Change
from desktop_chat.core.records import Proposal, Why
from desktop_chat.store.messages import disliked_replies

_AT_A_LOSS = (
    "I'm not sure what to say to that. Tell me more?",
    "You've got me there. What else is on your mind?",
    "I can't find the words for that one. Could you put it another way?",
)


def styled(way: Way) -> Way:
    """Put a ready-made reply into the persona's own case and punctuation."""

    def in_its_manner(now: Moment) -> Proposal | None:
        found = way(now)
        return found and replace(found, text=in_manner(now.persona, found.text))

    return in_its_manner


def discreet(way: Way) -> Way:
    """Pass over a reply that draws on a private detail of an imported history."""

    def without_secrets(now: Moment) -> Proposal | None:
        found = way(now)
        shown = (found.text, *found.why.evidence) if found else ()
        return None if any(leaks(now, text) for text in shown) else found

    return without_secrets


def tactful(way: Way) -> Way:
    """Pass over a ready-made reply that would cheer where there may be danger."""

    def without_cheer(now: Moment) -> Proposal | None:
        found = way(now)
        cheers = found and cheers_in_doubt(found.text, now.verdict, careful=is_careful(now.said))
        return None if cheers else found

    return without_cheer


def care(now: Moment) -> Proposal | None:
    return offer_help(now.verdict, now.said)


def stay(now: Moment) -> Proposal | None:
    return stay_with(now.text, now.verdict, now.said)


def forget(now: Moment) -> Proposal | None:
    return now.parts.knowledge.forgetting.request(now.persona, now.message, now.history)


def taught(now: Moment) -> Proposal | None:
    return now.parts.taught.reply(now.persona, now.text, now.rng, now.said)


@styled
def be_honest(now: Moment) -> Proposal | None:
    return admit_being_a_bot(now.persona, now.text, now.said, now.rng)


def follow_story(now: Moment) -> Proposal | None:
    return now.parts.stories.reply(now.text, now.history, now.rng)


@discreet
def reminisce(now: Moment) -> Proposal | None:
    return now.parts.real_replies.reminisce(now.persona, now.message)


@styled
@discreet
def answer_from_memory(now: Moment) -> Proposal | None:
    return now.parts.knowledge.answers.answer(
        now.persona, now.message, now.history, now.rng, may_quote
    )


@styled
def make_small_talk(now: Moment) -> Proposal | None:
    found = small_talk(now.persona, now.text, now.said, now.rng)
    return None if found and found.text in disliked_replies(now.parts.db, now.persona.id) else found


@styled
@discreet
def admit_not_remembering(now: Moment) -> Proposal | None:
    return now.parts.knowledge.answers.admit_unknown(now.persona, now.message, now.history, now.rng)


@styled
def admit_not_knowing(now: Moment) -> Proposal | None:
    return admit_ignorance(now.persona, now.text, now.rng, now.said)


@styled
@discreet
def bring_up(now: Moment) -> Proposal | None:
    return now.parts.knowledge.bring_up(now.persona, now.message, now.history, now.rng)


@styled
def confirm(now: Moment) -> Proposal | None:
    if not any(map(_wants_confirming, now.changes)):
        return None
    return now.parts.knowledge.acknowledge(now.persona, now.changes, now.said, now.rng)


def talk_freely(now: Moment) -> Proposal | None:
    return talk(now) or write(now)


def talk_in_their_language(now: Moment) -> Proposal | None:
    """The ways after this one read and write only English."""
    if in_english(now):
        return None
    return reminisce(now) or talk_freely(now) or repeat_a_real_reply(now)


@styled
def be_at_a_loss(now: Moment) -> Proposal:
    return Proposal(now.rng.choice(_AT_A_LOSS), Why("taught", kind="at a loss"))


def _wants_confirming(change: Change) -> bool:
    """A correction or an introduction, after which people expect to hear that it was taken in."""
    return change.kind != "learned" or (change.fact.node, change.fact.relation) == (USER, "name")


URGENT: tuple[Way, ...] = (care, forget, stay)
"""These come before the message is read for facts, and if one answers, it never is."""

WAYS: tuple[Way, ...] = (
    taught,
    be_honest,
    admit_not_reading,
    talk_in_their_language,
    follow_story,
    tactful(styled(greet)),
    tactful(styled(confirm_a_plan)),
    styled(answer_from_agenda),
    reminisce,
    reworded(enlivened(answer_from_memory)),
    second_try(talk_freely),
    make_own_small_talk,
    tactful(make_small_talk),
    tactful(tell_of_its_life),
    admit_not_remembering,
    knowing(in_own_words(admit_not_knowing)),
    tactful(bring_up),
    tactful(confirm),
    repeat_liked,
    talk_freely,
    be_at_a_loss,
)
