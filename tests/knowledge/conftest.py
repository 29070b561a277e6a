import random

import pytest

from desktop_chat.core.records import Why
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store import conversations
from desktop_chat.store.personas import add_persona


class Talk:
    """A conversation with memory alone. Each message meets a new Knowledge, as after a restart."""

    def __init__(self, db, kind="custom", name="Ada"):
        self.db = db
        self.persona = add_persona(db, name, kind=kind, voice="everyday")
        self.conversation = conversations.start_conversation(db, self.persona.id).id
        self.changes = []

    @property
    def knowledge(self):
        return Knowledge(self.db)

    def say(self, text):
        knowledge, rng = self.knowledge, random.Random(0)
        history = conversations.latest_messages(self.db, self.conversation, 50)
        message = conversations.add_message(self.db, self.conversation, "user", "Me", text)
        reply = knowledge.forget_request(self.persona, message, history)
        if not reply:
            self.changes = knowledge.understand(self.persona, message, history)
            reply = knowledge.answer(self.persona, message, history, rng)
            reply = reply or knowledge.admit_unknown(self.persona, message, rng)
        if not reply:
            self.hear("I see.")
            return None
        self.hear(reply.saved_text or reply.text, reply.why)
        return reply.text

    def hear(self, text, why=None):
        return conversations.add_message(
            self.db, self.conversation, "persona", "Ada", text, why or Why("model")
        )

    def add(self, text, about="persona"):
        return self.knowledge.add_fact(self.persona, text, about=about)

    def facts(self, query=""):
        return self.knowledge.facts(self.persona, query)

    def triples(self):
        return {(f.subject, f.relation, f.value) for f in self.facts() if f.current}

    def allows(self, candidate):
        return self.knowledge.allows(self.persona, candidate, [])


@pytest.fixture
def talk(db):
    return Talk(db)


@pytest.fixture
def learned(db):
    return Talk(db, kind="learned", name="Nan")
