"""Erasing facts so that their words are left in no file, and do not come back."""

import functools
import hashlib
import re
import secrets
from collections.abc import Collection, Iterable, Sequence

from sqlite_utils import Database

from desktop_chat.core.facts import Erasure, Fact
from desktop_chat.core.records import SavedMessage
from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.words import content_words, fold, gist, is_a, listed
from desktop_chat.store import facts as store
from desktop_chat.store import facts_erasure as tables
from desktop_chat.store.backups import renew_automatic_backups
from desktop_chat.store.database import transaction
from desktop_chat.store.personas import list_personas

GAP = "[erased]"
_HASH_BYTES = 12
_TELLING_LETTERS = 5
_PIECE = re.compile(r"\w+")

Phrase = frozenset[str]
"""Base forms. A text holds the phrase when it has them all, in any order."""


class Erased:
    """The phrases erased so far, known only by salted hashes of their words."""

    def __init__(self, db: Database) -> None:
        stored = tables.fingerprints(db)
        self.salt = stored[0][0] if stored else secrets.token_bytes(16)
        self._phrases: dict[bytes, list[set[bytes]]] = {}
        for _, joined in stored:
            hashes = [joined[at : at + _HASH_BYTES] for at in range(0, len(joined), _HASH_BYTES)]
            if hashes:
                self._phrases.setdefault(hashes[0], []).append(set(hashes))
        self.fingerprint = functools.lru_cache(100_000)(self._fingerprint)

    def holds(self, text: str) -> bool:
        if not self._phrases:
            return False
        found = set(map(self.fingerprint, _pieces(text)))
        return any(phrase <= found for key in found for phrase in self._phrases.get(key, ()))

    def _fingerprint(self, word: str) -> bytes:
        data = word.encode(errors="replace")
        return hashlib.blake2b(data, key=self.salt, digest_size=_HASH_BYTES).digest()


def erase(db: Database, facts: Sequence[Fact], request_ids: Collection[int] = ()) -> Erasure:
    """Call this outside any transaction. `request_ids` are the messages that asked for it."""
    with transaction(db):
        everything = store.every_fact(db)
        doomed = _with_dependents(facts, everything)
        kept = [fact for fact in everything if fact.id not in doomed]
        phrases = _secret_phrases(doomed.values(), kept)
        for fact in kept:
            if _held(fact.text, phrases):
                doomed[fact.id] = fact
        own = [_phrase(fact.value or fact.text) for fact in doomed.values()]
        sources = {fact.message_id for fact in doomed.values()} - {None}
        for fact in kept:
            local = own if fact.message_id in sources else []
            if fact.id not in doomed and _held(fact.said, [*phrases, *local]):
                store.change_fact(db, fact, said=fact.text)
        store.delete_facts(db, doomed.values())

        changed = _clean_messages(db, list(doomed.values()), phrases, request_ids)
        tables.reword_labels(db, lambda text: _blank(text, phrases))
        tables.delete_rows_holding(db, lambda text: bool(_held(text, phrases)))
        # An imported sentence must stay out of the next import even if its words are shared.
        imported = [_pieces(fact.said) for fact in doomed.values() if fact.origin == "import"]
        erased = Erased(db)
        for phrase in [*phrases, *imported] or [frozenset()]:
            tables.add_fingerprints(db, erased.salt, b"".join(map(erased.fingerprint, phrase)))
    tables.purge(db)
    renew_automatic_backups(db)
    retrain = [p.name for p in list_personas(db) if p.version is not None and p.id in changed]
    return Erasure(tuple(doomed.values()), len(changed), tuple(retrain))


def _with_dependents(facts: Sequence[Fact], everything: Sequence[Fact]) -> dict[int, Fact]:
    """With every other telling of them, and all that is known of a person or pet they introduce."""

    def claim(fact: Fact) -> tuple[object, ...]:
        return (
            fact.persona_id,
            fact.node,
            fact.relation,
            fact.value_node,
            gist(fact.value or fact.text),
        )

    claims = set(map(claim, facts))
    places = {one[:3] for one in claims}
    roots = [(fact.persona_id, f"{fact.value_node}/") for fact in facts if fact.value_node]
    return {
        fact.id: fact
        for fact in everything
        if ((fact.persona_id, fact.node, fact.relation) in places and claim(fact) in claims)
        or any(fact.persona_id == id_ and f"{fact.node}/".startswith(root) for id_, root in roots)
    }


def _secret_phrases(doomed: Iterable[Fact], kept: Sequence[Fact]) -> set[Phrase]:
    """What to remove everywhere: each rare word, and each value as a whole.

    A word that another fact needs is left, and so is an everyday word outside its sentence.
    """
    needed = [_pieces(f.text) for f in kept if f.relation or f.persona_id is not None]
    everywhere = needed + [_pieces(fact.text) for fact in kept if not fact.relation]
    phrases: set[Phrase] = set()
    for fact in doomed:
        if is_a(fact.value or "", "relative"):
            continue  # Forgetting an aunt should not ban the word.
        value = _phrase(fact.value or fact.text)
        rare = [frozenset([word]) for word in value if _is_rare(word)]
        phrases.update(word for word in rare if not any(word <= other for other in needed))
        for phrase in (value, _phrase(fact.said or fact.text)):
            plain = len(phrase) < 2 and phrase <= lexicon().everyday
            if not plain and not any(phrase <= other for other in everywhere):
                phrases.add(phrase)
                break
    return phrases


def _clean_messages(
    db: Database, facts: Sequence[Fact], phrases: Collection[Phrase], request_ids: Collection[int]
) -> list[int]:
    """Returns the persona of each message that changed."""
    own = [_phrase(fact.value or fact.text) for fact in facts]
    rare = [word for phrase in phrases if len(phrase) == 1 for word in phrase if _is_rare(word)]
    quotes = {text for fact in facts for text in (fact.text, fact.said)}
    sources: dict[int | None, list[str]] = {}
    for fact in facts:
        sources.setdefault(fact.message_id, []).append(fact.said.rstrip(".!"))

    def cleaned(message: SavedMessage) -> str | None:
        text = _without_garbled(message.text, rare) if message.why else message.text
        drew_on = [*message.why.evidence, *message.why.story] if message.why else []
        if message.id in sources or message.id in request_ids or quotes.intersection(drew_on):
            for clause in filter(None, sources.get(message.id, [])):
                text = re.sub(rf"(?<!\w){re.escape(clause)}(?!\w)", GAP, text, flags=re.IGNORECASE)
            return _blank(text, [*phrases, *own])
        if (
            text != message.text
            or _held(text, phrases)
            or any(_held(line, phrases) for line in drew_on)
        ):
            return _blank(text, phrases)
        return None

    edits = [
        (message.id, text, persona_id)
        for message, persona_id in tables.messages_to_check(db)
        if (text := cleaned(message)) is not None
    ]
    for message_id, text, _ in edits:
        tables.reword_message(db, message_id, text)
    return [persona_id for *_, persona_id in edits]


def _without_garbled(reply: str, rare: Sequence[str]) -> str:
    """A sampled reply may have copied a word badly: "Larkspurbur" still gives "Larkspur" away."""
    starts = [word[:_TELLING_LETTERS] for word in rare]

    def blanked(match: re.Match[str]) -> str:
        word = fold(match[0])
        is_copy = any(word.startswith(start) for start in starts) or any(w in word for w in rare)
        return GAP if is_copy and not lexicon().is_ordinary(word) else match[0]

    return _PIECE.sub(blanked, reply) if rare else reply


def _is_rare(word: str) -> bool:
    return len(word) > 2 and word not in lexicon().common and not lexicon().is_a(word, "day")


def _pieces(text: str) -> Phrase:
    return frozenset(map(lexicon().base, _PIECE.findall(fold(text))))


def _phrase(text: str) -> Phrase:
    return _pieces(" ".join(content_words(text))) - listed("function") or _pieces(text)


def _held(text: str, phrases: Iterable[Phrase]) -> list[Phrase]:
    found = _pieces(text)
    return [phrase for phrase in phrases if phrase and phrase <= found]


def _blank(text: str, phrases: Iterable[Phrase]) -> str:
    secret = frozenset().union(*_held(text, phrases))
    if not secret:
        return text
    text = _PIECE.sub(lambda word: GAP if _pieces(word[0]) & secret else word[0], text)
    return re.sub(rf"{re.escape(GAP)}(\W{{0,2}}{re.escape(GAP)})+", GAP, text)
