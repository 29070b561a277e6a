"""Reading a history in a language that the shipped networks lack."""

import functools
import unicodedata
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from sqlite_utils import Database

from desktop_chat.chat.taught import NgramIndex, meaning, plain_words, reader_for
from desktop_chat.knowledge.recall import MessageIndex, Rows, message_index
from desktop_chat.models.encoders import Vectors, has_multilingual_encoder
from desktop_chat.store.messages import UNSPACED, get_messages

LATEST_MESSAGES = 20_000
_SHORTLIST = 32


class ForeignHistory:
    """Its words, and the messages that the person answered, by their letters."""

    def __init__(self, db: Database, index: MessageIndex) -> None:
        messages = get_messages(db, index.ids[index.imported][-LATEST_MESSAGES:])
        self._words = {word for message in messages for word in _words(message.text)}
        rows = index.rows_of([message.id for message in messages])
        answered = ~index.by_persona[rows] & index.by_persona[index.later[rows]]
        self._rows = rows[answered]
        self._prompts = [one.text for one, is_so in zip(messages, answered, strict=True) if is_so]

    def has_every_word(self, text: str) -> bool:
        """With no history to go by, any word passes."""
        return not self._words or self._words.issuperset(_words(text))

    def has_most_words(self, text: str) -> bool:
        words = _words(text)
        return 2 * sum(word in self._words for word in words) >= len(words)

    def answered_like(self, text: str) -> tuple[Rows, Vectors]:
        """Rows of the message index, each with its likeness to the text, from 0 to 1."""
        if not len(self._rows):
            return self._rows, np.zeros(0, np.float32)
        # What ends a message is what is most often answered.
        whole, end = (self._letters.cosines(_plain(part)) for part in (text, text.splitlines()[-1]))
        cosines = (whole + end) / 2
        best = np.argsort(-cosines)[:_SHORTLIST]
        if not has_multilingual_encoder():
            return self._rows[best], cosines[best]
        meanings = _meanings([text, *(self._prompts[at] for at in best)])
        return self._rows[best], (cosines[best] + meanings[1:] @ meanings[0]) / 2

    @functools.cached_property
    def _letters(self) -> NgramIndex:
        return NgramIndex(list(map(_plain, self._prompts)))


_histories: WeakKeyDictionary[MessageIndex, ForeignHistory] = WeakKeyDictionary()


def foreign_history(db: Database, persona_id: int) -> ForeignHistory:
    """It lasts as long as the message index does. No reply is taken from it."""
    index = message_index(db, persona_id)
    if index not in _histories:
        _histories[index] = ForeignHistory(db, index)
    return _histories[index]


def _meanings(texts: Sequence[str]) -> Vectors:
    encoder = reader_for(multilingual=True).encoder
    return meaning.sentence_vectors(meaning.read_meanings(encoder, texts))


def _plain(text: str) -> str:
    return " ".join(plain_words(text))


def _words(text: str) -> list[str]:
    """In a script without spaces, pairs of characters stand in for words."""
    pairs = [run[at : at + 2] for run in UNSPACED.findall(text) for at in range(len(run) - 1)]
    spaced = plain_words(UNSPACED.sub(" ", text))
    return pairs + [word for word in spaced if unicodedata.category(word[0])[0] in "LN"]
