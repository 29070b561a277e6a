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
from desktop_chat.models.memory_network import MEMORY_SLOTS, Batch, MemoryNetwork, Output
from desktop_chat.models.story_clauses import UNREAD, Clause
from desktop_chat.models.story_slots import Query, Story

BLANK = "nothing found"
POINT, LIST, UNKNOWN = "<point>", "<list>", "unknown"
_COUNTING = ("what is 1 carrying", "how many is 1 carrying")
_ANYONE = ("who is in 2", "what is in 2")
_BATCH_SIZE = 32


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
        return np.array(rows, dtype=np.int16)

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

    def answer(self, story: Story, question: Clause) -> Answer:
        query = story.query(question)
        if query.pattern in _ANYONE:
            return self._answer_for_each(story, query)
        return self._ask(story, [query])[0]

    def _ask(self, story: Story, queries: list[Query]) -> list[Answer]:
        rows = self.rows(story)
        answers = []
        for start in range(0, len(queries), _BATCH_SIZE):
            some = queries[start : start + _BATCH_SIZE]
            with torch.inference_mode():
                output = self.network(self.batch([rows] * len(some), some))
            answers += [
                self._decode(story, query, Output(*(part[at] for part in output)))
                for at, query in enumerate(some)
            ]
        return answers

    def _answer_for_each(self, story: Story, query: Query) -> Answer:
        """ "Who is in the garden?" asks the network "Is X in the garden?" of everyone."""
        wants_actors = query.pattern.startswith("who")
        place = query.slots[1]
        numbers = [n for n in story.mentions if (n in story.actors) == wants_actors and n != place]
        answers = self._ask(story, [Query("is 1 in 2", (n, place, 0)) for n in numbers])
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
        probability, best = output.words.softmax(0).max(0)
        text = self.config.answers[best]
        members = (output.members[1:] > 0).nonzero()[:, 0].tolist()
        used = [at - 1 for at in output.attention.argmax(1).tolist() if at]
        if query.pattern in _COUNTING and members:
            used = members
        numbers: list[int] = []
        if text == POINT:
            share, number = output.pointer.max(0)
            probability, numbers = probability * share, [int(number)]
        elif text == LIST:
            probability = probability * output.members.abs().sigmoid().prod()
            numbers = [story.memories[at].slots[1] for at in members]
        if text in (POINT, LIST):
            numbers = [number for number in dict.fromkeys(numbers) if number in story.mentions]
            # bAbI names a feared kind of animal in the singular.
            singular = query.pattern == "what is 1 afraid of"
            names = [story.mentions[n].key if singular else story.mentions[n].text for n in numbers]
            text = ",".join(names) or UNKNOWN

        memories = [story.memories[at] for at in used if text != UNKNOWN]
        sentences = {at for memory in memories for at in (memory.sentence, memory.subject_sentence)}
        sentence_of = torch.tensor([memory.sentence for memory in story.memories], dtype=torch.long)
        attention = torch.zeros(self.config.hops, len(story.sentences))
        attention.index_add_(1, sentence_of, output.attention[:, 1:].exp())
        return Answer(
            text,
            float(probability),
            tuple(numbers),
            tuple(story.sentences[at] for at in sorted(sentences)),
            tuple(map(tuple, attention.tolist())),
        )


@cache
def shipped_story_model() -> StoryModel:
    return StoryModel.load(resource("story_model"))
