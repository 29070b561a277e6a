"""The messages that one persona may draw on, as arrays in memory, kept in step with the store."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from desktop_chat.core.records import SavedMessage
from desktop_chat.models.encoders import Vectors, shared_encoder
from desktop_chat.models.encoders import minilm as encoder
from desktop_chat.store.facts_erasure import erasure_count
from desktop_chat.store.messages import get_messages, history_revision
from desktop_chat.store.messages import vectors as stored

Rows = NDArray[np.intp]

NOWHERE = 0
"""The row past either end of a conversation. It has no message, and a vector of zeros."""

# No element of this encoder's unit vectors comes near 127 / _SCALE, so a byte holds each.
_SCALE = 400
_SIGN_WORDS = encoder.WIDTH // 64
_LOAD_VECTORS = 20_000

_COLUMNS: dict[str, type] = {
    "ids": np.int64,
    "senders": np.int32,
    "lengths": np.int32,
    "days": np.int32,
    "earlier": np.intp,
    "later": np.intp,
    "by_persona": np.bool_,
    "imported": np.bool_,
    "own": np.bool_,
    "encoded": np.bool_,
}


class MessageIndex:
    """Rows are in the order of the messages' ids.

    Deleted messages keep their rows, but hold no text here and drop out when they are fetched.
    """

    ids: NDArray[np.int64]
    senders: NDArray[np.int32]
    lengths: NDArray[np.int32]
    days: NDArray[np.int32]
    earlier: Rows
    later: Rows
    by_persona: NDArray[np.bool_]
    imported: NDArray[np.bool_]
    own: NDArray[np.bool_]
    """False for the user's chats with other personas."""
    encoded: NDArray[np.bool_]

    def __init__(self, persona_id: int, revision: int) -> None:
        self.persona_id = persona_id
        self.revision = revision
        self.loaded_to = (0, 0)
        self.sender_codes: dict[str, int] = {}
        self._last_rows: dict[int, int] = {}
        self._columns: dict[str, NDArray] = {
            name: np.zeros(1, kind) for name, kind in _COLUMNS.items()
        }
        self._vectors = np.zeros((1, encoder.WIDTH), np.int8)
        self._signs = np.zeros((_SIGN_WORDS, 1), np.uint64)
        self._resize(1)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def told(self) -> NDArray[np.bool_]:
        """What people wrote: the history, and the user's side of the chats."""
        return (self.imported | ~self.by_persona) & (self.ids > 0)

    def rows_of(self, ids: list[int]) -> Rows:
        """Each id's row, or NOWHERE for a message that is not here."""
        wanted = np.array(ids, np.int64)
        rows = np.searchsorted(self.ids, wanted).clip(max=len(self) - 1)
        return np.where(self.ids[rows] == wanted, rows, NOWHERE)

    def vectors(self, rows: Rows) -> Vectors:
        return np.divide(self._vectors[rows], _SCALE, dtype=np.float32)

    def nearest(self, query: Vectors, count: int, among: NDArray[np.bool_] | None = None) -> Rows:
        """A shortlist of rows, unordered, by how many signs their vectors share with the query.

        That reads a thirty-second of the bytes that exact cosines would.
        """
        distances = np.zeros(len(self), np.uint16)
        for word, signs in zip(_signs(query[None]), self._signs, strict=True):
            distances += np.bitwise_count(signs[: len(self)] ^ word)
        rows = np.flatnonzero(self.encoded if among is None else self.encoded & among)
        if len(rows) <= count:
            return rows
        return rows[np.argpartition(distances[rows], count)[:count]]

    def encode(self, db: Database, rows: Rows) -> None:
        """Give vectors to those of the rows that lack one, here and in the store."""
        rows = rows[~self.encoded[rows] & (rows != NOWHERE)]
        if not len(rows):
            return
        save_vectors(db, get_messages(db, self.ids[rows]))
        self.encoded[rows] = True
        self.load(db)

    def unencoded(self, count: int) -> Rows:
        """The latest rows that still lack a vector."""
        return np.flatnonzero(~self.encoded & (self.own | self.told))[::-1][:count]

    def load(self, db: Database) -> None:
        """Add whatever the store has gained."""
        (had_messages, had_vectors), latest = self.loaded_to, stored.latest_ids(db)
        if outlines := stored.message_outlines(db, self.persona_id, had_messages, latest[0]):
            self._append(outlines)
        for after in range(had_vectors, latest[1], _LOAD_VECTORS):
            up_to = min(after + _LOAD_VECTORS, latest[1])
            if found := stored.read_vectors(db, encoder.NAME, after, up_to):
                self._place(found)
        self.loaded_to = latest

    def _append(self, outlines: list[tuple]) -> None:
        start = len(self)
        self._resize(start + len(outlines))
        ids, chats, senders, roles, imported, own, lengths, days = zip(*outlines, strict=True)
        codes = self.sender_codes
        self.ids[start:], self.imported[start:], self.own[start:] = ids, imported, own
        self.lengths[start:], self.days[start:] = lengths, days
        self.senders[start:] = [codes.setdefault(sender, len(codes) + 1) for sender in senders]
        self.by_persona[start:] = [role == "persona" for role in roles]
        for row, conversation in enumerate(chats, start):
            before = self._last_rows.get(conversation, NOWHERE)
            self.earlier[row], self.later[before] = before, row
            self._last_rows[conversation] = row
        self.later[NOWHERE] = NOWHERE

    def _place(self, found: list[tuple[int, bytes]]) -> None:
        rows = self.rows_of([message_id for message_id, _ in found])
        vectors = np.frombuffer(b"".join(vector for _, vector in found), np.int8)
        vectors = vectors.reshape(len(found), -1)[rows != NOWHERE]
        rows = rows[rows != NOWHERE]
        self._vectors[rows], self._signs[:, rows] = vectors, _signs(vectors)
        self.encoded[rows] = True

    def _resize(self, size: int) -> None:
        """Keep spare room, so that a new message does not copy the whole index."""
        if size > len(self._vectors):
            room = size + size // 8 + 256 - len(self._vectors)
            self._columns = {name: np.pad(old, (0, room)) for name, old in self._columns.items()}
            self._vectors = np.pad(self._vectors, ((0, room), (0, 0)))
            self._signs = np.pad(self._signs, ((0, 0), (0, room)))
        for name, column in self._columns.items():
            setattr(self, name, column[:size])


def save_vectors(db: Database, messages: Sequence[SavedMessage]) -> None:
    exact = shared_encoder().encode_many([message.text for message in messages])
    rounded = (exact * _SCALE).round().clip(-127, 127).astype(np.int8)
    pairs = zip(messages, rounded, strict=True)
    stored.add_vectors(db, encoder.NAME, [(m.id, m.text, v.tobytes()) for m, v in pairs])


def _signs(vectors: NDArray) -> NDArray[np.uint64]:
    """(_SIGN_WORDS, vectors)"""
    return np.packbits(vectors > 0, axis=1).view(np.uint64).T


_indexes: WeakKeyDictionary[Database, MessageIndex] = WeakKeyDictionary()


def message_index(db: Database, persona_id: int) -> MessageIndex:
    """The persona's index, up to date. Each connection keeps the one that it used last."""
    index, revision = _indexes.get(db), history_revision(db, persona_id) + erasure_count(db)
    if (
        index is None
        or (index.persona_id, index.revision) != (persona_id, revision)
        or stored.latest_ids(db) < index.loaded_to
    ):
        index = _indexes[db] = MessageIndex(persona_id, revision)
    index.load(db)
    return index
