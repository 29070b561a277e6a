"""Finding a phrase in a text, and blanking it."""

import functools
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from desktop_chat.core.erasure import GAP, Span
from desktop_chat.knowledge.english import fold, lexicon, listed

_WORD = re.compile(r"\w+")
_GAP = re.escape(GAP)
_WORD_OR_GAP = re.compile(rf"{_GAP}|\w+")
_GAPS = re.compile(rf"{_GAP}(\W{{0,2}}{_GAP})+")


class Piece(NamedTuple):
    word: str
    """In lower case."""
    base: str
    span: Span


def pieces(text: str) -> list[Piece]:
    found = ((fold(m[0]), m.span()) for m in _WORD_OR_GAP.finditer(text) if m[0] != GAP)
    return [Piece(word, lexicon().base(word), span) for word, span in found]


def meaningful(text: str) -> list[Piece]:
    """Without words such as "the", unless it has no others, as the name "Will" has not."""
    found = [one for one in pieces(text) if not text.endswith(("'", "’"), 0, one.span[0])]
    return [one for one in found if one.word not in listed("function")] or found


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words in any order."""

    words: frozenset[str]
    """Base forms, unless `exact`."""
    together: bool = False
    """Nothing stands between them but words such as "the"."""
    exact: bool = False
    """A name, which has no other forms: "bills" is no mention of Bill."""

    def spans(self, found: Sequence[Piece]) -> list[Span]:
        keys = [piece.word if self.exact else piece.base for piece in found]
        if not self.words.issubset(keys):
            return []
        if self.together:
            return [one.span for run in runs(self.words, keys, found) for one in run]
        return [one.span for key, one in zip(keys, found, strict=True) if key in self.words]


def runs(
    wanted: Collection[Hashable], keys: Sequence[Hashable], found: Sequence[Piece]
) -> list[list[Piece]]:
    """The stretches that have all of `wanted` and nothing else of weight. Each piece has a key."""
    kept = [
        (key, piece)
        for key, piece in zip(keys, found, strict=True)
        if key in wanted or piece.word not in listed("function")
    ]
    groups = [list(run) for inside, run in groupby(kept, lambda one: one[0] in wanted) if inside]
    return [[piece for _, piece in run] for run in groups if len(dict(run)) == len(wanted)]


def spans_of(text: str, phrases: Iterable[Phrase]) -> list[Span]:
    found = pieces(text)
    return sorted({span for phrase in phrases for span in phrase.spans(found)})


def quotations(text: str, quoted: str) -> list[Span]:
    """Where the text has those very words in that order, in any case and punctuation."""
    found, wanted = pieces(text), [piece.word for piece in pieces(quoted)]
    words, size = [piece.word for piece in found], len(wanted)
    starts = [at for at in range(len(found)) if wanted and words[at : at + size] == wanted]
    return [(found[at].span[0], found[at + size - 1].span[1]) for at in starts]


def blank(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        parts += [text[done:start], GAP]
        done = max(done, end)
    return _GAPS.sub(GAP, "".join(parts) + text[done:]) if parts else text


def has_word_that(matters: Callable[[str], bool]) -> Callable[[str], bool]:
    """A test of texts that is quick enough for a whole store: it judges each word once."""
    is_wanted = functools.cache(lambda word: matters(fold(word)))
    harmless: set[str] = set()

    def passes(text: str) -> bool:
        runs = text.split()  # Far quicker than finding words, and most runs have been seen.
        if harmless.issuperset(runs):
            return False
        for run in set(runs) - harmless:
            if any(map(is_wanted, _WORD.findall(run.lower()))):
                return True
            harmless.add(run)
        return False

    return passes
