"""Taking back what should never have been learned: a misread fact, or a message sent in error."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.core.erasure import Erasure
from desktop_chat.core.errors import UserError
from desktop_chat.core.facts import Fact
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.erasure.phrases import blank
from desktop_chat.knowledge.erasure.reach import reach_of
from desktop_chat.knowledge.erasure.survey import replies_to, survey
from desktop_chat.knowledge.erasure.tombstones import bury
from desktop_chat.store import facts as store
from desktop_chat.store import facts_erasure as tables
from desktop_chat.store.database import transaction
from desktop_chat.store.files import cleanup
from desktop_chat.store.messages import conversations


def drop_wrong(db: Database, facts: Sequence[Fact]) -> None:
    """Drop the facts, and mark their messages so that nothing is learned from them again."""
    with transaction(db):
        for fact in facts:
            source = store.source_message(db, fact)
            if source and not source.mark:
                conversations.mark_message(db, source.id, "wrong")
        _unlearn(db, facts)


def worth_reading(db: Database, messages: Sequence[SavedMessage]) -> list[SavedMessage]:
    """Without those that were misread, or any copy of one, as another import may hold."""
    misread = tables.texts_marked_wrong(db)
    return [message for message in messages if message.text not in misread]


def delete_own_message(db: Database, message_id: int, reworded: Mapping[int, str]) -> Erasure:
    """Delete it with the reply to it and what both taught. Call this outside any transaction.

    Either of the two that is in `reworded` stays, with that text.
    """
    with transaction(db):
        message = conversations.get_message(db, message_id)
        if message is None or message.role != "user":
            raise UserError("That message is not one of yours, or has been deleted already.")
        ids = [message.id, *(reply.id for reply in replies_to(db, [message]))]
        facts = store.facts_from_messages(db, ids)
        reach = replace(reach_of(db, facts), facts=facts, certain=set(), loose=set())
        # Later replies that recited it lose those words. What the user wrote elsewhere stays.
        for mention in survey(db, reach, quotes=[message.text]).certain:
            later = conversations.get_message(db, tables.row_id(mention.place))
            if later and later.why and later.id not in ids:
                tables.reword_message(db, later.id, blank(mention.text, mention.spans))
        retrain = tables.voices_that_read(db, ids)
        _unlearn(db, facts)
        tables.undo_effects(db, message)
        tables.delete_derived(db, ids)
        for one in ids:
            if one in reworded:
                tables.reword_message(db, one, reworded[one])
            else:
                conversations.delete_message(db, one)
        bury(db, ())
        cleanup.note_due(db)
    return Erasure(tuple(facts), len(ids), retrain=tuple(retrain), unfinished=cleanup.finish(db))


def _unlearn(db: Database, facts: Sequence[Fact]) -> None:
    """What a fact replaced takes its place again."""
    for fact in sorted(store.get_facts(db, [one.id for one in facts]), key=lambda one: -one.id):
        store.restore_replaced(db, store.get_facts(db, [fact.id])[0])
        store.delete_facts(db, [fact])
