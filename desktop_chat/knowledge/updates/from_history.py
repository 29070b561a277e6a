"""Finding the lasting facts in an imported history."""

from collections.abc import Callable, Sequence
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Change
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.english.words import has_word, listed, sentences, words
from desktop_chat.knowledge.erasure.erase import GAP, Erased
from desktop_chat.knowledge.graph.ontology import DESCRIBING, is_being
from desktop_chat.knowledge.reader.claims import Claim, find_claims
from desktop_chat.knowledge.reader.clauses import read_many
from desktop_chat.knowledge.reader.referents import Referents
from desktop_chat.knowledge.updates.settle import Telling, settle
from desktop_chat.store.database import transaction

MOST_SENTENCES = 2500
_LONGEST_SENTENCE = 200
_CHUNK = 250
_SURE = 0.85


def is_lasting(claim: Claim) -> bool:
    """Sure, and no passing state: "I'm vegetarian", but not "I'm in hospital"."""
    fact = claim.fact
    if fact.relation is None or claim.confidence < _SURE:
        return False
    if fact.relation in DESCRIBING:
        return fact.relation in ("is", "is_a") and has_word(fact.value or "", "lasting")
    if fact.relation == "has" and not is_being(fact.value or ""):
        return False
    return (
        fact.relation not in ("likes", "has", "plays", "studies")
        or claim.implied
        or not has_word(fact.said, "passing")
    )


def mine_history(
    db: Database,
    persona: Persona,
    messages: Sequence[SavedMessage],
    progress: Callable[[float], None],
) -> list[Change]:
    chosen = _promising(db, messages)
    changes: list[Change] = []
    for start in range(0, len(chosen), _CHUNK):
        chunk = chosen[start : start + _CHUNK]
        readings = read_many([text for _, text in chunk])
        with transaction(db):
            for (message, text), clauses in zip(chunk, readings, strict=True):
                referents = Referents(
                    db, persona, speaker=USER if message.role == "user" else PERSONA
                )
                claims = [
                    claim
                    for claim in find_claims(referents, clauses)
                    if is_lasting(claim)
                    and claim.fact.node.partition("/")[0] == referents.me.node
                    and claim.fact.persona_id == referents.me.persona_id
                ]
                telling = Telling("import", text, message.time or datetime.now(), message.id)
                changes += settle(db, claims, telling)
        progress(min(1, (start + _CHUNK) / len(chosen)))
    return changes


def _promising(db: Database, messages: Sequence[SavedMessage]) -> list[tuple[SavedMessage, str]]:
    """The sentences worth the tagger's time, in order: the clearest, and of those the latest."""
    from desktop_chat.core.private_details import has_private_details  # It is slow to import.

    erased, speaking, strong, weak = (
        Erased(db),
        listed("speaker") | {"our", "me"},
        listed("biography"),
        listed("biography_weak"),
    )
    found: dict[tuple[str, str], tuple[int, int, SavedMessage]] = {}
    for at, message in enumerate(messages):
        lowered = f" {message.text.lower()}"
        if message.role == "other" or not any(
            start in lowered for start in (" i", " my", " we", " our", " me", "\ni")
        ):
            continue
        for text in sentences(message.text):
            used = set(words(text)) if len(text) <= _LONGEST_SENTENCE and text[-1] != "?" else set()
            if used & speaking and used & (strong | weak):
                found[message.role, text] = bool(used & strong), at, message
    best = sorted(found.items(), key=lambda item: item[1][:2], reverse=True)[:MOST_SENTENCES]
    return [
        (message, text)
        for (_, text), (_, _, message) in sorted(best, key=lambda item: item[1][1])
        if GAP not in text and not has_private_details(text) and not erased.holds(text)
    ]
