"""The words that the story grammar knows, and how a sentence is cut into words."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

from desktop_chat.core.paths import resource

Words = tuple[str, ...]

_WORD = re.compile(r"[^\s.,;:!?…\"“”«»()\[\]*]+|,")
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|St|Mt)\.")
_SENTENCE = re.compile(r"[^.!?;…\n]+[.!?;…]*[\"”')]*")
_NOT = re.compile(r"\b(is|are|was|were|do|does|did|has|have|had)n'?t\b", re.IGNORECASE)
_IS = re.compile(r"\b(where|what|who|he|she|it|there)'s\b|\b(where|what|who)s\b", re.IGNORECASE)
_NAME_IS = re.compile(r"'s(?= (?:in|at|on|not|no)\b)")


@dataclass(frozen=True, slots=True)
class Lexicon:
    kinds: dict[str, frozenset[Words]]
    """The phrases of each kind, such as every form of every verb of going."""
    verb_kinds: frozenset[str]
    asides: dict[Words, str]
    """Phrases that may stand anywhere in a clause, each with its time of day or "filler"."""
    lists: dict[str, frozenset[str]]


def read_resource(name: str) -> dict[str, Any]:
    return tomllib.loads(resource("story_model", name).read_text("utf-8"))


@cache
def lexicon() -> Lexicon:
    data = read_resource("words.toml")
    verbs = {
        kind: frozenset((form,) for verb in text.split() for form in _forms(verb))
        for kind, text in data["verbs"].items()
    }
    lists = {name: frozenset(text.split()) for name, text in data["lists"].items()}
    lists["reserved"] = lists["stops"] | lists["tails"] | lists["determiners"]
    return Lexicon(
        kinds=verbs | {kind: _phrases(text) for kind, text in data["phrases"].items()},
        verb_kinds=frozenset(verbs),
        asides={phrase: kind for kind, text in data["asides"].items() for phrase in _phrases(text)},
        lists=lists,
    )


def split_sentences(text: str) -> list[str]:
    found = (match.strip() for match in _SENTENCE.findall(_TITLE.sub(r"\1", text)))
    return [sentence for sentence in found if any(map(str.isalnum, sentence))]


def split_words(sentence: str) -> Words:
    """Words and commas, with contractions spelled out."""
    text = unicodedata.normalize("NFKC", sentence).replace("’", "'")
    text = _NAME_IS.sub(" is", _IS.sub(r"\1\2 is", _NOT.sub(r"\1 not", text)))
    words = (word.strip("'-_") for word in _WORD.findall(text))
    return tuple(word for word in words if word == "," or any(map(str.isalnum, word)))


def _phrases(text: str) -> frozenset[Words]:
    return frozenset(tuple(phrase.split()) for phrase in text.split(","))


def _forms(verb: str) -> set[str]:
    """A verb's forms, with some misspellings that do no harm: "hoped" beside "hopped"."""
    base, *irregular = verb.split("/")
    stems = {base.removesuffix("e"), base + base[-1]}
    if base.endswith("y"):
        stems.add(base[:-1] + "i")
    endings = {stem + ending for stem in stems for ending in ("ed", "ing", "es")}
    return {base, base + "s", base + "ing", *irregular, *endings}
