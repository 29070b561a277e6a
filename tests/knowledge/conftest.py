import pytest

from desktop_chat.chat.turn import free_talk
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.core.records import Proposal, Why
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store.messages import conversations
from desktop_chat.store.personas import add_persona


class Talk:
    """A conversation through the real turn. Each message meets a new app, as after a restart."""

    def __init__(self, db, kind="custom", name="Ada", voice="everyday"):
        self.db = db
        self.persona = add_persona(db, name, kind=kind, voice=voice)
        self.conversation = conversations.start_conversation(db, self.persona.id).id
        self.changes = []

    @property
    def knowledge(self):
        return Knowledge(self.db)

    def say(self, text):
        """Memory's answer, or None if the turn went on to free talk."""
        turn = Companion(self.db).say(self.conversation, text, seed=0)
        self.changes, why = list(turn.changes), turn.reply.why
        is_answer = why.source == "memory" and why.kind not in ("confirming", "bringing up")
        return turn.reply.text if is_answer else None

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


@pytest.fixture(autouse=True)
def stub_writer(monkeypatch):
    monkeypatch.setattr(free_talk, "choose", lambda *_, **__: Proposal("I see.", Why("model")))


@pytest.fixture
def talk(db):
    return Talk(db)


@pytest.fixture
def learned(db):
    return Talk(db, kind="learned", name="Nan")


@pytest.fixture
def starter(db):
    return Talk(db, kind="starter", voice="mira")
