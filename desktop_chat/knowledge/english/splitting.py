"""Splitting text into words, and reducing phrases to what they mean."""

import functools
import re
import unicodedata

from desktop_chat.core.text import SENTENCE_END
from desktop_chat.knowledge.english.vocabulary import lexicon, ontology_file

WORD = re.compile(
    r"\w+n['’]t\b|(?<=\w)['’](?:s|m|re|ve|ll|d)\b"
    r"|\w+(?:(?:[-./:@+]|,(?=\d{3}\b)|['’](?!(?:s|m|re|ve|ll|d)\b))\w+)*|\S",
    re.IGNORECASE,
)


@functools.cache
def listed(name: str) -> frozenset[str]:
    """A closed class of words from words.json."""
    return frozenset(ontology_file("words")[name].split())


def fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'")


def words(text: str) -> list[str]:
    """In lower case, without punctuation."""
    return list(_words(text))


@functools.lru_cache(4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in WORD.findall(fold(text)) if word[-1].isalnum())


def first_word(text: str) -> str:
    return next(iter(words(text)), "")


def is_pronoun(text: str) -> bool:
    """Of the third person."""
    classes = ("female", "male", "plural", "neuter", "relative_pronoun")
    return any(fold(text) in listed(name) for name in classes)


def has_word(text: str, *classes: str) -> bool:
    found = words(text)
    return any(not listed(name).isdisjoint(found) for name in classes)


def sentences(text: str) -> list[str]:
    """A quotation stays in one piece, so that its second sentence is not taken as meant."""
    found: list[str] = []
    quoting = False
    for piece in filter(None, SENTENCE_END.split(text.strip())):
        if quoting:
            found[-1] += " " + piece
        else:
            found.append(piece)
        quoting ^= sum(map(piece.count, '"“”')) % 2 == 1
    return found


def sentence_ranges(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends."""
    gaps = [at for gap in SENTENCE_END.finditer(text) for at in gap.span()]
    edges = [0, *gaps, len(text)]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]


def content_words(text: str) -> list[str]:
    """The base forms of the words that carry meaning."""
    return [lexicon().base(word) for word in words(text) if word not in listed("function")]


@functools.lru_cache(4096)
def gist(value: str) -> str:
    """Equal for two wordings of one value: "the Beatles" and "beatles"."""
    return " ".join(content_words(value) or words(value))


@functools.lru_cache(20_000)
def noun_phrase(phrase: str) -> str:
    """The phrase as a node's noun: "my two older Sisters" is "older sister"."""
    skipped = listed("function") | listed("number")
    kept = [word for word in words(phrase) if word not in skipped]
    if len(kept) > 1 and kept[0].isdigit():
        kept = kept[1:]
    kept = kept or words(phrase)
    whole = lexicon().singular(" ".join(words(phrase)[-2:]))
    if len(kept) <= 2 and lexicon().is_noun(whole) and len(words(phrase)) == 2 == len(kept):
        return whole
    if len(kept) > 1 and kept[0] in ("new", "current") and not lexicon().is_noun(" ".join(kept)):
        kept = kept[1:]
    return " ".join(lexicon().singular(word).replace("/", "-") for word in kept)


@functools.lru_cache(20_000)
def head_noun(phrase: str) -> str:
    """What the phrase is a kind of: "a small guinea pig from the shop" is a "guinea pig"."""
    found = words(phrase)
    ends = [i for i, word in enumerate(found) if i and word in listed("preposition")]
    ends += [
        i
        for i, word in enumerate(found)
        if i and word == "of" and found[i - 1] not in listed("amount")
    ]
    parts = noun_phrase(" ".join(found[: min(ends, default=len(found))])).split()
    pair = " ".join(parts[-2:])
    return pair if lexicon().is_noun(pair) or not parts else parts[-1]


def is_a(phrase: str, kind: str) -> bool:
    head = head_noun(phrase)
    return lexicon().is_a(head, kind) or (" " in head and head.split()[-1] == kind)


def is_plural(phrase: str) -> bool:
    last = "".join(words(phrase)[-1:])
    if last.endswith("children") or last in ("people", "mice", "geese", "men", "women"):
        return True
    return (
        last.endswith("s")
        and not last.endswith("ss")
        and len(last) > 3
        and lexicon().singular(last) != last
    )


def number_in(phrase: str) -> int | None:
    """The first whole number, in digits or in words below a hundred."""
    names = ontology_file("words")["number"].split()
    total = None
    for word in re.findall(r"\d{1,9}|[a-z]+", phrase.lower()):
        if word.isdecimal() and total is None:
            return int(word)
        if word in names:
            place = names.index(word)
            total = (total or 0) + (place if place <= 20 else (place - 18) * 10)
        elif total is not None:
            break
    return total


def is_time(phrase: str) -> bool:
    clock = r"\b(\d{1,2}([:.]\d\d|\s?[ap]m|st|nd|rd|th)|(19|20)\d\d|\d{1,2}/\d{1,2}|at \d{1,2})\b"
    named = any(lexicon().singular(w) in listed("time") - {"am", "may"} for w in words(phrase))
    return named or bool(re.search(clock + r"|\b(in|of|\d) may\b|\bmay \d", phrase.lower()))


def looks_like_name(phrase: str) -> bool:
    """It has a word that is capitalised or in no dictionary."""
    return any(
        word[0].isalpha()
        and fold(word) not in listed("function")
        and (word[0].isupper() or not lexicon().is_ordinary(fold(word)))
        for word in WORD.findall(phrase)
    )
