"""Searching saved and imported messages by words and by meaning."""

import functools
import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.recall.clues import SHORTLIST, gather_clues
from desktop_chat.knowledge.recall.index import MessageIndex, Rows, message_index
from desktop_chat.knowledge.recall.question import read_question
from desktop_chat.store.messages import get_messages

WEIGHTS_FILE = paths.resource("voices", "recall_weights.json")

_ENCODED_PER_SEARCH = 12
_ENCODED_PER_WRITE = 500


@dataclass(frozen=True, slots=True)
class Told:
    """A message that a person wrote and meant."""

    message: SavedMessage
    is_imported: bool
    before: SavedMessage | None
    after: SavedMessage | None
    lag: float = 0
    """How far a search put it behind its best find, in log odds."""


class Recall:
    def __init__(self, db: Database) -> None:
        self._db = db

    def search(self, persona_id: int, question: str, top: int) -> list[SavedMessage]:
        """The persona's own chats and history, each message as it was sent; the best first."""
        index = message_index(self._db, persona_id)
        rows, _ = self._ranked(index, question, index.own, top)
        return get_messages(self._db, index.ids[rows])[:top]

    def told(self, persona_id: int, question: str, top: int) -> list[Told]:
        """The persona's history and what the user wrote in any chat; the best first."""
        index = message_index(self._db, persona_id)
        return self._told(index, *self._ranked(index, question, index.told, top))[:top]

    def told_in(self, persona_id: int, message_ids: list[int]) -> list[Told]:
        """Those of the messages that the persona may draw on."""
        index = message_index(self._db, persona_id)
        return self._told(index, index.rows_of(message_ids))

    def told_next(self, persona_id: int, message_ids: list[int]) -> list[Told]:
        """What was written next in each message's conversation, past the persona's reply."""
        index = message_index(self._db, persona_id)
        rows = index.later[index.rows_of(message_ids)]
        return self._told(index, np.where(index.told[rows], rows, index.later[rows]))

    def catch_up(self, persona_id: int, limit: int = 24) -> bool:
        """Encode up to `limit` messages that lack a vector, latest first. True if more are left."""
        index = message_index(self._db, persona_id)
        rows = index.unencoded(limit)
        for start in range(0, len(rows), _ENCODED_PER_WRITE):
            index.encode(self._db, rows[start : start + _ENCODED_PER_WRITE])
        return bool(len(index.unencoded(1)))

    def _ranked(
        self, index: MessageIndex, question: str, among: NDArray[np.bool_], top: int
    ) -> tuple[Rows, NDArray]:
        """Rows and their lags: more than `top`, as some may have been deleted."""
        if not question.strip():
            return np.zeros(0, np.intp), np.zeros(0)
        rows, clues = gather_clues(
            self._db,
            index,
            read_question(question, index.sender_codes),
            among,
            shortlist=max(SHORTLIST, top),
            may_encode=_ENCODED_PER_SEARCH,
        )
        scores = np.sum([weight * clues[name] for name, weight in _weights().items()], axis=0)
        best = np.argsort(-scores, kind="stable")[: 2 * top + 10]
        return rows[best], scores[best[:1]] - scores[best]

    def _told(self, index: MessageIndex, rows: Rows, lags: NDArray | float = 0) -> list[Told]:
        lags, rows = np.broadcast_to(lags, len(rows))[index.told[rows]], rows[index.told[rows]]
        threes = index.ids[np.stack([rows, index.earlier[rows], index.later[rows]], axis=1)]
        usable = {m.id: m for m in get_messages(self._db, np.unique(threes)) if not m.mark}
        found = []
        for ids, row, lag in zip(threes.tolist(), rows, lags, strict=True):
            message, before, after = map(usable.get, ids)
            if message:
                found.append(Told(message, bool(index.imported[row]), before, after, float(lag)))
        return found


@functools.cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))
