"""Going through the store for what an erase must change, and for what it should only list."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from sqlite_utils import Database

from desktop_chat.core.erasure import Mention, Place, Span
from desktop_chat.core.facts import Fact
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.english import fold, lexicon, listed, words
from desktop_chat.knowledge.erasure.phrases import (
    blank,
    has_word_that,
    meaningful,
    pieces,
    quotations,
    spans_of,
)
from desktop_chat.knowledge.erasure.rarity import is_rare
from desktop_chat.knowledge.erasure.reach import Reach, single_words
from desktop_chat.store import facts_erasure as tables
from desktop_chat.store.messages import messages_after

_TELLING_LETTERS = 5
_SHORTEST_RETELLING = 3
_NEXT_WORD = re.compile(r" +(\w+)")
_TABLE_NAMES = {
    "taught_prompts": "A taught prompt",
    "taught_replies": "A taught reply",
    "corrections": "A correction",
    "conversations": "A conversation's title",
    "personas": "A persona's profile",
}


@dataclass
class Survey:
    certain: list[Mention] = field(default_factory=list)
    further: list[Mention] = field(default_factory=list)
    """Each as its text will be once the certain part is gone."""


def survey(
    db: Database, reach: Reach, tied_ids: Collection[int] = (), quotes: Collection[str] = ()
) -> Survey:
    """`tied_ids` are messages known to be about it. A reply drew on it if it cites a quote."""
    found, reader = Survey(), _Reader(db, reach, tied_ids, quotes)
    may_hold = has_word_that(reader.matters)

    def note(place: Place, text: str, where: str, spans: Sequence[Span]) -> None:
        if spans:
            found.certain.append(Mention(place, text, tuple(spans), where))
        left = blank(text, spans)
        is_deleted = spans and place.table not in ("messages", *tables.LABELS)
        if not is_deleted and (loose := spans_of(left, reach.loose)):
            found.further.append(Mention(place, left, tuple(loose), where))

    for message, is_imported in tables.messages_holding(db, may_hold, reader.tied | reader.sources):
        place, where = tables.place_of("messages", message.id), whose(message, is_imported)
        spans = reader.certain_spans(message, is_imported)
        note(place, message.text, where, spans)
        if not spans and reader.drew_on_it(message):
            found.certain.append(Mention(place, message.text, (), where))
    for place, text in tables.other_texts(db):
        if may_hold(text):
            note(place, text, table_name(place), spans_of(text, reach.certain))
    for fact in reach.kept:
        # A persona's written facts are its character, and were never the user's to forget.
        if (fact.persona_id is None or fact.origin != "typed") and may_hold(fact.text):
            note(tables.place_of("facts", fact.id), fact.text, "Another fact", ())
    shown = ("messages", "facts", *_TABLE_NAMES)
    found.further = [one for one in found.further if one.place.table in shown]
    return found


def whose(message: SavedMessage, is_imported: bool) -> str:
    who = "You" if message.role == "user" else message.sender
    day = f", {message.time.day} {message.time:%b %Y}" if message.time else ""
    return f"{who}{day} (imported)" if is_imported else who + day


def table_name(place: Place) -> str:
    return _TABLE_NAMES.get(place.table, "A note")


def replies_to(db: Database, messages: Iterable[SavedMessage]) -> list[SavedMessage]:
    """The app's own replies to them. An imported answer is a person's, and is not among them."""
    after = (messages_after(db, one.conversation_id, 1, after_id=one.id) for one in messages)
    return [reply for following in after for reply in following if reply.why]


class _Reader:
    """Decides which words of a message are certain to be about the facts."""

    def __init__(
        self, db: Database, reach: Reach, tied_ids: Collection[int], quotes: Collection[str]
    ) -> None:
        self._db, self._reach = db, reach
        self.tied = set(tied_ids)
        self.sources = {fact.message_id for fact in reach.facts if fact.message_id}
        self._shared = {(fact.message_id, fact.said) for fact in reach.kept}
        self._quotes = {text for fact in reach.facts for text in (fact.text, fact.said) if text}
        self._quotes.update(quotes)
        self._recitable = {quote: single_words(meaningful(quote)) for quote in quotes}
        self._personas_own = {fact.text for fact in reach.kept if fact.persona_id is not None}
        self._personas_own -= {fact.text for fact in reach.facts if fact.persona_id is not None}
        phrases = reach.certain | reach.loose | reach.own
        self._words = {word for phrase in phrases for word in phrase.words}
        self._words.update(piece.base for text in self._quotes for piece in meaningful(text))
        alone = (word for one in reach.certain if len(one.words) == 1 for word in one.words)
        self._rare = [word for word in alone if len(word) >= _TELLING_LETTERS]
        self._tellings = [(fact, {one.word for one in pieces(fact.said)}) for fact in reach.facts]

    def matters(self, word: str) -> bool:
        return word in self._words or lexicon().base(word) in self._words or self._is_garbled(word)

    def certain_spans(self, message: SavedMessage, is_imported: bool) -> list[Span]:
        """Call this in the order of the ids: a telling ties the reply that follows it."""
        text, found = message.text, pieces(message.text)
        used = {piece.word for piece in found}
        spans = [span for phrase in self._reach.certain for span in phrase.spans(found)]
        told = [
            span
            for fact, said in self._tellings
            if fact.message_id == message.id or (said <= used and not is_imported)
            for span in self._telling(fact, message)
        ]
        if told:
            self.tied.update(reply.id for reply in replies_to(self._db, [message]))
        if message.id in self.tied or self.drew_on_it(message):
            spans += spans_of(text, self._reach.own)
        if message.why:
            for line in message.why.evidence:
                spans += spans_of(text, self._recitable.get(line, ()))
            spans += [piece.span for piece in found if self._is_garbled(piece.word)]
        return sorted({*spans, *told})

    def drew_on_it(self, message: SavedMessage) -> bool:
        lines = [*message.why.evidence, *message.why.story] if message.why else []
        # A persona may have "I like tea." among its own facts, and then it speaks of itself.
        if not {"you", "your"} & set(words(message.text)):
            lines = [line for line in lines if line not in self._personas_own]
        return any(
            line in self._quotes
            or spans_of(line, self._reach.certain)
            or any(_retellings(line, quote) for quote in self._quotes)
            for line in lines
        )

    def _telling(self, fact: Fact, message: SavedMessage) -> list[Span]:
        if fact.message_id != message.id:
            same_teller = message.role == "user" and fact.persona_id is None
            is_free = same_teller and (fact.message_id, fact.said) not in self._shared
            return _retellings(message.text, fact.said) if is_free else []
        clauses = quotations(message.text, fact.said)
        if clauses and (message.id, fact.said) not in self._shared:
            return clauses
        # The clause also tells a fact that stays, so only this one's words go.
        own = spans_of(message.text, self._reach.own)
        return [s for s in own if not clauses or any(a <= s[0] < b for a, b in clauses)]

    def _is_garbled(self, word: str) -> bool:
        """Whether it is a sampled reply's bad copy of a word: "Larkspurbur" for "Larkspur"."""
        is_copy = any(word.startswith(one[:_TELLING_LETTERS]) or one in word for one in self._rare)
        return is_copy and is_rare(word) and not lexicon().is_ordinary(word)


def _retellings(text: str, said: str) -> list[Span]:
    """Where the text tells the sentence again: "I like tea cakes" does not tell "I like tea"."""
    found = quotations(text, said) if len(pieces(said)) >= _SHORTEST_RETELLING else []
    following = [(span, _NEXT_WORD.match(text, span[1])) for span in found]
    return [span for span, word in following if not word or fold(word[1]) in listed("function")]
