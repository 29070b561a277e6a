"""The tries of a reply: the different answers that one message has had."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlite_utils import Database

from desktop_chat.core.facts import Fact
from desktop_chat.core.records import SavedMessage, Why
from desktop_chat.store.database import transaction
from desktop_chat.store.messages.conversations import MESSAGE_BEFORE, read_why, write_why

_OF_THE_TELLING = ("id", "message_id", "time", "ended")


@dataclass(frozen=True, slots=True)
class Try:
    text: str
    why: Why | None
    claims: tuple[Fact, ...]
    """What is true of the persona while this is the reply."""


def keep_try(db: Database, reply: SavedMessage, claims: Sequence[Fact]) -> None:
    """One that is kept already holds its place."""
    records = [
        {name: value for name, value in asdict(fact).items() if name not in _OF_THE_TELLING}
        for fact in claims
    ]
    with transaction(db):
        db.execute(
            f"INSERT INTO tries (message_id, text, why, claims) SELECT {MESSAGE_BEFORE}, text, ?, ?"
            " FROM messages AS reply WHERE id = ?"
            " ON CONFLICT DO UPDATE SET why = excluded.why, claims = excluded.claims",
            [write_why(reply.why), json.dumps(records, ensure_ascii=False), reply.id],
        )


def kept_tries(db: Database, reply_id: int) -> list[Try]:
    """The first first. The reply as it stands may not be among them yet."""
    rows = db.execute(
        "SELECT tries.text, tries.why, claims FROM messages AS reply"
        f" JOIN tries ON message_id = {MESSAGE_BEFORE} WHERE reply.id = ? ORDER BY tries.id",
        [reply_id],
    )
    return [
        Try(text, read_why(why), tuple(Fact(**one) for one in json.loads(claims)))
        for text, why, claims in rows
    ]
