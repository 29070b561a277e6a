"""Invented stories, for what people write and bAbI lacks.

bAbI never asks what its story does not tell, never drops a thing "in the garden" and never mixes
its tasks.
"""

import random

from desktop_chat.models.story.model import UNKNOWN
from training.babi.tasks import Question, Tale
from training.babi.world import OPPOSITES, PEOPLE, PLACES, TIMES, World


def world_tale(rng: random.Random) -> Tale:
    world = World(rng)
    tale: Tale = []
    for _ in range(rng.choice((2, 4, 8, 14, 24))):
        tale += [world.sentence(), world.question()]
    return tale


def journey_tale(rng: random.Random) -> Tale:
    """Where someone is and was, told in order, or out of order with times of day."""
    timed = rng.random() < 0.4
    people = rng.sample(PEOPLE, rng.randint(1, 3))
    routes = {person: rng.sample(PLACES, rng.randint(1, 4)) for person in people}
    turns = [person for person in people for _ in routes[person]]
    rng.shuffle(turns)
    tale: Tale = [""] * len(turns)
    for person, route in routes.items():
        told = [at for at, turn in enumerate(turns) if turn == person]
        times = sorted(rng.sample(TIMES, len(route)), key=TIMES.index)
        if timed:
            rng.shuffle(told)
        for at, place, time in zip(told, route, times, strict=True):
            again = not timed and at and turns[at - 1] == person and rng.random() < 0.5
            tale[at] = f"{'He' if again else person} went to the {place} {time * timed}."
        step = rng.randrange(len(route))
        before = f"Where was {person} before the {route[step]}?"
        tale += [
            Question(before, route[step - 1], (told[step], told[step - 1]))
            if step
            else Question(before, UNKNOWN, (told[0],)),
            Question(f"Where is {person}?", route[-1], (told[-1],)),
            Question(
                f"Is {person} in the {route[step]}?",
                "no" if route[step + 1 :] else "yes",
                (told[-1],),
            ),
        ]
    return tale


def direct_tale(rng: random.Random) -> Tale:
    """What bAbI asks only in two or three steps, asked in one, among sentences of other kinds."""
    a, b, c, d = rng.sample(PLACES, 4)
    person, way = rng.choice(PEOPLE), rng.choice(list(OPPOSITES))
    how = rng.choice(("bigger than", "above", "left of"))
    converse = {"bigger than": "smaller than", "above": "below", "left of": "right of"}[how]
    compared = rng.choice((f"The {a} is {how} the {b}.", f"The {b} is {converse} the {a}."))
    sentence, *asked = rng.choice(
        (
            (f"{person} is green.", (f"What colour is {person}?", "green")),
            (f"{person} is afraid of wolves.", (f"What is {person} afraid of?", "wolf")),
            (
                f"The {a} is {way} of the {b}.",
                (f"How do you go from the {b} to the {a}?", way[0]),
                (f"How do you go from the {a} to the {b}?", OPPOSITES[way][0]),
                (f"What is {way} of the {b}?", a),
                (f"What is {OPPOSITES[way]} of the {a}?", b),
                (f"What is {way} of the {a}?", UNKNOWN),
            ),
            (
                compared,
                (f"Is the {a} {how} the {b}?", "yes"),
                (f"Is the {b} {how} the {a}?", "no"),
            ),
        )
    )
    others = [
        f"{person} went to the {a}.",
        f"{person} took the cup.",
        "The cup is red.",
        "It rained.",
        f"The {c} is {how} the {d}.",
        f"The {c} is {way} of the {d}.",
    ]
    tale: Tale = [*rng.sample(others, rng.choice((0, 0, 1, 2, 4)))]
    at = rng.randint(0, len(tale))
    tale.insert(at, sentence)
    return tale + [Question(text, answer, (at,) * (answer != UNKNOWN)) for text, answer in asked]


def invent(seed: int, count: int) -> list[Tale]:
    rng = random.Random(seed)
    writers = rng.choices((world_tale, journey_tale, direct_tale), (5, 1, 2), k=count)
    return [write(rng) for write in writers]
