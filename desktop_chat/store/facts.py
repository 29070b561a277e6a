"""Queries on facts. A `persona_id` of None means what the user has told.

The look-ups that a turn makes leave out the facts that await review, but for those imported for
the persona that the connection attends to.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any
from weakref import WeakKeyDictionary

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Fact, Node, Reading
from desktop_chat.core.records import SavedMessage
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import MESSAGE_COLUMNS, message_from_row

_COLUMNS = [field.name for field in fields(Fact) if field.name not in ("id", "subject")]
_SELECT = f"""SELECT id, {", ".join(_COLUMNS)}, (
    SELECT CASE count(*) WHEN 1 THEN value END FROM facts AS names INDEXED BY facts_by_node
    WHERE names.persona_id IS facts.persona_id AND names.node = facts.node
    AND names.relation = 'name' AND names.ended IS NULL AND names.positive
    AND names.reading IS NOT 'doubted'
) FROM facts"""
_NEWEST_FIRST = "ORDER BY id DESC"
MOST_ROWS = 200
"""No answer lists more, and a turn's work must not grow with the store."""
_KNOWN = "coalesce(persona_id, imported_for, ?) = ?"
_USABLE = "(NOT needs_review OR imported_for = ? AND reading IS NOT 'doubted')"
_attended: WeakKeyDictionary[Database, int] = WeakKeyDictionary()


def attend_to(db: Database, persona_id: int) -> None:
    """Say which persona this connection's look-ups are for, until it is called again."""
    _attended[db] = persona_id


def add_fact(db: Database, fact: Fact, gist: str = "") -> Fact:
    """`gist` is the value reduced to what makes two values the same."""
    with transaction(db):
        (fact_id,) = db.execute(
            f"INSERT INTO facts ({', '.join(_COLUMNS)}, gist)"
            f" VALUES ({_marks(_COLUMNS)}, ?) RETURNING id",
            [*_row(fact), gist],
        ).fetchone()
    return get_facts(db, [fact_id])[0]


def change_fact(db: Database, fact: Fact, **changes: Any) -> Fact:
    with transaction(db):
        db.execute(
            f"UPDATE facts SET {', '.join(f'{name} = ?' for name in changes)} WHERE id = ?",
            [*map(_stored, changes.values()), fact.id],
        )
    return replace(fact, **changes)


def delete_facts(db: Database, facts: Iterable[Fact]) -> None:
    with transaction(db):
        db.conn.executemany("DELETE FROM facts WHERE id = ?", [(fact.id,) for fact in facts])


def get_facts(db: Database, ids: Sequence[int]) -> list[Fact]:
    """Those that exist, in the order given."""
    found = {fact.id: fact for fact in _select(db, f"id IN ({_marks(ids)})", ids)}
    return [found[fact_id] for fact_id in ids if fact_id in found]


def usable_facts(db: Database, ids: Sequence[int]) -> list[Fact]:
    return _select(db, f"id IN ({_marks(ids)}) AND {_USABLE}", [*ids, _attended.get(db)])


def unapproved_facts(db: Database, node: Node, relation: str | None) -> list[Fact]:
    """The user's current ones, from any persona's history."""
    where = "persona_id IS NULL AND node = ? AND relation = ? AND imported_for AND ended IS NULL"
    return _select(db, where, [node, relation])


def restore_facts_ended_by(db: Database, message_id: int) -> None:
    with transaction(db):
        db.execute(
            "UPDATE facts SET ended = NULL, ended_by = NULL WHERE ended_by = ?", [message_id]
        )


def restore_replaced(db: Database, fact: Fact) -> None:
    """What the fact replaced takes its place again, for as long as the fact held it."""
    with transaction(db):
        db.execute(
            "UPDATE facts SET ended = ? WHERE id = (SELECT max(id) FROM facts WHERE persona_id IS ?"
            " AND node = ? AND relation = ? AND id < ? AND ended = ?)",
            [
                *map(
                    _stored,
                    (fact.ended, fact.persona_id, fact.node, fact.relation, fact.id, fact.time),
                )
            ],
        )


def end_fact(db: Database, fact: Fact, time: datetime, message_id: int | None) -> Fact:
    with transaction(db):
        db.execute("UPDATE facts SET ended_by = ? WHERE id = ?", [message_id, fact.id])
        return change_fact(db, fact, ended=time)


def every_fact(db: Database) -> list[Fact]:
    return _select(db, "true ORDER BY id", [])


def known_to(db: Database, persona_id: int) -> list[Fact]:
    """The user's facts and this persona's own, oldest first."""
    return _select(db, f"{_KNOWN} ORDER BY id", [persona_id, persona_id])


def facts_about(
    db: Database,
    persona_id: int | None,
    nodes: Sequence[str],
    relations: Sequence[str] | None = None,
) -> list[Fact]:
    """Current and retired facts, newest first."""
    where, values = f"persona_id IS ? AND node IN ({_marks(nodes)})", [persona_id, *nodes]
    if relations is not None:
        where += f" AND relation IN ({_marks(relations)})"
        values += relations
    return _newest(db, "facts_by_node", where, values)


def facts_with_value(
    db: Database, persona_id: int | None, relation: str | None, gist: str, node: Node | None = None
) -> list[Fact]:
    where = "persona_id IS ? AND relation IS ? AND gist = ? AND node = coalesce(?, node)"
    return _newest(db, "facts_by_gist", where, [persona_id, relation, gist, node])


def facts_from_messages(db: Database, message_ids: Sequence[int]) -> list[Fact]:
    return _select(db, f"message_id IN ({_marks(message_ids)}) {_NEWEST_FIRST}", message_ids)


def nodes_under(db: Database, persona_id: int | None, node: Node, word: str = "") -> list[Node]:
    """What belongs to the node and has facts told of it. "0" is the character after "/"."""
    rows = db.execute(
        "SELECT DISTINCT node FROM facts"
        " WHERE persona_id IS ? AND node > ? AND node < ? AND instr(node, ?)"
        f" AND {_USABLE} LIMIT ?",
        [persona_id, f"{node}/", f"{node}0", word, _attended.get(db), MOST_ROWS],
    )
    return [Node(row[0]) for row in rows]


def facts_with_words(
    db: Database, persona_id: int | None, words: Iterable[str], limit: int
) -> list[Fact]:
    """The facts that best match any of the words."""
    query = " OR ".join('"' + word.replace('"', '""') + '"' for word in words)
    if not query:
        return []
    rows = db.execute(
        "SELECT id FROM facts_fts CROSS JOIN facts ON facts.id = facts_fts.rowid"
        f" WHERE facts_fts MATCH ? AND persona_id IS ? AND {_USABLE}"
        " ORDER BY rank, id DESC LIMIT ?",
        [query, persona_id, _attended.get(db), limit],
    )
    return get_facts(db, [row[0] for row in rows])


def facts_to_read(db: Database, persona_id: int, reading: Reading, limit: int = -1) -> list[Fact]:
    """Of those that the persona knows, the newest first."""
    where = f"reading = ? AND {_KNOWN} {_NEWEST_FIRST} LIMIT ?"
    return _select(db, where, [reading, persona_id, persona_id, limit])


def drop_other_vectors(db: Database, encoder: str) -> None:
    """Those of any other encoder, so that their facts are encoded again."""
    with transaction(db):
        db.execute("UPDATE facts SET encoder = NULL, vector = NULL WHERE encoder != ?", [encoder])


def facts_without_vectors(db: Database, persona_id: int | None) -> list[Fact]:
    return _select(db, "encoder IS NULL AND persona_id IS ? ORDER BY id", [persona_id])


def set_vectors(db: Database, encoder: str, vectors: Iterable[tuple[Fact, bytes]]) -> None:
    with transaction(db):
        db.conn.executemany(
            "UPDATE facts SET encoder = ?, vector = ? WHERE id = ?",
            [(encoder, vector, fact.id) for fact, vector in vectors],
        )


def vectors_after(
    db: Database, persona_id: int | None, encoder: str, fact_id: int
) -> list[tuple[int, bytes]]:
    return db.execute(
        "SELECT id, vector FROM facts WHERE id IN"
        " (SELECT id FROM facts INDEXED BY facts_by_gist WHERE id > ? AND persona_id IS ?)"
        " AND encoder = ? ORDER BY id",
        [fact_id, persona_id, encoder],
    ).fetchall()


def source_message(db: Database, fact: Fact) -> SavedMessage | None:
    row = db.execute(
        f"SELECT {MESSAGE_COLUMNS} FROM messages WHERE id = ?", [fact.message_id]
    ).fetchone()
    return message_from_row(row) if row else None


def _newest(db: Database, index: str, where: str, values: Sequence[Any]) -> list[Fact]:
    rows = db.execute(
        f"SELECT id FROM facts INDEXED BY {index} WHERE {where} AND {_USABLE}"
        f" {_NEWEST_FIRST} LIMIT {MOST_ROWS}",
        [*values, _attended.get(db)],
    )
    return get_facts(db, [row[0] for row in rows])


def _select(db: Database, where: str, values: Sequence[Any]) -> list[Fact]:
    return [_fact(row) for row in db.execute(f"{_SELECT} WHERE {where}", list(values))]


def _fact(row: Sequence[Any]) -> Fact:
    fact_id, *stored, name = row
    parts = dict(zip(_COLUMNS, stored, strict=True))
    for column in ("time", "ended"):
        parts[column] = parts[column] and datetime.fromisoformat(parts[column])
    for column in ("positive", "pinned", "needs_review"):
        parts[column] = bool(parts[column])
    node = Node(parts["node"])
    if node in (USER, PERSONA):
        name = node
    # A node is in lower case; the text has it as it was typed.
    elif not name and (at := parts["text"].lower().find(node.noun)) >= 0:
        name = parts["text"][at : at + len(node.noun)]
    return Fact(id=fact_id, subject=name or node.noun, **parts)


def _row(fact: Fact) -> list[Any]:
    return [_stored(getattr(fact, column)) for column in _COLUMNS]


def _stored(value: Any) -> Any:
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value


def _marks(values: Sequence[Any]) -> str:
    return ", ".join("?" * len(values))
