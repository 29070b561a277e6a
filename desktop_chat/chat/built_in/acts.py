"""What a reply does: asks how it went, sympathises, recites a fact, says goodbye, and so on."""

import functools
import re
from dataclasses import dataclass

from desktop_chat.chat.built_in.scripts import pattern, script
from desktop_chat.chat.taught import plain_words, word_set
from desktop_chat.core.records import Source
from desktop_chat.core.text import sentences

_QUOTATION = re.compile(r"“[^”]*”|«[^»]*»")
_LAST_CHARACTERS = 600


@dataclass(frozen=True, slots=True)
class Act:
    """An entry of suggestions.toml: a wording, its conditions, and what the user might say."""

    when: str
    say: list[str]
    source: Source | None = None
    mood: str | None = None
    told: str | None = None
    unless_told: str | None = None

    def applies(self, reply: str, message: str, source: Source | None) -> bool:
        return (
            self.source in (None, source)
            and (self.mood is None or _has(self.mood, reply))
            and (self.told is None or _has(self.told, message))
            and (self.unless_told is None or not _has(self.unless_told, message))
        )


def closing_question(reply: str) -> str | None:
    """The question that the reply leaves open, if one of its last two sentences asks any."""
    for sentence in _last_sentences(reply)[:2]:
        if "?" in sentence or _has("unmarked_question", " ".join(_question_words(sentence))):
            # In "Oh no, are you okay?" the question begins at the last clause that opens like one.
            clauses = re.split(r"(?<=[,:;])", sentence)
            starts = [place for place, clause in enumerate(clauses) if _opens_question(clause)]
            return "".join(clauses[max(starts, default=0) :])
    return None


def question_act(question: str, reply: str = "", source: Source | None = None) -> Act | None:
    words = " ".join(_question_words(question))
    matching = (act for wording, act in _acts("questions") if wording.match(words))
    return next((act for act in matching if act.applies(reply, "", source)), None)


def statement_act(reply: str, message: str, source: Source | None) -> Act | None:
    """The act of the last sentence that has one."""
    for sentence in map(plain, _last_sentences(reply)):
        for wording, act in _acts("statements"):
            if wording.search(sentence) and act.applies(reply, message, source):
                return act
    return None


def plain(text: str) -> str:
    return " ".join(_words(text))


def _words(text: str) -> list[str]:
    return [word for word in plain_words(text[-_LAST_CHARACTERS:]) if word[0].isalnum()]


def _has(name: str, text: str) -> bool:
    return pattern("suggestions", name).search(plain(text)) is not None


def _last_sentences(reply: str) -> list[str]:
    """The last comes first. Quoted words are not the persona's own, and "Me?" asks nothing."""
    found = sentences(_QUOTATION.sub("", reply[-_LAST_CHARACTERS:]))
    return [sentence for sentence in reversed(found) if plain(sentence) not in ("", "me")]


def _question_words(question: str) -> list[str]:
    words = _words(question)
    while len(words) > 1 and words[0] in word_set("fillers"):
        del words[0]
    return words


def _opens_question(clause: str) -> bool:
    words = _question_words(clause)
    openers = word_set("question_words") | word_set("auxiliaries")
    return words == ["you"] or (len(words) > 1 and words[0] in openers)


@functools.cache
def _acts(kind: str) -> list[tuple[re.Pattern[str], Act]]:
    acts = [Act(**entry) for entry in script("suggestions")[kind]]
    return [(re.compile(rf"\b(?:{act.when})\b"), act) for act in acts]
