"""Erasing: the certain part at once, and anything further only as agreed.

Call these outside any transaction.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.erasure import Erasure, Mention, Place
from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.erasure.phrases import blank, pieces, quotations, spans_of
from desktop_chat.knowledge.erasure.rarity import has_digit, is_rare
from desktop_chat.knowledge.erasure.reach import Reach, reach_of, single_words, take_along
from desktop_chat.knowledge.erasure.survey import replies_to, survey
from desktop_chat.knowledge.erasure.tombstones import bury
from desktop_chat.store import facts as store
from desktop_chat.store import facts_erasure as tables
from desktop_chat.store.database import transaction
from desktop_chat.store.files import cleanup
from desktop_chat.store.messages import get_messages
from desktop_chat.store.taught import delete_unanswered_prompts


def preview(db: Database, facts: Sequence[Fact]) -> Erasure:
    """What `erase` would do. Changes nothing."""
    reach = reach_of(db, facts)
    take_along(reach)
    found, changes = survey(db, reach), _Changes(db)
    changes.facts = {fact.id: fact for fact in reach.facts}
    changes.places = {mention.place for mention in found.certain}
    return changes.report(found.further)


def erase(
    db: Database,
    facts: Sequence[Fact],
    request_ids: Collection[int] = (),
    *,
    agreed: Collection[Place] | None = (),
    whole_messages: Collection[int] = (),
) -> Erasure:
    """Erase facts. Of the further mentions, those at the `agreed` places go, or with None all.

    `request_ids` are the messages that asked for it. `whole_messages` are deleted outright.
    """
    changes = _Changes(db)
    with transaction(db):
        changes.places.update(tables.place_of("messages", one) for one in whole_messages)
        changes.retrain.update(tables.voices_that_read(db, whole_messages))
        tables.delete_messages(db, whole_messages)
        further = changes.sweep(reach_of(db, facts), request_ids)
        changes.apply([one for one in further if agreed is None or one.place in agreed])
        left = [one for one in further if agreed is not None and one.place not in agreed]
        erasure = changes.commit(left)
    return replace(erasure, unfinished=cleanup.finish(db))


def erase_mentions(db: Database, mentions: Sequence[Mention]) -> Erasure:
    """Erase further mentions that an earlier erase listed."""
    changes = _Changes(db)
    with transaction(db):
        changes.apply([one for one in mentions if tables.text_at(db, one.place) == one.text])
        bury(db, ())
        erasure = changes.commit(())
    return replace(erasure, unfinished=cleanup.finish(db))


def erase_texts(
    db: Database, texts: Sequence[Mention], topic: str = "", request_ids: Collection[int] = ()
) -> Erasure:
    """Erase whole texts that were found by the words of `topic`, with the facts that they told.

    Their long numbers and the topic's rare words go everywhere. Other rare words are listed.
    """
    changes = _Changes(db)
    with transaction(db):
        texts = [one for one in texts if tables.text_at(db, one.place) == one.text]
        ids = [tables.row_id(one.place) for one in texts if one.place.table == "messages"]
        found = [piece for one in texts for piece in pieces(one.text)]
        rare, asked = [one for one in found if is_rare(one.word)], single_words(pieces(topic))
        numbers = single_words(piece for piece in rare if has_digit(piece.word))
        told = {one for at in ids for one in store.facts_from_messages(db, [at])}
        reach = Reach(kept=[fact for fact in store.every_fact(db) if fact not in told])
        reach.certain = numbers | (single_words(rare) & asked)
        reach.loose = single_words(rare) - reach.certain
        reach.own = (
            reach.certain | reach.loose | single_words(p for p in found if has_digit(p.word))
        )
        reach.own |= asked
        replies = [reply.id for reply in replies_to(db, get_messages(db, ids))]
        changes.delete_facts(told)
        changes.apply([replace(one, spans=((0, len(one.text)),)) for one in texts])
        quotes = [one.text for one in texts]
        erasure = changes.commit(changes.sweep(reach, [*request_ids, *replies], quotes))
    return replace(erasure, unfinished=cleanup.finish(db))


class _Changes:
    """Makes an erase's changes inside its transaction, and keeps count."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.facts: dict[int, Fact] = {}
        self.places: set[Place] = set()
        self.retrain: set[str] = set()

    def sweep(
        self, reach: Reach, tied_ids: Collection[int], quotes: Collection[str] = ()
    ) -> list[Mention]:
        """Erase the certain part, and return the further mentions."""
        take_along(reach)
        found = survey(self._db, reach, tied_ids, quotes)
        self.delete_facts(reach.facts)
        self.apply(found.certain)
        for fact in reach.kept:
            if reach.certain and spans_of(fact.said, reach.certain):
                store.change_fact(self._db, fact, said=fact.text)
        bury(self._db, reach.certain)
        return found.further

    def delete_facts(self, facts: Collection[Fact]) -> None:
        store.delete_facts(self._db, facts)
        self.facts.update((fact.id, fact) for fact in facts)

    def apply(self, mentions: Iterable[Mention]) -> None:
        db, reworded = self._db, []
        for mention in mentions:
            place, text = mention.place, blank(mention.text, mention.spans)
            self.places.add(place)
            if place.table == "messages":
                reworded.append(tables.row_id(place))
                self._reword_message(reworded[-1], text)
            elif place.table == "facts":
                self.delete_facts(store.get_facts(db, [tables.row_id(place)]))
            elif place.table in tables.LABELS:
                tables.reword(db, place, text)
            else:
                tables.delete_row(db, place)
        tables.delete_derived(db, reworded)
        self.retrain.update(tables.voices_that_read(db, reworded))

    def commit(self, further: Sequence[Mention]) -> Erasure:
        delete_unanswered_prompts(self._db)
        tables.save_offer(self._db, further)
        cleanup.note_due(self._db)
        return self.report(further)

    def report(self, further: Sequence[Mention]) -> Erasure:
        rows = [table for table, _ in {(place.table, place.key) for place in self.places}]
        return Erasure(
            tuple(self.facts.values()),
            messages_changed=rows.count("messages"),
            lessons_deleted=sum(table in tables.LESSONS for table in rows),
            others_changed=sum(table in tables.LABELS for table in rows),
            retrain=tuple(sorted(self.retrain)),
            further=tuple(further),
        )

    def _reword_message(self, message_id: int, text: str) -> None:
        tables.reword_message(self._db, message_id, text)
        for fact in store.facts_from_messages(self._db, [message_id]):
            if not quotations(text, fact.said):
                store.change_fact(self._db, fact, said=fact.text)
