"""Corpora in which speakers have facts. Their validation files overlap ConvAI2's: unread here."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from training.corpora.records import Chat, read_text

SILENCE = "__SILENCE__"


@dataclass
class Episode:
    """A dialogue in ParlAI's format. The partner speaks first."""

    partner_facts: list[str] = field(default_factory=list)
    own_facts: list[str] = field(default_factory=list)
    turns: list[str] = field(default_factory=list)
    candidates: list[list[str]] = field(default_factory=list)


def read_episodes(name: str) -> list[Episode]:
    episodes: list[Episode] = []
    for line in read_text(name).splitlines():
        number, _, text = line.partition(" ")
        if number == "1":
            episodes.append(Episode())
        episode = episodes[-1]
        if text.startswith("your persona: "):
            episode.own_facts.append(text.partition(": ")[2])
        elif text.startswith("partner's persona: "):
            episode.partner_facts.append(text.partition(": ")[2])
        else:
            cells = text.split("\t")
            episode.turns += cells[:2]
            episode.candidates += [cell.split("|") for cell in cells[3:]]
    return episodes


def persona_chat() -> Iterator[Chat]:
    for split in ("train", "test"):
        for episode in read_episodes(f"personachat/{split}_both_original_no_cands.txt.xz"):
            turns, facts = episode.turns, (tuple(episode.partner_facts), tuple(episode.own_facts))
            if turns[0] == SILENCE:
                turns, facts = turns[1:], (facts[1], facts[0])
            yield Chat(tuple(turns), ("persona-chat", "persona-chat"), facts)


def multi_session_chat() -> Iterator[Chat]:
    for line in read_text("msc/msc_personasummary/session_1/test.txt.xz").splitlines():
        session = json.loads(line)
        yield _session(session["dialog"], session.get("init_personachat", {}).get("init_personas"))
    for number in range(2, 6):
        for line in read_text(f"msc/msc_dialogue/session_{number}/test.txt.xz").splitlines():
            session = json.loads(line)
            yield _session(session["dialog"], session["personas"], voice="catching-up")


def _session(
    dialog: list[dict[str, str]], personas: list[list[str]] | None, voice: str = "persona-chat"
) -> Chat:
    first, second = personas or ([], [])
    facts = (tuple(first[-5:]), tuple(second[-5:]))
    return Chat(tuple(turn["text"] for turn in dialog), (voice, voice), facts)


def synthetic_persona_chat() -> Iterator[Chat]:
    text = read_text("synthetic_persona_chat/Synthetic-Persona-Chat_test.csv.xz")
    for row in csv.DictReader(io.StringIO(text, newline="")):
        lines = re.findall(r"^User ([12]): (.+)", row["Best Generated Conversation"], re.MULTILINE)
        if all(int(user) == index % 2 + 1 for index, (user, _) in enumerate(lines)):
            first, second = (tuple(row[f"user {n} personas"].splitlines()) for n in (1, 2))
            yield Chat(tuple(line for _, line in lines), ("synthetic",) * 2, (first, second))
