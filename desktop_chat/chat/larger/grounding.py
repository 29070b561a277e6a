"""Holding a draft to what the model was given. A small model fills any gap by invention."""

import re
from collections.abc import Sequence

from desktop_chat.core.records import Persona
from desktop_chat.core.text import sentences
from desktop_chat.knowledge.english import content_words, has_word, words
from desktop_chat.models.encoders import shared_encoder

_PARTICULAR = re.compile(r"(?<=[\w,;] )[A-Z][a-z]+|\d+")


def closeness(subject: str, texts: Sequence[str]) -> list[float]:
    """The cosine of each text's meaning with the subject's."""
    query, *vectors = shared_encoder().encode([subject, *texts])
    return [float(vector @ query) for vector in vectors]


def invents_biography(persona: Persona, draft: str, given: str) -> bool:
    """Whether it has a name or a number that is nowhere in the given text.

    A starter may bring them in where it is not speaking of itself, and a character anywhere.
    """
    if persona.kind == "custom":
        return False
    if persona.kind == "starter":
        draft = "\n".join(each for each in sentences(draft) if has_word(each, "first_person"))
    known = set(re.findall(r"[^\W\d]+|\d+", given.lower()))
    return not known.issuperset(word.lower() for word in _PARTICULAR.findall(draft))


def answer_words(answer: str, question: str, evidence: str) -> set[str]:
    """What memory's answer takes from the evidence, beyond the words of the question."""
    return (_meaning(answer) & _meaning(evidence)) - _meaning(question)


def keeps_answer(draft: str, answer: str, question: str, evidence: str) -> bool:
    """Whether it says what memory's answer does, of the same person, and adds nothing."""
    needed = answer_words(answer, question, evidence) | set(re.findall(r"\d+", answer))
    quoted = set(words(answer)) & set(words(evidence))
    dropped = quoted - set(words(draft))
    return (
        "?" not in draft
        and all(has_word(word, "first_person", "second_person") for word in dropped)
        and needed <= _meaning(draft) <= _meaning(f"{answer} {question}")
        and all(
            has_word(draft, kind) == has_word(answer, kind)
            for kind in ("negation", "second_person")
        )
        and (has_word(answer, "first_person") or not has_word(draft, "first_person"))
    )


def _meaning(text: str) -> set[str]:
    return set(content_words(text))
