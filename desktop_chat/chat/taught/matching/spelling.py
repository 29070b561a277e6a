"""Mending typos towards the words that were taught."""

import functools
from collections import Counter
from collections.abc import Iterable

from desktop_chat.chat.taught.matching.words import unstretched
from desktop_chat.models.encoders import shared_encoder

_LONGEST_WORD = 30


class Speller:
    """Two words are a slip apart if dropping at most a letter from each makes them equal."""

    def __init__(self, words: Iterable[str]) -> None:
        self._counts = Counter(words)

    def mend(self, word: str) -> str:
        """The commonest taught word a slip away. A real word stays: "cars" is not "cats"."""
        shortest = 3 if word.isascii() else 5
        if word in self._counts or not word.isalpha() or not shortest <= len(word) <= _LONGEST_WORD:
            return word
        if word.isascii() and shared_encoder().tokenizer.token_to_id(word) is not None:
            return word
        for spelling in unstretched(word):
            if spelling in self._counts:
                return spelling
        near = {known for short in _shortened(word) for known in self._index.get(short, ())}
        slips = [known for known in sorted(near) if _is_slip(word, known)]
        # Swapped letters are the likeliest slip.
        return max(
            slips, key=lambda one: (sorted(one) == sorted(word), self._counts[one]), default=word
        )

    @functools.cached_property
    def _index(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for word in self._counts:
            if word.isalpha() and len(word) <= _LONGEST_WORD:
                for short in _shortened(word):
                    index.setdefault(short, []).append(word)
        return index


def _shortened(word: str) -> set[str]:
    return {word[:cut] + word[cut + 1 :] for cut in range(len(word) + 1)}


def _is_slip(typed: str, known: str) -> bool:
    """Whether one letter was added, dropped or changed, or two neighbours were swapped."""
    if len(known) < 3:
        return False
    if len(typed) != len(known):
        return True
    wrong = [place for place in range(len(typed)) if typed[place] != known[place]]
    return len(wrong) == 1 or (wrong[-1] - wrong[0] == 1 and sorted(typed) == sorted(known))
