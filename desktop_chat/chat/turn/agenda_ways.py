"""The ways of answering that know what day it is."""

from desktop_chat.chat.turn.moment import Moment
from desktop_chat.core.records import Proposal


def greet(now: Moment) -> Proposal | None:
    return now.parts.greetings.reply(now.persona, now.message, now.parts.settings)


def confirm_a_plan(now: Moment) -> Proposal | None:
    agenda = now.parts.agenda
    return agenda.answer(now.message) if agenda.notes(now.message.id) else None


def answer_from_agenda(now: Moment) -> Proposal | None:
    agenda = now.parts.agenda
    return None if agenda.notes(now.message.id) else agenda.answer(now.message)
