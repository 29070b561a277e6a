"""Reading the user's short answers: which of the listed things to erase, and "that's wrong"."""

import functools
from collections.abc import Sequence
from typing import Any

from desktop_chat.knowledge.english import (
    content_words,
    first_word,
    has_word,
    listed,
    number_in,
    ontology_file,
    words,
)
from desktop_chat.knowledge.erasure.wording import MOST_SHOWN, script

_LONGEST_ANSWER = 12
_LONGEST_DISPUTE = 8
_SAME_MEANING_COSINE = 0.75
_FILLERS = {"one", "number", "everything", "go", "ahead", "thanks", "thank", "rest"}


def chosen(options: Sequence[str], text: str, *, yes_is_all: bool) -> list[int] | None:
    """The places of the options picked; none for a refusal, and None if the text is no answer.

    They are picked by "all", "yes", numbers, "the second", or words that only one option has.
    """
    found = words(text)
    if len(found) > _LONGEST_ANSWER or "?" in text or first_word(text) in listed("asking"):
        return None  # "What's my address?" names an option, but chooses nothing.
    wanted = set(content_words(text)) - listed("forgetting") - _FILLERS - listed("yes")
    if has_word(text, "no", "negation") or first_word(text) in ("keep", "leave"):
        # "I'm not feeling well" is news, which must go on to be answered.
        return None if wanted - listed("no") - {"leave", "mind", "alone"} else []
    agrees = has_word(text, "yes", "erasing") and (yes_is_all or len(options) == 1)
    ordinals = ontology_file("words")["ordinal"].split()
    places = [ordinals.index(word) + 1 for word in found if word in ordinals]
    if "last" in found:
        places.append(min(len(options), MOST_SHOWN))
    if not places and all(map(number_in, wanted)) and not {"that", "this"} & set(found):
        places = [number for word in wanted or found if (number := number_in(word))]
    if not wanted and not places and (agrees or has_word(text, "every")):
        return list(range(len(options)))
    if has_word(text, "every") or "except" in found or "but" in found:
        return None  # "All but the second" must not erase the second.
    if places and all(word in (*ordinals, "last") or number_in(word) for word in wanted):
        numbered = sorted({place - 1 for place in places if 0 < place <= len(options)})
        if numbered:
            return numbered
    named = [at for at, one in enumerate(options[:MOST_SHOWN]) if wanted <= set(content_words(one))]
    may_name = agrees or "just" in found or "only" in found or not (yes_is_all or len(options) == 1)
    return named if wanted and may_name and len(named) == 1 else None


def disputes(text: str) -> bool:
    """Whether it says only that the last reply was wrong, as a correction does not."""
    if len(words(text)) > _LONGEST_DISPUTE or "?" in text:
        return False
    wrong, vocabulary, vectors = _examples()
    if not set(content_words(text)) <= vocabulary:
        return False
    cosines = vectors @ _encoder().encode([_plain(text)])[0]
    return bool(cosines.argmax() < wrong and cosines.max() >= _SAME_MEANING_COSINE)


@functools.cache
def _examples() -> tuple[int, set[str], Any]:
    """How many dispute, the words that they use, and the vectors of those and then the others."""
    wrong, other = script()["disputing"]["wrong"], script()["disputing"]["other"]
    vocabulary = set(content_words(" ".join(wrong))) | listed("no") | {"that"}
    return len(wrong), vocabulary, _encoder().encode_many(list(map(_plain, [*wrong, *other])))


def _plain(text: str) -> str:
    """In so few words, a full stop moves the vector as much as a word does."""
    return " ".join(words(text)).replace(" '", "'")


def _encoder() -> Any:
    from desktop_chat.models.encoders import shared_encoder  # Commands load no model.

    return shared_encoder()
