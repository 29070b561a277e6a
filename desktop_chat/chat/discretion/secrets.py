"""Keeping a stored history's private details out of a learned persona's replies.

A history may hold details that were kept on purpose or that an earlier release missed, and so may
its facts and its trained voice. Nothing is rewritten or listed: a reply's telling words are looked
up in the history, to see whether they were a secret there.
"""

import re
from collections.abc import Iterator
from itertools import islice

from sqlite_utils import Database

from desktop_chat.core.private_details import (
    MASK,
    REACH,
    UNSPACED,
    asks_for_secret,
    find_details,
    is_filler,
    is_rare,
)
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.store.facts import known_to
from desktop_chat.store.messages import mentions

PRIVATE_SHARE = 0.25
"""Of a phrase's mentions. A town is in an address now and then, and a street nearly always."""

_MENTIONS = 24
_MOST_PHRASES = 60
_RUN_WORDS = 3
_WORD = re.compile(rf"[^\W_{UNSPACED}]+")

Phrase = tuple[str, ...]


def gives_away(
    db: Database, persona: Persona, reply: str, message: str = "", *, to_others: bool = False
) -> bool:
    """Whether a reply to the message would repeat a private detail of the persona's history.

    What the user has typed may be said back to them, though not `to_others`.
    """
    if persona.kind != "learned":
        return False
    is_asked = asks_for_secret(message)
    # A voice that came in a persona file has no history here to say what its secrets are.
    odd = filter(is_telling, words_of(reply)) if is_asked and not to_others else ()
    if not all(_user_knows(db, persona, (word,)) for word in odd):
        return True
    phrases = dict.fromkeys(_telling_phrases(reply, is_asked=is_asked))
    return any(
        _was_private(db, persona, phrase, 0 if is_asked or is_detail else PRIVATE_SHARE)
        and (to_others or not _user_knows(db, persona, phrase))
        for phrase, is_detail in islice(phrases, _MOST_PHRASES)
    )


def touches_a_secret(db: Database, message: SavedMessage) -> bool:
    """Whether a stored message may hold a private detail, so that it is not reused or quoted.

    Whatever it looks like, an answer to a request for a secret may be one.
    """
    before = mentions.texts_before(db, message.id, REACH)
    is_asked = any(map(asks_for_secret, before))
    return is_asked or MASK in message.text or bool(_details(db, message.id, message.text))


def is_telling(word: str) -> bool:
    """Whether the word alone could give a secret away."""
    return len(word) > 3 and is_rare(word)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _telling_phrases(reply: str, *, is_asked: bool) -> Iterator[tuple[Phrase, bool]]:
    """What might be a secret or part of one, each with whether it looks like one here."""
    for start, end in find_details([reply])[0]:
        if detail := words_of(reply[start:end]):
            yield tuple(detail[:_RUN_WORDS]), True
    words = words_of(reply)
    for word in words:
        if is_telling(word) or (is_asked and len(word) > 2 and not is_filler(word)):
            yield (word,), False
    for at in range(len(words) - _RUN_WORDS + 1):
        run = tuple(words[at : at + _RUN_WORDS])
        if sum(map(is_filler, run)) <= 1:
            yield run, False


def _was_private(db: Database, persona: Persona, phrase: Phrase, least_share: float) -> bool:
    found = mentions.imported_mentions(db, persona.id, phrase, _MENTIONS)
    private = sum(_holds(" ".join(_details(db, *mention)), phrase) for mention in found)
    return private > 0 and private >= least_share * len(found)


def _details(db: Database, message_id: int, text: str) -> list[str]:
    before = mentions.texts_before(db, message_id, REACH)
    chat = [*before, text, *mentions.texts_after(db, message_id, 1)]
    return [text[start:end] for start, end in find_details(chat)[len(before)]]


def _user_knows(db: Database, persona: Persona, phrase: Phrase) -> bool:
    typed = (fact for fact in known_to(db, persona.id) if fact.origin in ("typed", "chat"))
    return mentions.user_wrote(db, phrase) or any(_holds(fact.text, phrase) for fact in typed)


def _holds(text: str, phrase: Phrase) -> bool:
    return f" {' '.join(phrase)} " in f" {' '.join(words_of(text))} "
