"""Finding facts by their meaning."""

from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from desktop_chat.core.facts import Fact
from desktop_chat.store import facts as store


def encoding() -> ModuleType:
    """The encoder's module, imported on first use so that listing facts loads no model."""
    from desktop_chat.models.encoders import minilm as encoder

    return encoder


class FactIndex:
    """The facts' vectors. Ids are never reused, so catching up reads only the new rows."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self._scopes: dict[int | None, tuple[list[int], NDArray[np.float32]]] = {}
        self._is_encoder_checked = False

    def encode_new(self, persona_id: int) -> None:
        """Encode the user's and the persona's facts that have no vector from today's encoder."""
        if not self._is_encoder_checked:
            store.drop_other_vectors(self.db, encoding().NAME)
            self._is_encoder_checked = True
        for scope in (None, persona_id):
            if facts := store.facts_without_vectors(self.db, scope):
                vectors = encoding().shared_encoder().encode_many([fact.text for fact in facts])
                packed = [vector.astype(np.float16).tobytes() for vector in vectors]
                store.set_vectors(self.db, encoding().NAME, zip(facts, packed, strict=True))

    def nearest(self, persona_id: int | None, text: str, limit: int) -> list[tuple[Fact, float]]:
        """Current facts with their cosines, the nearest first."""
        ids, vectors = self._vectors(persona_id)
        if not ids:
            return []
        cosines = vectors[: len(ids)] @ encoding().shared_encoder().encode([text])[0]
        # Some of the nearest may be retired or erased.
        top = np.argpartition(-cosines, min(3 * limit, len(ids) - 1))[: 3 * limit]
        scores = {ids[at]: float(cosines[at]) for at in top}
        facts = sorted(store.usable_facts(self.db, list(scores)), key=lambda f: -scores[f.id])
        return [(fact, scores[fact.id]) for fact in facts if fact.current][:limit]

    def _vectors(self, persona_id: int | None) -> tuple[list[int], NDArray[np.float32]]:
        """The matrix has spare rows, so that a new fact seldom costs a copy."""
        name, width = encoding().NAME, encoding().WIDTH
        ids, vectors = self._scopes.get(persona_id, ([], np.empty((0, width), np.float32)))
        if rows := store.vectors_after(self.db, persona_id, name, ids[-1] if ids else 0):
            start, end = len(ids), len(ids) + len(rows)
            if end > len(vectors):
                vectors = np.concatenate([vectors[:start], np.empty((end, width), np.float32)])
            packed = b"".join(vector for _, vector in rows)
            vectors[start:end] = np.frombuffer(packed, np.float16).reshape(-1, width)
            ids += [fact_id for fact_id, _ in rows]
            self._scopes[persona_id] = ids, vectors
        return ids, vectors
