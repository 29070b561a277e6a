"""Queries on events, and on what was said when."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

from sqlite_utils import Database

from desktop_chat.core.events import KIND, Event, When
from desktop_chat.core.records import SavedMessage, Why
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import LAST_ID, MESSAGE_COLUMNS, message_from_row

_COLUMNS = (
    "first_id, message_id, named_in, what, form, state, is_reminder, first_day, last_day, at,"
    " precision, repeats, told, raised"
)


def add_version(db: Database, event: Event) -> Event:
    when = event.when
    dated = when.first, when.last, when.at
    values = [event.first_id, event.message_id, event.named_in, event.what, event.form, event.state]
    values += [event.is_reminder, *map(_written, dated), when.precision, when.repeats]
    values += [_written(event.told), _written(event.raised)]
    with transaction(db):
        query = f"INSERT INTO events ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})"
        return replace(event, id=db.execute(f"{query} RETURNING id", values).fetchone()[0])


def delete_version(db: Database, version_id: int) -> None:
    """A first version takes the later ones with it."""
    with transaction(db):
        db.execute("DELETE FROM events WHERE id = ?", [version_id])


def mark_raised(db: Database, events: Sequence[Event], now: datetime) -> None:
    for event in events:
        with transaction(db):
            db.execute("UPDATE events SET raised = ? WHERE id = ?", [_written(now), event.id])


def current_events(db: Database) -> list[Event]:
    """The latest version of each, the latest told first."""
    return _select(db, "id IN (SELECT max(id) FROM events GROUP BY coalesce(first_id, id))", [])


def versions_from(db: Database, message_id: int) -> list[Event]:
    return _select(db, "message_id = ?", [message_id])[::-1]


def tellings(db: Database) -> dict[int, str]:
    """By id, the text of each message that named an event."""
    query = "SELECT id, text FROM messages WHERE id IN (SELECT named_in FROM events)"
    return dict(db.execute(query).fetchall())


def explanation(db: Database, events: Sequence[Event] = ()) -> Why:
    """For a reply that speaks of them. It cites their messages, by which an erase finds it."""
    told = tellings(db) if events else {}
    cited = (told[event.named_in] for event in events if event.named_in in told)
    return Why("memory", tuple(dict.fromkeys(cited)), kind=KIND)


def take_unread(db: Database) -> list[SavedMessage]:
    """The messages from before events were kept, oldest first. Call this in a transaction."""
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM events_unread JOIN messages ON id = message_id ORDER BY id"
    ).fetchall()
    db.execute("DELETE FROM events_unread")
    return [message_from_row(row) for row in rows]


def has_unread(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM events_unread LIMIT 1").fetchone())


def latest_talk(
    db: Database, persona_id: int, limit: int, *, before_id: int = LAST_ID, days: When | None = None
) -> list[SavedMessage]:
    """The end of the user's chats with a persona, oldest first; with `days`, of those days'."""
    first, last = (days.first, days.last) if days else (date.min, date.max)
    rows = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages WHERE id IN ("
        " SELECT messages.id FROM conversations JOIN messages ON conversations.id = conversation_id"
        " WHERE persona_id = ? AND origin = 'chat' AND messages.id < ?"
        " AND (? OR substr(time, 1, 10) BETWEEN ? AND ?) ORDER BY messages.id DESC LIMIT ?"
        ") ORDER BY id",
        [persona_id, before_id, days is None, _written(first), _written(last), limit],
    )
    return [message_from_row(row) for row in rows]


def _select(db: Database, where: str, values: Sequence[object]) -> list[Event]:
    rows = db.query(f"SELECT id, {_COLUMNS} FROM events WHERE {where} ORDER BY id DESC", values)
    return [_event_from_row(row) for row in rows]


def _event_from_row(row: dict[str, Any]) -> Event:
    days = date.fromisoformat(row.pop("first_day")), date.fromisoformat(row.pop("last_day"))
    at = row.pop("at")
    row["when"] = When(
        *days, at and time.fromisoformat(at), row.pop("precision"), row.pop("repeats")
    )
    row["told"] = datetime.fromisoformat(row["told"])
    row["raised"] = row["raised"] and datetime.fromisoformat(row["raised"])
    row["is_reminder"] = bool(row["is_reminder"])
    return Event(**row)


def _written(moment: date | time | None) -> str | None:
    return None if moment is None else moment.isoformat()
