"""Finding the stored texts that a request means, when no fact has its words."""

from collections.abc import Collection

from sqlite_utils import Database

from desktop_chat.core.erasure import Mention
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.english import lexicon
from desktop_chat.knowledge.erasure.phrases import has_word_that, meaningful, pieces
from desktop_chat.knowledge.erasure.rarity import is_rare
from desktop_chat.knowledge.erasure.survey import table_name, whose
from desktop_chat.store import facts as store
from desktop_chat.store import facts_erasure as tables
from desktop_chat.store.messages import messages_after

FORGETTING = ("erasure", "forgetting")
"""The kinds of reply to a request to forget. Neither they nor the requests are worth offering."""


def texts_with_words(
    db: Database, topic: str, *, all_words: bool = True, before_id: int | None = None
) -> list[Mention]:
    """Those with all of the topic's words or, if that is allowed, with as many as any text has."""
    wanted = {piece.base for piece in meaningful(topic)}
    may_hold = has_word_that(lambda word: lexicon().base(word) in wanted)
    texts = [
        (tables.place_of("messages", message.id), message.text, whose(message, imported), message)
        for message, imported in tables.messages_holding(db, may_hold)
        if before_id is None or message.id < before_id
    ]
    others = [
        (place, text, table_name(place), None)
        for place, text in tables.other_texts(db)
        if place.table in (*tables.LESSONS, "conversations")
    ]
    others += [
        (tables.place_of("facts", fact.id), fact.text, "A fact", None)
        for fact in store.every_fact(db)
        if fact.persona_id is None
    ]
    ranked: dict[int, list[Mention]] = {}
    for place, text, where, message in [*texts, *others]:
        hits = [piece for piece in pieces(text) if piece.base in wanted] if may_hold(text) else []
        shared = len({piece.base for piece in hits})
        if not shared or 2 * shared < len(wanted) or (all_words and shared < len(wanted)):
            continue
        after = _next(db, message) if message else None
        if any(one and one.why and one.why.kind in FORGETTING for one in (message, after)):
            continue
        found = ranked.setdefault(shared, [])
        found.append(Mention(place, text, tuple(piece.span for piece in hits), where))
        if after and _answers_with_a_secret(text, after, wanted):
            found.append(whole(after, "(imported)" in where))
    best = ranked[max(ranked)] if ranked else []
    return list({mention.place: mention for mention in best}.values())


def whole(message: SavedMessage, is_imported: bool = False) -> Mention:
    place = tables.place_of("messages", message.id)
    return Mention(place, message.text, (), whose(message, is_imported))


def _next(db: Database, message: SavedMessage) -> SavedMessage | None:
    return next(iter(messages_after(db, message.conversation_id, 1, after_id=message.id)), None)


def _answers_with_a_secret(question: str, answer: SavedMessage, wanted: Collection[str]) -> bool:
    """Whether the next message holds what was asked for, as after "what's the door code?"."""
    rare = [one for one in pieces(answer.text) if is_rare(one.word) and one.base not in wanted]
    return "?" in question and not answer.why and bool(rare)
