"""The trained memory network: loading it, and turning its output into answers."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from desktop_chat.core.paths import resource
from desktop_chat.models.story.clauses import UNREAD
from desktop_chat.models.story.network import MEMORY_SLOTS, Batch, MemoryNetwork, Output
from desktop_chat.models.story.slots import Query, Story

BLANK = "nothing found"
POINT, LIST, UNKNOWN = "<point>", "<list>", "unknown"
_COUNTING = ("what is 1 carrying", "how many is 1 carrying")
_ANYONE = ("who is in 2", "what is in 2")
_BATCH_SIZE = 64


@dataclass(frozen=True, slots=True)
class StoryConfig:
    patterns: list[str]
    answers: list[str]
    width: int
    hops: int


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    """As short as bAbI's: "garden", "yes", "milk,apple", "n,e" or `UNKNOWN`."""
    probability: float
    numbers: tuple[int, ...] = ()
    """The story's numbers for what the text names."""
    evidence: tuple[str, ...] = ()
    attention: tuple[tuple[float, ...], ...] = ()
    """Each hop's weight on each sentence. What is missing from 1 went to finding nothing."""

    @property
    def is_known(self) -> bool:
        return self.text != UNKNOWN


class StoryModel:
    def __init__(self, config: StoryConfig) -> None:
        self.config = config
        self.network = MemoryNetwork(
            config.patterns, len(config.answers), width=config.width, hops=config.hops
        )
        self._pattern_ids = {pattern: index for index, pattern in enumerate(config.patterns)}

    @classmethod
    def load(cls, folder: Path) -> "StoryModel":
        model = cls(StoryConfig(**json.loads((folder / "config.json").read_text("utf-8"))))
        model.network.load_state_dict(load_file(folder / "weights.safetensors"))
        return model

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(
            json.dumps(asdict(self.config), indent=1) + "\n", "utf-8"
        )
        save_file(self.network.state_dict(), folder / "weights.safetensors")

    def rows(self, story: Story) -> np.ndarray:
        """(memory, 1 + MEMORY_SLOTS): each memory's pattern and slots, after the blank one."""
        ids = self._pattern_ids
        rows = [(ids[BLANK], *[0] * MEMORY_SLOTS)]
        rows += [(ids.get(memory.pattern, ids[UNREAD]), *memory.slots) for memory in story.memories]
        return np.array(rows, dtype=np.int32)

    def batch(self, stories: Sequence[np.ndarray], queries: Sequence[Query]) -> Batch:
        padded = np.zeros((len(stories), max(map(len, stories)), 1 + MEMORY_SLOTS), dtype=np.int64)
        padded[:, :, 0] = -1
        for row, story in zip(padded, stories, strict=True):
            row[: len(story)] = story
        memories = torch.from_numpy(padded)
        return Batch(
            memories[:, :, 0],
            memories[:, :, 1:].contiguous(),
            torch.tensor([self._pattern_ids[query.pattern] for query in queries]),
            torch.tensor([query.slots for query in queries]),
        )

    def answer(self, asked: Sequence[tuple[Story, Query]]) -> list[Answer]:
        plain = iter(self._ask([pair for pair in asked if pair[1].pattern not in _ANYONE]))
        return [
            self._ask_of_each(story, query) if query.pattern in _ANYONE else next(plain)
            for story, query in asked
        ]

    def _ask(self, asked: list[tuple[Story, Query]]) -> list[Answer]:
        rows = {story: self.rows(story) for story in {story for story, _ in asked}}
        answers = []
        for start in range(0, len(asked), _BATCH_SIZE):
            some = asked[start : start + _BATCH_SIZE]
            told = [rows[story][: query.memories + 1] for story, query in some]
            with torch.inference_mode():
                output = self.network(self.batch(told, [query for _, query in some]))
                answers += [
                    self._decode(story, query, Output(*(part[at] for part in output)))
                    for at, (story, query) in enumerate(some)
                ]
        return answers

    def _ask_of_each(self, story: Story, query: Query) -> Answer:
        """Who is in the garden: all of whom the network says yes to "Is X in the garden?"."""
        wants_actors = query.pattern.startswith("who")
        place = query.slots[1]
        numbers = [n for n in story.mentions if (n in story.actors) == wants_actors and n != place]
        queries = [query._replace(pattern="is 1 in 2", slots=(n, place, 0)) for n in numbers]
        answers = self._ask([(story, each) for each in queries])
        found = {n: a for n, a in zip(numbers, answers, strict=True) if a.text == "yes"}
        probability = float(np.prod([answer.probability for answer in answers]))
        if not found:
            return Answer(UNKNOWN, probability)
        used = {sentence for answer in found.values() for sentence in answer.evidence}
        attention = np.mean([answer.attention for answer in found.values()], axis=0)
        return Answer(
            ",".join(story.mentions[number].text for number in found),
            probability,
            tuple(found),
            tuple(sentence for sentence in dict.fromkeys(story.sentences) if sentence in used),
            tuple(map(tuple, attention.tolist())),
        )

    def _decode(self, story: Story, query: Query, output: Output) -> Answer:
        """One question's part of the output, in the story's own words."""
        memories = story.memories[: query.memories]
        words = output.words.softmax(0).numpy()
        text, probability = self.config.answers[words.argmax()], words.max()
        gates = output.members[1 : len(memories) + 1].sigmoid().numpy()
        members = [memories[at] for at in np.flatnonzero(gates > 0.5)]
        weights = output.attention[:, : len(memories) + 1].exp().numpy()
        used = [memories[at - 1] for at in weights.argmax(1) if at]
        if query.pattern in _COUNTING and members:
            used = members

        numbers: list[int] = []
        if text == POINT:
            probability *= float(output.pointer.max())
            numbers = [int(output.pointer.argmax())]
        elif text == LIST:
            probability *= np.maximum(gates, 1 - gates).prod()
            numbers = [memory.slots[1] for memory in members]
        if text in (POINT, LIST):
            numbers = [number for number in dict.fromkeys(numbers) if number in story.mentions]
            named = [story.mentions[number] for number in numbers]
            # bAbI names a feared kind of animal in the singular.
            names = [m.key if m.is_kind else m.text for m in named]
            text = ",".join(names) or UNKNOWN

        sentences = {at for memory in used for at in (memory.sentence, memory.subject_sentence)}
        attention = np.zeros((query.sentences, len(weights)))
        np.add.at(attention, [memory.sentence for memory in memories], weights.T[1:])
        return Answer(
            text,
            min(float(probability), 1.0),
            tuple(numbers),
            tuple(story.sentences[at] for at in sorted(sentences) if text != UNKNOWN),
            tuple(map(tuple, attention.T.round(3).tolist())),
        )


@cache
def shipped_story_model() -> StoryModel:
    return StoryModel.load(resource("story_model"))
