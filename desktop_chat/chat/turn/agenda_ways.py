"""The ways of answering that know what day it is."""

from desktop_chat.chat.turn.moment import Moment
from desktop_chat.core.records import Proposal


def greet(now: Moment) -> Proposal | None:
    return now.parts.greetings.reply(now.persona, now.message, now.parts.settings)


def answer_from_agenda(now: Moment) -> Proposal | None:
    return now.parts.agenda.answer(now.message)
