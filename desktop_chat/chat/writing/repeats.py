"""Telling when a candidate says again what has been said."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from desktop_chat.core.text import sentences

Words = tuple[str, ...]

_WORD = re.compile(r"\w+(?:['’]\w+)?|[^\w\s\x00-\x7f]")
_SAME_QUESTION_SHARE = 0.7
_SAME_SENTENCE_SHARE = 0.75
_RECENT_REPLIES = 6


def _words(text: str) -> Words:
    return tuple(_WORD.findall(text.casefold()))


def _sentences(text: str) -> list[tuple[Words, bool]]:
    """Each sentence's words, and whether it is a question."""
    found = [(_words(sentence), "?" in sentence) for sentence in sentences(text)]
    return [sentence for sentence in found if sentence[0]]


def _shared(first: Words, second: Words) -> float:
    return len({*first} & {*second}) / len({*first, *second})


class Repetition:
    """What the persona has said in a conversation, oldest first, and the message to answer."""

    def __init__(self, replies: Sequence[str], message: str) -> None:
        self._message = _words(message)
        self._replies = [_words(reply) for reply in replies]
        sentences = [sentence for reply in replies for sentence in _sentences(reply)]
        self._sentences = {words for words, _ in sentences if len(words) > 3}
        self._questions = [words for words, asks in sentences if asks and len(words) > 2]
        self._pairs = Counter(pair for words in self._replies for pair in pairwise(words))

    def is_fresh(self, text: str) -> bool:
        """Not a repeat of itself, of an earlier reply, sentence or question, or of the message."""
        words, sentences = _words(text), _sentences(text)
        return not (
            words in self._replies
            or (len(words) > 3 and self._message and _shared(words, self._message) > 0.8)
            or _stutters([words for words, _ in sentences])
            or any(words in self._sentences for words, _ in sentences)
            or any(asks and self._was_asked(words) for words, asks in sentences)
        )

    def staleness(self, text: str) -> float:
        """From 0 to about 2: for worn phrases, and for opening as a recent reply did."""
        words = _words(text)
        pairs = list(pairwise(words))
        worn = sum(min(self._pairs[pair], 2) for pair in pairs) / max(2 * len(pairs), 1)
        openings = sum(words[:2] == reply[:2] for reply in self._replies[-_RECENT_REPLIES:])
        return worn + min(openings, 2) / 4

    def _was_asked(self, question: Words) -> bool:
        return any(_shared(question, old) >= _SAME_QUESTION_SHARE for old in self._questions)


def _stutters(sentences: Iterable[Words]) -> bool:
    """Two sentences that are nearly one, or a word joined to itself, as in "cats and cats"."""
    seen: list[Words] = []
    for words in sentences:
        if any(_shared(words, earlier) >= _SAME_SENTENCE_SHARE for earlier in seen):
            return True
        if re.search(r"\b(\w{3,}) (?:and|or) (?:an? |the |my )?\1\b", " ".join(words)):
            return True
        seen.append(words)
    return False
