"""Dialogue corpora without facts."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from training.corpora.records import Chat, read_tables, read_text

Run = list[dict[str, str]]

UNSEEN_CHITCHAT_SENDERS = 6
"""The most prolific senders are left out, so that learning a voice can be measured on them."""

_SEPARATOR = " +++$+++ "


def feelings() -> Iterator[tuple[str, Chat]]:
    """EmpatheticDialogues, each with the emotion that its first speaker was asked to recall."""
    for name, rows in read_tables("empathetic_dialogues/empatheticdialogues_unannotated.tar.xz"):
        emotion = name.rpartition("/")[2].removesuffix(".csv")
        for _, dialogue in groupby(rows, key=lambda row: row["Dialog_ID"]):
            turns = tuple(row["Text"] for row in dialogue if row["Type"] == "utterance")
            yield emotion, Chat(turns, ("confiding", "everyday"))


def empathetic_dialogues() -> Iterator[Chat]:
    return (chat for _, chat in feelings())


def commonsense_dialogues() -> Iterator[Chat]:
    for split in ("valid", "test"):
        for dialogue in json.loads(read_text(f"commonsense_dialogues/{split}.json.xz")).values():
            yield Chat(tuple(dialogue["turns"]), ("confiding", "everyday"))


def daily_dialog() -> Iterator[Chat]:
    for split in ("train", "validation", "test"):
        for line in read_text(f"dailydialog/{split}/dialogues_{split}.txt.xz").splitlines():
            yield Chat(tuple(line.split("__eou__")[:-1]), ("textbook", "textbook"))


def self_dialogue() -> Iterator[Chat]:
    for _, rows in read_tables("self_dialogue/corpus.tar.xz"):
        for row in rows:
            cells = (row.get(f"Answer.sentence{n}") for n in range(1, len(row) + 1))
            yield Chat(tuple(cell for cell in cells if cell and cell != "{}"), ("fan", "fan"))


def cornell_movie() -> Iterator[Chat]:
    rows = [
        line.split(_SEPARATOR) for line in read_text("cornell_movie/movie_lines.txt.xz").split("\n")
    ]
    lines = {row[0]: (row[1], re.sub(r"</?\w>", "", row[4])) for row in rows if len(row) == 5}
    conversations = [
        [lines[line] for line in re.findall(r"L\d+", conversation)]
        for conversation in read_text("cornell_movie/movie_conversations.txt.xz").splitlines()
    ]
    return _with_own_voices(conversations, "film", min_turns=250)


def chitchat_runs() -> list[list[Run]]:
    """Each conversation, as its runs of messages from one sender."""
    chats = json.loads(read_text("chitchat/dataset.json.xz")).values()
    return [[run for run in chat["messages"] if run] for chat in chats]


def unseen_senders(chats: list[list[Run]]) -> list[str]:
    counts = Counter(message["sender"] for chat in chats for run in chat for message in run)
    return [sender for sender, _ in counts.most_common(UNSEEN_CHITCHAT_SENDERS)]


def chitchat() -> Iterator[Chat]:
    chats = chitchat_runs()
    conversations = [
        [(run[0]["sender"], "\n".join(message["text"] for message in run)) for run in chat]
        for chat in chats
    ]
    unseen = set(unseen_senders(chats))
    seen = [turns for turns in conversations if unseen.isdisjoint(who for who, _ in turns)]
    return _with_own_voices(seen, "student", min_turns=200)


def _with_own_voices(
    conversations: Iterable[list[tuple[str, str]]], crowd: str, *, min_turns: int
) -> Iterator[Chat]:
    """Give a vector to each speaker who says enough to learn one. The rest share the crowd's."""
    pairs = [
        turns
        for turns in conversations
        if len(turns) > 1 and all(who == turns[i % 2][0] for i, (who, _) in enumerate(turns))
    ]
    counts = Counter(who for turns in pairs for who, _ in turns)
    voices = {
        who: f"{crowd}-{rank}" if count >= min_turns else crowd
        for rank, (who, count) in enumerate(counts.most_common(), 1)
    }
    for turns in pairs:
        yield Chat(tuple(text for _, text in turns), (voices[turns[0][0]], voices[turns[1][0]]))
