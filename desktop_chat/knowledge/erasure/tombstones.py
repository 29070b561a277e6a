"""Keeping erased words from coming back in a reply, an import or an exported file."""

import functools
import hashlib
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlite_utils import Database

from desktop_chat.core.erasure import GAP
from desktop_chat.core.records import Message, SavedMessage
from desktop_chat.knowledge.erasure.phrases import Phrase, Piece, pieces, runs
from desktop_chat.knowledge.erasure.rarity import has_digit, is_rare
from desktop_chat.store import facts_erasure as tables

_HASH_BYTES = 12
_SHORTEST_ADDRESS = 3
_LEFT_OUT = re.compile(r"\[\w+\]")


class Erased:
    """The phrases erased so far, known only by salted hashes of their words."""

    def __init__(self, db: Database) -> None:
        stored = tables.fingerprints(db)
        self._salt = stored[0][0] if stored else secrets.token_bytes(16)
        self._phrases: dict[bytes, list[tuple[set[bytes], bool]]] = {}
        for _, joined, certain in stored:
            hashes = [joined[at : at + _HASH_BYTES] for at in range(0, len(joined), _HASH_BYTES)]
            if hashes:
                self._phrases.setdefault(hashes[0], []).append((set(hashes), certain))
        self._hash = functools.lru_cache(100_000)(self._fingerprint)

    def holds(self, text: str) -> bool:
        if not self._phrases:
            return False
        found = pieces(text)
        keys = [self._hash(piece.base) for piece in found]
        return any(
            certain or _is_telling(run)
            for key in self._phrases.keys() & keys
            for phrase, certain in self._phrases[key]
            for run in runs(phrase, keys, found)
        )

    def _fingerprint(self, word: str) -> bytes:
        data = word.encode(errors="replace")
        return hashlib.blake2b(data, key=self._salt, digest_size=_HASH_BYTES).digest()


def bury(db: Database, phrases: Iterable[Phrase]) -> None:
    """With no phrases, an empty row still tells other processes that there was an erase."""
    erased = Erased(db)
    for words in [phrase.words for phrase in phrases] or [frozenset()]:
        tables.add_fingerprints(db, erased._salt, b"".join(map(erased._hash, words)))


def without_blanked(messages: Iterable[Message], stored: Sequence[SavedMessage]) -> list[Message]:
    """Leave out the originals of stored messages that have had words erased.

    An ordinary word has no fingerprint, so they are known by their minute and what is left of them.
    """
    blanked: defaultdict[object, list[str]] = defaultdict(list)
    for message in stored:
        if GAP in message.text:
            blanked[_minute(message.time) or message.sender].append(message.text)

    def is_original(message: Message) -> bool:
        remains = blanked.get(_minute(message.time) or message.sender, [])
        match = next((text for text in remains if is_left_of(text, message.text)), None)
        if match:
            remains.remove(match)
        return bool(match)

    return [message for message in messages if not is_original(message)]


def is_left_of(remains: str, text: str) -> bool:
    first, *others = _LEFT_OUT.split(remains)
    at = len(first)
    for part in others:
        if (found := text.find(part, at)) < 0:
            return False
        at = found + len(part)
    return text.startswith(first) and text.endswith(others[-1])


def _minute(time: datetime | None) -> datetime | None:
    return time and time.replace(second=0, microsecond=0)


def _is_telling(run: Sequence[Piece]) -> bool:
    """Schema 4 also fingerprinted ordinary words. They count only in something like an address."""
    words = {piece.word for piece in run}
    is_address = len(words) >= _SHORTEST_ADDRESS and any(map(has_digit, words))
    return is_address or any(map(is_rare, words))
