"""Working out a person's manner from their stored history."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.chat.discretion import training_data
from desktop_chat.chat.imitation.habits import Habits, find_habits
from desktop_chat.chat.imitation.manner import Manner, find_manner, load_manner, save_manner
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.core.text import is_latin
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.models.danger import assess
from desktop_chat.store.messages import read_history

LATEST_MESSAGES = 6000
_READ_FOR_LANGUAGE = 20


def study(db: Database, persona: Persona, history: Sequence[SavedMessage]) -> Manner:
    latest = sorted(history, key=lambda one: one.time or datetime.min)[-LATEST_MESSAGES:]
    latest.sort(key=lambda one: (one.conversation_id, one.id))
    manner = find_manner([message.text for message in latest if message.role == "persona"])
    earlier, last = training_data(db, persona, latest, with_chats=False)
    turns = learned_texts([*earlier, *last])
    some = "\n".join(turns[:: 1 + len(turns) // _READ_FOR_LANGUAGE])
    is_english = not some or (is_latin(some) and assess([], some).foreign < 0.5)
    return replace(manner, habits=replace(find_habits(turns), is_english=is_english))


def habits_of(db: Database, persona: Persona) -> Habits:
    """A voice that an earlier release learned has none saved, so its history is studied, once."""
    if persona.kind != "learned":
        return Habits()
    manner = load_manner(persona.id)
    if not manner.habits.length and (history := read_history(db, persona.id)):
        manner = study(db, persona, history)
        with contextlib.suppress(OSError):  # A full disk must not cost a reply.
            save_manner(persona.id, manner)
    return manner.habits
