"""Stories and their questions as training examples, read by the app's own reader."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from desktop_chat.models.story.clauses import read_question
from desktop_chat.models.story.grammar import Mention
from desktop_chat.models.story.model import LIST, POINT, UNKNOWN, StoryModel
from desktop_chat.models.story.slots import Query, Story
from training.babi.tasks import Question, Tale
from training.babi.world import COUNTS, MOODS

_STEPS = "nsew"
ANSWERS = [
    *(POINT, LIST, UNKNOWN, "yes", "no", "maybe", "nothing", "nobody", *COUNTS, *MOODS),
    *("bedroom", "garden", "kitchen"),  # where task 20's moods lead, which no story says
    *_STEPS,
    *(f"{first},{second}" for first in _STEPS for second in _STEPS),
]


@dataclass(frozen=True, slots=True)
class Example:
    task: int
    rows: np.ndarray
    query: Query
    word: int
    number: int
    """What to point at, or 0."""
    hops: list[list[int]]
    """For each hop, the rows that it may attend to."""
    members: list[int] | None


def read_examples(model: StoryModel, task: int, tales: list[Tale]) -> Iterator[Example]:
    for tale in tales:
        story = Story()
        asked = []
        for line in tale:
            if isinstance(line, str):
                story.tell(line)
            else:
                asked.append(_example(task, story, line, model.config.hops))
        rows = model.rows(story)
        if len(rows) != len(story.sentences) + 1:
            raise ValueError(f"A sentence was read as several clauses in {story.sentences}")
        for example in asked:
            yield replace(example, rows=rows[: example.query.memories + 1])


def about_a_stranger(example: Example) -> Example:
    """The same question about someone or something that the story never names."""
    slots = list(example.query.slots)
    slots[next(at for at, number in enumerate(slots) if number)] = (
        int(example.rows[:, 1:].max()) + 4
    )
    return replace(
        example,
        query=example.query._replace(slots=tuple(slots)),
        word=ANSWERS.index(UNKNOWN),
        number=0,
        hops=[[0]] * len(example.hops),
        members=None if example.members is None else [],
    )


def _example(task: int, story: Story, question: Question, hops: int) -> Example:
    clause = read_question(question.text)
    if clause is None:
        raise ValueError(f"The grammar cannot read {question.text!r}")
    query = story.query(clause)
    word, number, members = question.answer, 0, None
    if question.carried is not None:
        latest = {memory.slots[1]: at + 1 for at, memory in enumerate(story.memories)}
        members = [latest[n] for name in question.carried if (n := story.number(Mention(name)))]
    if query.pattern == "what is 1 carrying" and members:
        word = LIST
    elif word not in ANSWERS or (word in ("bedroom", "garden", "kitchen") and task != 20):
        word, number = POINT, story.number(Mention(word))
    plan = _plan(task, story, query, [at + 1 for at in question.supports])
    plan += plan[-1:] * (hops - len(plan))
    return Example(task, np.empty(0), query, ANSWERS.index(word), number, plan, members)


def _plan(task: int, story: Story, query: Query, supports: list[int]) -> list[list[int]]:
    """Which supporting fact each hop should read. Later hops stay on the last."""
    if not supports:
        return [[0]]
    if task in (7, 8, 11, 13):
        return [[max(supports)]]
    if task in (17, 18, 19):
        # The first step of a path is a guess until the second is found, so it is read again.
        supports.sort(key=lambda at: query.slots[0] not in story.memories[at - 1].slots[:3])
        said = [(memory.pattern, memory.slots[:3]) for memory in story.memories]
        same = [[n + 1 for n, one in enumerate(said) if one == said[at - 1]] for at in supports]
        return [same[0], same[-1], same[0]]
    return [[at] for at in supports]
