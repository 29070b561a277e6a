"""A labelled message, as the grammar and the real turns both yield it."""

import json
import lzma
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from desktop_chat.knowledge.english.vocabulary import ontology_file

_ROLES = ["none", "of", "named", "nickname", "partner", "bare", "about"]
WORD_HEADS = {
    "clause": ["inside", "start"],
    "kind": ["chat", "statement", "question", "forget"],
    "lasting": ["no", "yes"],
    "span": ["outside", "start", "inside"],
    "relation": [*_ROLES, *ontology_file("relations")],
    "mode": ["yes", "no", "past", "over"],
    "asked": ["no", "yes"],
}
MODES = {"-": "no", "<": "past", "!": "over"}
"""How a mode is marked on a relation, in the grammar and in labels/."""
_UNMEANT = ["joke", "pasted", "announces", "opens_game", "closes_game", "takes_back", "foreign"]
TEXT_HEADS = {"meaning": ["earnest", *_UNMEANT], "ends": ["no", "yes"]}
UNKNOWN, FIRST_OR_SECOND = -1, -2
"""In place of a label's number. The second says no more than "chat or statement"."""

Word = dict[str, str | int]
"""A label by head, with `subject` as a distance in words. A head that is missing is not known."""


@dataclass
class Span:
    start: int
    end: int
    relation: str = "none"
    mode: str = "yes"
    asked: bool = False
    subject: int = -1
    """The first word of the span that this one is about; -1 if that is left unsaid."""

    def write_on(self, words: Sequence[Word]) -> None:
        for at in range(self.start, self.end):
            words[at].update(
                span="start" if at == self.start else "inside",
                relation=self.relation,
                mode=self.mode,
                asked="yes" if self.asked else "no",
                subject=0 if self.subject < 0 else self.subject - at,
            )


@dataclass
class Example:
    text: str
    words: list[Word] = field(default_factory=list)
    """One for each match of `WORD`, or none if only the whole is labelled."""
    whole: dict[str, str] = field(default_factory=lambda: {"meaning": "earnest"})
    before: str = ""


def joined(parts: Sequence[Example], gap: str = " ") -> Example:
    text = gap.join(part.text for part in parts)
    return Example(text, [word for part in parts for word in part.words], before=parts[0].before)


def write_examples(examples: Iterable[Example], file: Path) -> None:
    """The first line names the labels. Each other has a message, and its labels as numbers."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with lzma.open(file, "wt", encoding="utf-8") as out:
        print(json.dumps({"text": TEXT_HEADS, "words": WORD_HEADS}), file=out)
        for one in examples:
            whole = [_number(one.whole.get(head), names) for head, names in TEXT_HEADS.items()]
            words = [
                [
                    *(_number(word.get(h), names) for h, names in WORD_HEADS.items()),
                    word.get("subject"),
                ]
                for word in one.words
            ]
            print(json.dumps([one.before, one.text, whole, words], separators=(",", ":")), file=out)


def _number(label: str | int | None, names: list[str]) -> int:
    if label is None:
        return UNKNOWN
    return FIRST_OR_SECOND if label == "no question" else names.index(str(label))
