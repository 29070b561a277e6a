"""The messages that the reader learns from, each with the turn before it."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from training.corpora.everyday import everyday
from training.corpora.general import empathetic_dialogues
from training.corpora.records import read_text
from training.data import RUNS, data_path
from training.reader.wording import written_lines

PARSER = "en_core_web_sm"
NO_ANSWER = "-"

_STORIES = 9000
_MEMORA_TURNS = 5000


@dataclass(frozen=True)
class Turn:
    text: str
    before: str = ""
    summary: str = ""
    """What MSC's annotators took the turn to say about its speaker."""
    nearby: tuple["Turn", ...] = ()
    """Other turns of the same conversation."""


@dataclass(frozen=True)
class Asked:
    turn: Turn
    question: str
    answer: str


def summarised_turns() -> Iterator[Turn]:
    for session in range(1, 5):
        for split in ("valid", "test"):
            name = f"msc/msc_personasummary/session_{session}/{split}.txt.xz"
            for line in read_text(name).splitlines():
                dialog = json.loads(line)["dialog"]
                turns = _turns([each["text"] for each in dialog])
                for turn, each in zip(turns, dialog, strict=True):
                    if summary := _spaced(each.get("persona_text", "")):
                        yield replace(turn, summary=summary)


def story_turns() -> Iterator[Turn]:
    """People telling what happened to them, which MSC has little of."""
    chats = list(empathetic_dialogues())
    for chat in chats[:: len(chats) // _STORIES]:
        yield _turns(chat.turns)[0]
    for turns in everyday_chats():
        yield from (turn for turn in _turns(turns)[::2] if len(turn.text.split()) > 9)
    with lzma.open(data_path("more", "memora", "sessions.jsonl.xz"), "rt") as lines:
        sessions = [each for each in map(json.loads, lines) if each.get("share_memory")]
    # The rest are orders to an assistant, about documents and lists.
    sessions = [each for each in sessions if "Please" not in each["turns"][each["share_memory"][0]]]
    for session in sessions[:: len(sessions) // _MEMORA_TURNS]:
        yield _turns(session["turns"])[session["share_memory"][0]]


def everyday_chats() -> list[list[str]]:
    """Without the labels that some of the user's lines have."""
    return [[line.partition(" | ")[0] for line in chat.turns] for chat in everyday()]


def written_questions() -> Iterator[Asked]:
    """The model-written questions: those on MSC's turns, and those on written messages."""
    by_session: dict[int, list[tuple[int, int, str, str]]] = defaultdict(list)
    for file in sorted(Path(__file__).with_name("questions").glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            place, question, answer = line.split(" | ", 2)
            session, line_number, at = map(int, place.split("."))
            by_session[session].append((line_number, at, question, answer))
    for session, rows in by_session.items():
        lines = read_text(f"msc/msc_dialogue/session_{session}/test.txt.xz").splitlines()
        for line_number, at, question, answer in rows:
            texts = [each["text"] for each in json.loads(lines[line_number])["dialog"]]
            yield Asked(_turns(texts)[at], question, answer)
    for block in "\n".join(written_lines("messages.txt")).split("\n\n"):
        cells = [line.split(" || ") for line in block.splitlines()]
        parts = [said.rpartition(" >> ") for said, *_ in cells]
        turns = _together(Turn(text, before) for before, _, text in parts)
        for turn, (_, *asked) in zip(turns, cells, strict=True):
            yield from (Asked(turn, *each.split(" | ")) for each in asked)


def parsed(name: str, texts: Iterable[str]) -> dict[str, Doc]:
    """Parsing takes minutes, so the result is kept under runs/."""
    file = RUNS / "reader" / f"{name}.spacy"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        DocBin(docs=spacy.load(PARSER).pipe(sorted(set(texts), key=len))).to_disk(file)
    return {doc.text: doc for doc in DocBin().from_disk(file).get_docs(spacy.blank("en").vocab)}


def _turns(texts: Sequence[str]) -> list[Turn]:
    said = list(map(_spaced, texts))
    return _together(map(Turn, said, ["", *said]))


def _together(conversation: Iterable[Turn]) -> list[Turn]:
    turns = tuple(conversation)
    return [replace(turn, nearby=turns[:at] + turns[at + 1 :]) for at, turn in enumerate(turns)]


def _spaced(text: str) -> str:
    return " ".join(text.split())
