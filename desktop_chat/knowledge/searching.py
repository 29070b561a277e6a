"""Finding kept statements by their words and their meaning, where no triple answers."""

from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.lexicon import lexicon
from desktop_chat.knowledge.ontology import is_being, relation_named
from desktop_chat.knowledge.reading import Clause
from desktop_chat.knowledge.referents import Entity, is_pronoun
from desktop_chat.knowledge.words import (
    content_words,
    has_word,
    is_a,
    is_time,
    listed,
    looks_like_name,
    words,
)
from desktop_chat.store import facts as store

_CANDIDATES = 12
_LIKE_WORD = 0.5
_LIKE_QUESTION = 0.45


def _encoding() -> ModuleType:
    """Imported on first use, so that listing facts loads no model."""
    from desktop_chat.models import encoder

    return encoder


class FactIndex:
    """The facts' vectors. Ids are never reused, so catching up reads only the new rows."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._scopes: dict[int | None, tuple[list[int], NDArray[np.float32]]] = {}

    def encode_new(self, persona_id: int | None) -> None:
        if fresh := store.facts_without_vectors(self._db, persona_id):
            vectors = (
                _encoding()
                .shared_encoder()
                .encode_many([fact.text for fact in fresh])
                .astype(np.float16)
            )
            rows = zip((fact.id for fact in fresh), map(np.ndarray.tobytes, vectors), strict=True)
            store.set_vectors(self._db, _encoding().NAME, rows)

    def nearest(self, persona_id: int | None, text: str, limit: int) -> list[tuple[Fact, float]]:
        """Current facts with their cosines, the nearest first."""
        ids, vectors = self._scopes.get(
            persona_id, ([], np.empty((0, _encoding().WIDTH), np.float32))
        )
        if rows := store.vectors_after(
            self._db, persona_id, _encoding().NAME, ids[-1] if ids else 0
        ):
            if len(ids) + len(rows) > len(vectors):
                spare = np.empty((len(ids) + len(rows), _encoding().WIDTH), np.float32)
                vectors = np.concatenate([vectors[: len(ids)], spare])
            fresh = np.frombuffer(b"".join(vector for _, vector in rows), np.float16)
            vectors[len(ids) : len(ids) + len(rows)] = fresh.reshape(-1, _encoding().WIDTH)
            ids += [fact_id for fact_id, _ in rows]
            self._scopes[persona_id] = ids, vectors
        if not ids:
            return []
        cosines = vectors[: len(ids)] @ _encoding().shared_encoder().encode([text])[0]
        top = np.argpartition(-cosines, min(3 * limit, len(ids) - 1))[: 3 * limit]
        scores = {ids[at]: float(cosines[at]) for at in top}
        facts = store.get_facts(self._db, sorted(scores, key=lambda id_: -scores[id_]))
        return [(fact, scores[fact.id]) for fact in facts if fact.current][:limit]

    def answering(self, clause: Clause, subject: Entity, *, statements_only: bool) -> Fact | None:
        """The newest fact that has all that the question speaks of, and what it asks for.

        Nearness alone would offer the e-mail password for the wifi's.
        """
        question = _Question(clause, subject)
        if not question.needed or (statements_only and not question.predicate):
            return None
        near = self.nearest(subject.persona_id, clause.text, _CANDIDATES)
        facts = store.facts_with_words(self._db, subject.persona_id, question.needed, _CANDIDATES)
        cosines = {fact.id: cosine for fact, cosine in near}
        ranked = []
        for fact in {fact.id: fact for fact in (*facts, *(fact for fact, _ in near))}.values():
            if fact.current and not (statements_only and fact.relation):
                fit = question.fit(fact, cosines.get(fact.id, 0) >= _LIKE_QUESTION)
                ranked += [(fit, fact.id, fact)] if fit else []
        return max(ranked, key=lambda one: one[:2])[2] if ranked else None


class _Question:
    def __init__(self, clause: Clause, subject: Entity) -> None:
        self.subject = subject
        self.found = found = words(clause.text)
        content = [word for word in content_words(clause.text) if word not in listed("telling")]
        asking = [at for at, word in enumerate(found) if word in listed("asking")]
        self.wh = found[asking[0]].removesuffix("s") if asking else ""
        after = found[asking[0] + 1 : asking[0] + 2] if asking else []
        self.category = ""
        if self.wh in ("what", "which", "how") and after and found[asking[0]] == self.wh:
            self.category = (
                after[0] if after[0] in ("many", "much") else "".join(content_words(after[0]))
            )
        if any(is_pronoun(span.text) for span in clause.spans) and not subject.is_root:
            content += content_words(subject.noun)
        self.mentioned = set(content_words(" ".join(s.text for s in clause.spans if not s.asked)))
        self.all = set(content)
        self.needed = (
            self.all - {self.category} - listed("light") or self.all - {self.category} or self.all
        )
        self.predicate = self.all - self.mentioned

    def fit(self, fact: Fact, is_near: bool) -> int:
        """0 if the fact does not answer; more is better."""
        text = fact.said if self._is_plain(fact) else f"{fact.text} {fact.said}"
        told = set(
            content_words(f"{text} {fact.subject} {fact.node.partition('/')[2].replace('/', ' ')}")
        )
        if fact.relation:
            told.update(relation_named(fact.relation).nouns)
        missing = [word for word in self.needed if not _is_among(word, told)]
        if (
            self.subject.is_root
            and fact.node != self.subject.node
            and is_being(fact.node.rpartition("/")[2])
            and not self.mentioned & told
            and self.wh != "who"
        ):
            return 0
        if (
            self.subject.is_root
            and self.wh != "who"
            and "/" not in fact.node
            and fact.node != self.subject.node
            and not self.all & set(fact.node.split())
        ):
            return 0
        if len(missing) > 1 or not self._has_answer(
            fact, text, told - self.all - {"user", "persona"}
        ):
            return 0
        if missing:
            reworded = (
                is_near and self.wh and _is_reworded(missing[0], text, missing[0] in self.mentioned)
            )
            return int(bool(reworded))
        return 2 + (self.category in told)

    @staticmethod
    def _is_plain(fact: Fact) -> bool:
        return fact.relation is None

    def _has_answer(self, fact: Fact, text: str, extra: set[str]) -> bool:
        category, rest = self.category, " ".join(sorted(extra))
        if not self.wh:
            return True
        if self.wh == "when" or category in ("time", "day", "date", "month", "year", "often"):
            return is_time(text) or "every" in words(text)
        if self.wh == "where":
            found = words(text)
            places = [
                found[at + 1 : at + 4] for at, word in enumerate(found) if word in listed("placing")
            ]
            named = any(
                looks_like_name(w) for w in text.split()[1:] if w.lower().strip(".") in extra
            )
            return (
                has_word(text, "abroad")
                or any(
                    extra & set(content_words(" ".join(p))) and not is_time(" ".join(p[:1]))
                    for p in places
                )
                or (named and "visit" in extra | self.all)
            )
        if self.wh == "who":
            return any(is_being(word) or looks_like_name(word) for word in extra) or any(
                w[0].isupper() and w.lower().strip(".") in extra for w in text.split()
            )
        if category in ("many", "much", "long", "old", "tall", "far", "big"):
            return has_word(text, "number") or any(map(str.isdigit, text))
        if self.wh == "why":
            return "because" in words(text)
        if (
            category
            and category in self.all
            and category not in content_words(text)
            and lexicon().is_noun(category)
            and not any(is_a(word, category) for word in extra)
        ):
            return (category != "colour" and looks_like_name(rest)) or any(map(str.isdigit, rest))
        return bool(extra)


def _is_among(word: str, told: set[str]) -> bool:
    words_ = lexicon()
    return word in told or any(
        words_.is_noun(other)
        and words_.is_noun(word)
        and word not in words_.everyday - {"car", "child"}
        and (words_.is_a(other, word))
        for other in told
    )


def _is_reworded(word: str, text: str, is_noun: bool) -> bool:
    """ "Flight" for "flying", and "pay" for "cost"; but never "sister" for "brother"."""
    base = lexicon().base
    if is_being(word) or is_time(word) or looks_like_name(word):
        return False
    verbs = [
        other
        for other in words(text)
        if other not in listed("function")
        and base(other) in lexicon().verbs
        and (not is_noun or other.endswith("ing"))
    ]
    if not verbs or (not is_noun and word not in lexicon().verbs):
        return False
    vectors = _encoding().shared_encoder().encode([word, *verbs])
    return bool((vectors[1:] @ vectors[0]).max() >= _LIKE_WORD)
