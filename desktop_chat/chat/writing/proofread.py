"""The slips that the network makes when it copies words."""

import re
from collections.abc import Callable, Sequence

from desktop_chat.knowledge.english import lexicon, with_article
from desktop_chat.models.encoders import shared_encoder

_WORD = re.compile(r"(?<![\w'])[a-z]{4,}\b(?!'t)")
_AFTER_A = re.compile(r"\ban? ([a-z]+s)[,.!?]")


def mend(text: str, *, capitals: bool) -> str:
    """The decoder writes "a" before it knows which word it will copy, and copies the case too."""
    if capitals and text.split()[0].islower():
        text = text[0].upper() + text[1:]

    def mended(found: re.Match[str]) -> str:
        return f"{found[1]}n {found[2]}" if with_article(found[2]).startswith("an ") else found[0]

    return re.sub(r"\b(a|(?<![\w,] )A) ([a-z]+)", mended, text)


class Proofreader:
    """For a persona that writes English. `knows` tells the words in the network's vocabulary."""

    def __init__(self, name: str, context: Sequence[str], knows: Callable[[str], bool]) -> None:
        self._calling = re.compile(rf"(?:,|\b(?:hi|hello|hey)) {re.escape(name.lower())}[,.!?]")
        self._said = set(_WORD.findall(" ".join(context).lower()))
        self._knows = knows

    def is_sound(self, text: str) -> bool:
        """It does not call the user by its own name, say "a chips", or make up "souplin"."""
        text = text.lower()
        if any(lexicon().singular(word) == word[:-1] for word in _AFTER_A.findall(text)):
            return False
        return not self._calling.search(text) and all(map(self._is_word, _WORD.findall(text)))

    def _is_word(self, word: str) -> bool:
        return (
            not self._said.isdisjoint((word, word.removesuffix("s"), f"{word}s"))
            or shared_encoder().tokenizer.token_to_id(word) is not None
            or self._knows(word)
            or lexicon().is_ordinary(re.sub(r"i(er|est)$", "y", word))
        )
