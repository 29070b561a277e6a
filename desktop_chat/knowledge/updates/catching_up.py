"""Reading the facts that were saved with no model at hand, or that an older reader found."""

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Fact
from desktop_chat.core.records import Persona
from desktop_chat.knowledge.graph import FactIndex, means_the_same
from desktop_chat.knowledge.reader import Claim, Referents
from desktop_chat.knowledge.updates.learn import claims_in, learn_typed
from desktop_chat.knowledge.updates.play import is_play
from desktop_chat.store import facts as store
from desktop_chat.store.database import transaction
from desktop_chat.store.messages import latest_messages

REREAD_AT_ONCE = 40
"""A turn must not wait for a large store. The latest facts go first."""
_TURNS_BEFORE = 4


def catch_up(index: FactIndex, persona: Persona) -> None:
    db = index.db
    store.attend_to(db, persona.id)
    for fact in store.facts_to_read(db, persona.id, "unread")[::-1]:
        with transaction(db):
            store.delete_facts(db, [fact])
            if fact.current:
                learn_typed(db, persona, fact.text, USER if fact.persona_id is None else PERSONA)
    for fact in store.facts_to_read(db, persona.id, "outdated", REREAD_AT_ONCE):
        if fact.pinned or _still_holds(db, persona, fact):
            store.change_fact(db, fact, reading=None)
        else:
            with transaction(db):
                store.restore_replaced(db, fact)
                store.change_fact(db, fact, reading="doubted", needs_review=True)
    index.encode_new(persona.id)


def _still_holds(db: Database, persona: Persona, fact: Fact) -> bool:
    """A fact whose message was deleted cannot be judged, and stands."""
    source = store.source_message(db, fact)
    if source is None:
        return True
    history = latest_messages(db, source.conversation_id, _TURNS_BEFORE, before_id=source.id)
    is_users = source.role == "user"
    if source.mark or (is_users and is_play([*history, source])):
        return False
    referents = Referents(db, persona, history, speaker=USER if is_users else PERSONA)
    return any(_bears_out(claim, fact) for claim in claims_in(referents, source.text))


def _bears_out(claim: Claim, old: Fact) -> bool:
    new = claim.fact
    if old.relation is None:
        return means_the_same(new.said, old.said) or means_the_same(new.text, old.text)
    agrees = (new.relation, new.positive) == (old.relation, old.positive)
    is_timely = not (claim.past and old.current)
    return agrees and is_timely and means_the_same(new.value or "", old.value or "")
