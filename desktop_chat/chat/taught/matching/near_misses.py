"""Messages that look like a prompt to the encoder but say something else."""

import functools
from collections.abc import Sequence

from desktop_chat.chat.taught.matching.words import word_lists, word_set
from desktop_chat.models import listener
from desktop_chat.models.encoders import Vectors, shared_encoder, tuned

Words = Sequence[str]


def contradicts(message: Words, wordings: Sequence[Words]) -> bool:
    """Whether it differs from every wording in negation, a number or a word such as "open"."""
    return all(_differs(message, wording) for wording in wordings)


def negates(message: Words, wording: Words) -> bool:
    """Whether the two are the same but for a "not"."""
    changed = set(message) ^ set(wording)
    negations = word_set("negations")
    return bool(changed & negations) and changed <= negations | {"do", "does", "did"}


def share_dropped(message: Words, wordings: Sequence[Words]) -> float:
    """The share of key words that it lacks, of the wording where that is least."""
    return min(len(new_words(one, message)) / max(1, len(new_words(one, ()))) for one in wordings)


def swap_distance(message: Words, wordings: Sequence[Words]) -> float:
    """How far the key words that it brings are from those it drops ("dress code", "door code")."""
    added = new_words(message, [word for wording in wordings for word in wording])
    dropped = min((new_words(wording, message) for wording in wordings), key=len)
    if not (added and dropped):
        return 0.0
    one, other = shared_encoder().encode([" ".join(added), " ".join(dropped)])
    return 1 - float(one @ other)


def same_call(message: Words, wording: Words) -> float:
    """How alike the replies are that the two call for, by the listener: a cosine."""
    return float(_call(" ".join(message)) @ _call(" ".join(wording)))


def only_mentions(message: Words, wordings: Sequence[Words]) -> float:
    """For a message that tells ("I made pancakes"), the share of the wordings that ask."""
    if message[0] not in word_set("statement_openers") or _asks(message):
        return 0.0
    return sum(map(_asks, wordings)) / len(wordings)


def shifts_question(message: Words, wording: Words) -> bool:
    """Whether it asks for another kind of thing: "how do you work", "where do you work"."""
    question_words = word_set("question_words")
    return bool(question_words.intersection(message) - set(wording))


def new_words(words: Words, known: Words) -> list[str]:
    """The words that carry meaning and share no stem with a known word."""
    stems = set(map(_stem, known))
    skipped = word_set("function_words")
    return [word for word in words if word not in skipped and _stem(word) not in stems]


@functools.lru_cache(maxsize=8192)
def _call(text: str) -> Vectors:
    (logits,) = tuned("listener").classify([listener.conversation_pair([text])])
    return listener.unit(logits[listener.VECTOR])


def _asks(words: Words) -> bool:
    opens = not word_set("auxiliaries").isdisjoint(words[:1])
    return opens or not word_set("asking_words").isdisjoint(words)


def _stem(word: str) -> str:
    for ending in ("'s", "ing", "ed", "s", "e", "y"):
        if len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
    return word


def _differs(message: Words, wording: Words) -> bool:
    negations = word_set("negations")
    if negations.isdisjoint(message) != negations.isdisjoint(wording):
        return True
    said, taught = _alternatives(message), _alternatives(wording)
    return any(
        said[kind] - taught[kind] and taught[kind] - said[kind] for kind in said.keys() & taught
    )


def _alternatives(words: Words) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for word in words:
        listed = _contrasts().get(word.removesuffix("'s"), [])
        for kind, choice in [("number", word)] if any(map(str.isdigit, word)) else listed:
            found.setdefault(kind, set()).add(choice)
    return found


@functools.cache
def _contrasts() -> dict[str, list[tuple[str, str]]]:
    """By word: each list that holds it, and which alternative it is there."""
    index: dict[str, list[tuple[str, str]]] = {}
    for kind in word_lists()["contrasts"]:
        for choice in kind.split():
            for word in choice.split("/"):
                index.setdefault(word, []).append((kind, choice))
    return index
