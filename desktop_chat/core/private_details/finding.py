"""Finding and masking passwords, codes, numbers, addresses and links.

A detail is known by its shape, by a cue in its message, or by the request that it answers. Every
pattern is bounded or anchored at the start of a word, so the time grows with the text's length.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from desktop_chat.core.private_details import looks, numbers, passwords, postal
from desktop_chat.core.private_details.links import find_links
from desktop_chat.core.private_details.requests import points_back, requested
from desktop_chat.core.private_details.words import Cue, Span, fillers, find_cues, pieces

MASK = "[private]"
REACH = 3
"""How many messages after a request may answer it."""

_SURE_KINDS = frozenset({"password", "phrase", "code", "address", "date", "number"})
_DIGIT = re.compile(r"\d")
_ODD_SIGN = re.compile(r"[\d#$%&*@_-]")
# One character for one, so that a span of the plain text is a span of the original.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0x130: 0x49}


class _Topic(NamedTuple):
    """The kinds of detail that the message at `place` asked for or spoke of."""

    kinds: frozenset[str]
    place: int
    until: int
    is_asked: bool = False


_NO_TOPIC = _Topic(frozenset(), 0, -1)


def mask(text: str, before: Sequence[str] = ()) -> str:
    """The text with each private detail replaced by MASK. `before` are the messages up to it."""
    return mask_chat([*before[-REACH:], text])[-1]


def has_private_details(text: str, before: Sequence[str] = ()) -> bool:
    """Whether the text holds a private detail, or the mask that stands for one."""
    return MASK in mask(text, before)


def mask_chat(texts: Sequence[str]) -> list[str]:
    """A conversation's messages, each masked in the light of its neighbours."""
    found = zip(texts, find_details(texts), strict=True)
    return [_masked(text, spans) if spans else text for text, spans in found]


def asks_for_secret(text: str) -> bool:
    """Whether it asks for a password, a code, a number or an address."""
    lower = text.translate(_PLAIN).lower()
    return not _SURE_KINDS.isdisjoint(requested(lower, find_cues(lower, pieces(lower))))


def find_details(texts: Iterable[str]) -> list[list[Span]]:
    """Where each message of a conversation holds private details, in order and apart."""
    found: list[list[Span]] = []
    topic, previous = _NO_TOPIC, ""
    for place, text in enumerate(texts):
        text = text if text.isascii() else text.translate(_PLAIN)
        lower = text.lower()
        words = pieces(lower)
        cues = find_cues(lower, words)
        topic = topic if place <= topic.until else _NO_TOPIC
        kinds = topic.kinds.union(cue.kind for cue in cues) if cues else topic.kinds
        spans = _in_message(text, lower, words, cues, kinds)
        is_next = topic.is_asked and place == topic.place + 1
        if is_next and "address" in topic.kinds and MASK not in text:
            spans += postal.find_told_address(text, [], is_answer=True)
        # A number alone may be just the end of a password that was asked for.
        is_part = is_next and "password" in kinds and all(text[a:b].isdigit() for a, b in spans)
        if kinds and (not spans or is_part) and MASK not in text:
            if _SURE_KINDS.isdisjoint(cue.kind for cue in cues):
                spans += passwords.find_answer(text, topic.kinds, is_next=is_next)
            elif "password" in kinds and points_back(lower) and 0 < len(previous.split()) < 7:
                found[-1] = found[-1] or [(0, len(previous))] * (MASK not in previous)
        if kinds:
            topic = _next_topic(topic, place, lower, cues, is_told=bool(spans) or MASK in text)
        found.append(_merged(spans) if spans else spans)
        previous = text
    return found


def _next_topic(topic: _Topic, place: int, lower: str, cues: list[Cue], *, is_told: bool) -> _Topic:
    named = frozenset(cue.kind for cue in cues)
    if is_told:
        # Details come in runs: a card's number, then its expiry, then its code.
        return _Topic((topic.kinds | named) & {"code"}, place, place + 1)
    if asked := requested(lower, cues):
        return _Topic(asked, place, place + (REACH if asked & _SURE_KINDS else 1), is_asked=True)
    if named & _SURE_KINDS and not topic.is_asked:
        return _Topic(named & _SURE_KINDS, place, place + 1)
    return topic


def _in_message(
    text: str, lower: str, words: set[str], cues: list[Cue], kinds: frozenset[str]
) -> list[Span]:
    spans = find_links(lower)
    if spans or MASK in text:
        # Blanked, a link or a mask cannot pass for a password or a number.
        hidden = [match.span() for match in re.finditer(re.escape(MASK), text)]
        text = _blanked(text, spans + hidden)
    if kinds or _ODD_SIGN.search(text):
        spans += looks.find_by_look(text, kinds)
        if _DIGIT.search(text):
            spans += numbers.find_numbers(text, kinds)
            spans += postal.find_addresses(text, kinds)
    if cues:
        spans += passwords.find_announced(text, cues)
        spans += postal.find_told_address(text, cues, is_answer=False)
    if not words.isdisjoint(numbers.NUMERALS):
        spans += numbers.find_spelled_numbers(lower, kinds)
    if not words.isdisjoint(looks.TYPING):
        spans += looks.find_typed(text)
    if len(words) >= looks.SEED_WORDS - 1 and len(words - fillers()) > 8:
        spans += looks.find_seed_words(lower)
    return spans


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _blanked(text: str, spans: Sequence[Span]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _masked(text: str, spans: Sequence[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return MASK.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
