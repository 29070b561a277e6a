"""Telling when a message asks for more of what the persona has just said."""

from desktop_chat.chat.turn.moment import Moment
from desktop_chat.knowledge.answers import whom_it_asks
from desktop_chat.knowledge.english import has_word

ASKED = 0.5
"""The chance from which a message is taken for what the reader says it is."""


def follows_up(now: Moment) -> bool:
    """Whether it asks for more of what the persona has just told, and opens no new subject."""
    if not (now.history and now.history[-1].role == "persona" and "?" in now.text):
        return False
    is_talk = whom_it_asks(now.text).talk >= ASKED
    return is_talk and not has_word(now.text, "first_person")


def follows_up_its_story(now: Moment) -> bool:
    """Whether what it follows up was about the persona itself."""
    return follows_up(now) and has_word(now.history[-1].text, "first_person")
