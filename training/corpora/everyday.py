"""The project's own, model-written conversations with the starter personas."""

import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from desktop_chat.chat.built_in.starters import MANNERS, style_of
from desktop_chat.chat.writing.lives import backstory
from desktop_chat.chat.writing.written import VOICES, in_voice, stems
from desktop_chat.core import paths
from training.corpora.records import Chat

FOLDER = Path(__file__).parents[1] / "everyday"
MORE, TALES, UPTAKE = FOLDER / "more", FOLDER / "tales", FOLDER / "uptake"
USER_VOICE = "user"
OWN_VOICES = (USER_VOICE, "tales", *MANNERS.values())
"""Those that no corpus and no starter has."""
_HAND_MADE_SHARE = 0.35
_VOICE_SHARES = (6, 1, 1)
"""Of the plain conversations, for each of VOICES."""


@dataclass(frozen=True)
class Written:
    """A conversation, the user first."""

    voice: str
    turns: tuple[str, ...]
    kinds: tuple[tuple[str, ...], ...]
    """For each turn, the kinds of reply that would fit after it, where those are labelled."""
    is_life: bool
    """The replies tell of the starter's own life, as its backstory has it."""
    is_follow_up: bool
    """Only its last reply is of use: an answer that would suit the same question on any subject."""


def messages(name: str) -> list[str]:
    """A list of messages to time or try replies with: `tuning`, `test` or `long_chat`."""
    return (FOLDER.parent / "replies" / "messages" / f"{name}.txt").read_text("utf-8").splitlines()


def starter_facts() -> dict[str, list[str]]:
    """Each starter's facts, by the name of its voice."""
    files = sorted(paths.resource("starters").glob("[0-9]*.json"))
    starters = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    return {starter["voice"]: starter["facts"] for starter in starters}


def blocks(file: Path) -> list[list[str]]:
    """The lines of each conversation in a file."""
    return [block.strip().splitlines() for block in file.read_text("utf-8").strip().split("\n\n")]


def written(folder: Path = FOLDER) -> Iterator[Written]:
    return (one for file in sorted(folder.glob("*.txt")) for one in written_in(file))


def written_in(file: Path) -> Iterator[Written]:
    for lines in blocks(file):
        parts = [line.partition(" | ") for line in lines]
        turns = tuple(text.strip() for text, _, _ in parts)
        kinds = tuple(tuple(labels.split()) for _, _, labels in parts)
        voice, sort, *_ = file.stem.split("-")
        yield Written(voice, turns, kinds, sort == "life", sort == "follow")


def everyday() -> Iterator[Chat]:
    return _as_chats((*written(), *(one for one in written(MORE) if not one.is_follow_up)))


def uptake() -> Iterator[Chat]:
    """Plain replies that copy the user's words. Only the generator learns from them."""
    return _as_chats(map(_shared_out, written(UPTAKE)))


def _shared_out(one: Written) -> Written:
    """Some go to the other starters, in their punctuation."""
    if one.voice != VOICES[0]:
        return one
    (voice,) = random.Random(one.turns[0]).choices(VOICES, _VOICE_SHARES)
    turns = (in_voice(turn, voice) if at % 2 else turn for at, turn in enumerate(one.turns))
    return replace(one, voice=voice, turns=tuple(turns))


def _as_chats(conversations: Iterable[Written]) -> Iterator[Chat]:
    """Each comes with a few facts, as in the app, where most do not matter.

    Some that tell of no life go to the hand-made personas' voice of the same manner.
    """
    rng, facts = random.Random(0), starter_facts()
    manners = {style_of(voice): voice for voice in MANNERS.values()}
    for one in conversations:
        voice, known = one.voice, rng.sample(facts[one.voice], rng.randint(0, 3))
        if one.is_life:
            known = [_source_of(reply, backstory(voice)) for reply in one.turns[1::2]]
            rng.shuffle(known)
        elif rng.random() < _HAND_MADE_SHARE:
            voice = manners[voice]
        yield Chat(one.turns, (USER_VOICE, voice), ((), tuple(dict.fromkeys(known))))


def _source_of(reply: str, story: list[str]) -> str:
    said = stems(reply)
    return max(story, key=lambda line: len(stems(line) & said) / len(stems(line)) ** 0.5)


def tales() -> Iterator[Chat]:
    """Odder and wittier than the rest. Their anecdotes fit no backstory, so no starter has them."""
    return (Chat(one.turns, (USER_VOICE, "tales")) for one in written(TALES))
