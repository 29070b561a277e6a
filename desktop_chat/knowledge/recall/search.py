"""Searching a persona's saved and imported messages by words and by meaning."""

import functools
import json

import numpy as np
from sqlite_utils import Database

from desktop_chat.core import paths
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.recall.clues import SHORTLIST, gather_clues
from desktop_chat.knowledge.recall.index import message_index
from desktop_chat.knowledge.recall.question import read_question
from desktop_chat.store.search import get_messages

WEIGHTS_FILE = paths.resource("voices", "recall_weights.json")

_ENCODED_PER_SEARCH = 12
_ENCODED_PER_WRITE = 500


class Recall:
    def __init__(self, db: Database) -> None:
        self._db = db

    def search(
        self, persona_id: int, question: str, top: int, *, imported_only: bool = False
    ) -> list[SavedMessage]:
        """The best first. Messages that have no vector yet are still found by their words."""
        if not question.strip():
            return []
        index = message_index(self._db, persona_id)
        rows, clues = gather_clues(
            self._db,
            index,
            read_question(question, index.sender_codes),
            shortlist=max(SHORTLIST, top),
            may_encode=_ENCODED_PER_SEARCH,
        )
        scores = sum(weight * clues[name] for name, weight in _weights().items())
        rows = rows[np.argsort(-scores, kind="stable")]
        ranked = index.ids[rows[index.imported[rows]] if imported_only else rows]
        # Some may have been deleted since the index was loaded.
        return get_messages(self._db, ranked[: 2 * top + 10])[:top]

    def catch_up(self, persona_id: int, limit: int = 24) -> bool:
        """Encode up to `limit` messages that lack a vector, latest first. True if more are left."""
        index = message_index(self._db, persona_id)
        rows = index.unencoded(limit)
        for start in range(0, len(rows), _ENCODED_PER_WRITE):
            index.encode(self._db, rows[start : start + _ENCODED_PER_WRITE])
        return bool(len(index.unencoded(1)))


@functools.cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))
