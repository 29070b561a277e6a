"""Finding the lasting facts in an imported history."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.core.erasure import GAP
from desktop_chat.core.facts import PERSONA, USER, Change
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.english import listed, words
from desktop_chat.knowledge.erasure import Erased
from desktop_chat.knowledge.reader import Claim, Clause, Reading, Referents, find_claims, read_many
from desktop_chat.knowledge.updates.settling import Telling, settle
from desktop_chat.store.database import transaction

MOST_WORDS = 30_000
_LONGEST_MESSAGE = 80
_CHUNK = 125
_READERS = 2
_SURE = 0.96
"""Higher than in chat, where the user sees each fact as it is learned."""
_SURE_OF_IMPORT, _SURE_OF_CLAUSE = 0.98, 0.75
"""Talk between two people is the hardest to read. These were set on the tuning chats."""


def is_biographical(claim: Claim, least: float = _SURE) -> bool:
    """A sure triple, and not of where a thing is or when something happens."""
    return claim.confidence >= least and claim.fact.relation not in (None, "place", "time")


def mine_history(
    db: Database,
    persona: Persona,
    messages: Sequence[SavedMessage],
    progress: Callable[[float], None],
) -> list[Change]:
    erased, chosen = Erased(db), _promising(messages)
    changes: list[Change] = []
    chunks = [chosen[start : start + _CHUNK] for start in range(0, len(chosen), _CHUNK)]
    for done, (chunk, readings) in enumerate(_read_ahead(messages, chunks), 1):
        with transaction(db):
            for at, (clauses, meaning) in zip(chunk, readings, strict=True):
                message = messages[at]
                speaker = USER if message.role == "user" else PERSONA
                claims = [
                    replace(claim, fact=replace(claim.fact, imported_for=persona.id))
                    for claim in _surest(Referents(db, persona, speaker=speaker), clauses)
                ]
                if claims and meaning == "earnest":
                    time = message.time or datetime.now()
                    telling = Telling("import", message.text, time, message.id)
                    changes += settle(db, _discreet(claims, messages, at, erased), telling)
        progress(done / len(chunks))
    return changes


def _read_ahead(
    messages: Sequence[SavedMessage], chunks: Sequence[list[int]]
) -> Iterator[tuple[list[int], list[Reading]]]:
    """The tagger lets other threads run, so it reads the next chunks while one is being stored."""
    texts = [[(messages[at].text, _turn_before(messages, at)) for at in chunk] for chunk in chunks]
    with ThreadPoolExecutor(_READERS) as readers:
        yield from zip(chunks, readers.map(read_many, texts), strict=True)


def _surest(referents: Referents, clauses: Sequence[Clause]) -> list[Claim]:
    """Of the speaker and what is theirs."""
    return [
        claim
        for clause in clauses
        for claim in find_claims(referents, [clause])
        if is_biographical(claim, _SURE_OF_IMPORT)
        and clause.lasting >= _SURE_OF_CLAUSE
        and claim.fact.node.is_within(referents.me.node)
    ]


def _discreet(
    claims: Sequence[Claim], messages: Sequence[SavedMessage], at: int, erased: Erased
) -> list[Claim]:
    from desktop_chat.core.private_details import MASK, REACH, mask  # It is slow to import.

    text = messages[at].text
    hidden = set(words(text)) - set(
        words(mask(text, [one.text for one in messages[max(0, at - REACH) : at]]))
    )
    return [
        claim
        for claim in claims
        if hidden.isdisjoint(words(said := f"{claim.fact.text} {claim.fact.said}"))
        and not (GAP in said or MASK in said or erased.holds(said))
    ]


def _turn_before(messages: Sequence[SavedMessage], at: int) -> str:
    return messages[at - 1].text if at and messages[at - 1].role != messages[at].role else ""


def _promising(messages: Sequence[SavedMessage]) -> list[int]:
    """Which messages are worth the tagger's time: the likeliest, and of those the latest."""
    found: dict[tuple[str, str], tuple[bool, int, int]] = {}
    likely_words = 0
    for at, message in reversed(list(enumerate(messages))):
        if likely_words > MOST_WORDS:
            break
        if message.role == "other" or message.mark or (message.role, message.text) in found:
            continue
        used = words(message.text)
        if len(used) <= _LONGEST_MESSAGE and not listed("first_person").isdisjoint(used):
            is_likely = not listed("biography").isdisjoint(used)
            found[message.role, message.text] = is_likely, at, len(used)
            likely_words += len(used) if is_likely else 0
    chosen, left = [], MOST_WORDS
    for _, at, length in sorted(found.values(), reverse=True):
        if (left := left - length) < 0:
            break
        chosen.append(at)
    return sorted(chosen)
