"""A simulated world that tells what happens in it, and knows the answers from its own state."""

import random
from dataclasses import dataclass

from desktop_chat.models.story.model import UNKNOWN
from training.babi.tasks import Question

PEOPLE = ("Ann", "Bob", "Cy", "Di")
PLACES = ("barn", "cave", "dock", "farm")
THINGS = ("axe", "bell", "cup", "drum", "egg", "fan")
COUNTS = ("none", "one", "two", "three", "four", "five", "six")
TIMES = ("yesterday", "this morning", "this afternoon", "this evening")
MOODS = ("hungry", "thirsty", "tired", "bored")
OPPOSITES = {"north": "south", "south": "north", "east": "west", "west": "east"}

# Questions from bAbI's other tasks, to which a story of comings and goings has no answer.
UNTOLD = (
    "What is {0} afraid of?",
    "What colour is {0}?",
    "What colour is the {1}?",
    "Where will {0} go?",
    "Why did {0} go to the {2}?",
    "Why did {0} take the {1}?",
    "How do you go from the {2} to the {3}?",
    *(f"What is {way} of the {{2}}?" for way in OPPOSITES),
    *(f"Is the {{2}} {how} the {{3}}?" for how in ("bigger than", "above", "left of")),
)


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """What one sentence says of where something is."""

    sentence: int
    places: tuple[str, ...] = ()
    not_in: str = ""


class World:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.people = rng.sample(PEOPLE, rng.randint(1, 4))
        self.things = rng.sample(THINGS, rng.choice((1, 2, 2, 3, 6)))
        self.told = 0
        self.subjects: list[str] = []
        self.where: dict[str, Whereabouts] = {}
        self.holder: dict[str, str] = {}
        self.left: dict[str, Whereabouts | None] = {}
        self.seen: dict[str, Whereabouts] = {}
        """Where a sentence last placed each thing in so many words."""
        self.handed: dict[str, Whereabouts] = {}
        """Where the giver was, for a thing that has just changed hands."""
        self.events: dict[tuple[str, ...], tuple[int, str]] = {}
        """The latest sentence of each kind, with the word that a question would ask for."""
        self.drops: dict[tuple[str, str], tuple[int, Whereabouts | None]] = {}

    def sentence(self) -> str:
        text = None
        while text is None:
            text = self.rng.choices((self._move, self._handle, self._aside), (4, 6, 1))[0]()
        for person, known in self.where.items():
            if known.sentence == self.told and len(known.places) == 1:
                self._note("visited", person, *known.places)
        self.told += 1
        return text

    def _subject(self, person: str) -> str:
        if self.subjects == [person] and self.rng.random() < 0.5:
            return "He"
        self.subjects = [person]
        return person

    def _person(self) -> str:
        again = self.subjects and self.rng.random() < 0.4
        return self.subjects[0] if again else self.rng.choice(self.people)

    def _note(self, *key: str, word: str = "") -> None:
        self.events[key] = (self.told, word)

    def _move(self) -> str | None:
        person, (place, other) = self._person(), self.rng.sample(PLACES, 2)
        form = self.rng.choices(("went", "is", "not", "either", "pair"), (6, 2, 1.5, 0.7, 1.5))[0]
        if form == "pair":
            if len(self.people) < 2:
                return None
            again = len(self.subjects) == 2 and self.rng.random() < 0.7
            self.subjects = self.subjects if again else self.rng.sample(self.people, 2)
            self.where |= dict.fromkeys(self.subjects, Whereabouts(self.told, (place,)))
            self._note("went", place, word=self.subjects[0])
            return f"{'They' if again else ' and '.join(self.subjects)} went to the {place}."
        first, subject = person not in self.where, self._subject(person)
        if form == "not":
            self.where[person] = Whereabouts(self.told, not_in=place)
            return f"{subject} is not in the {place}."
        if form == "either":
            self.where[person] = Whereabouts(self.told, (place, other))
            return f"{subject} is either in the {place} or the {other}."
        self.where[person] = Whereabouts(self.told, (place,))
        if form == "is":
            return f"{subject} is in the {place}."
        self._note("went", place, word=person)
        time = f" {self.rng.choice(TIMES)}" if first and self.rng.random() < 0.15 else ""
        return f"{subject} went to the {place}{time}."

    def _handle(self) -> str | None:
        person, thing, place = self._person(), self.rng.choice(self.things), self.rng.choice(PLACES)
        form = self.rng.choices(("took", "dropped", "put", "gave", "is"), (5, 3, 1, 2, 0.6))[0]
        holder = self.holder.get(thing)
        if holder and self.rng.random() < 0.8:
            person = holder
        others = [other for other in self.people if other != person]
        if (form == "is" and holder) or (form == "gave" and not others):
            return None
        here = Whereabouts(self.told, (place,))
        placed = form in ("put", "is") or (form != "gave" and self.rng.random() < 0.35)
        has_moved = (
            thing in self.seen and self._supports("thing", thing)[0] > self.seen[thing].sentence
        )
        if form == "took" and has_moved and not placed and person not in self.where:
            return None
        if placed:
            self.seen[thing] = here
        self.holder.pop(thing, None)
        self.handed.pop(thing, None)
        self._note("thing", thing)
        if form == "is":
            self.left[thing] = here
            return f"The {thing} is in the {place}."
        self._note("handled", person)
        self._note(form.replace("put", "dropped"), thing, word=person)
        self._note(form.replace("put", "dropped"), person, word=thing)
        start = f"{self._subject(person)} {form} the {thing}"
        if form == "gave":
            receiver = self.holder[thing] = self.rng.choice(others)
            if person in self.where:
                self.handed[thing] = self.where[person]
            self._note("handled", receiver)
            self._note("received", thing, word=receiver)
            self._note("gave", thing, receiver, word=person)
            self._note("gave", person, receiver, word=thing)
            self._note("gave", person, thing, word=receiver)
            return f"{start} to {receiver}."
        if placed and form != "put":
            self.where[person] = here
        if form == "took":
            self.holder[thing] = person
        else:
            self.left[thing] = here if placed else self.where.get(person)
            self.drops[person, thing] = (self.told, self.left[thing])
        way = self.rng.choice(("in", "to")) if form == "took" else "in"
        return f"{start} {way} the {place}." if placed else f"{start}."

    def _aside(self) -> str:
        person, thing = self._person(), self.rng.choice(self.things)
        form = self.rng.choice(("rain", "rain", "kind", "look", "mood", "thing"))
        if form == "rain":
            return "It rained."
        self._note("described")
        if form == "thing":
            return f"The {thing} is red."
        ending = {"kind": "a cat", "look": "tall", "mood": self.rng.choice(MOODS)}[form]
        return f"{self._subject(person)} is {ending}."

    def question(self) -> Question:
        asks = (self._ask_place, self._ask_holding, self._ask_event, self._ask_untold)
        return self.rng.choices(asks, (12, 5, 5, 0 if ("described",) in self.events else 1.5))[0]()

    def _pick(self) -> tuple[str, str, str]:
        stranger = self.rng.random() < 0.07
        people, things = (PEOPLE, THINGS) if stranger else (self.people, self.things)
        return self.rng.choice(people), self.rng.choice(things), self.rng.choice(PLACES)

    def _ask_place(self) -> Question:
        person, thing, place = self._pick()
        first: tuple[int, ...] = ()
        if self.rng.random() < 0.4:
            name, known = person, self.where.get(person)
        else:
            name = f"the {thing}"
            known = self._whereabouts_of(thing)
            first = self._supports("thing", thing)
        if self.rng.random() < 0.5:
            return _where(f"Where is {name}?", first, known)
        if known and self.rng.random() < 0.4:
            place = known.not_in or self.rng.choice(known.places)
        answer = UNKNOWN
        if known and place in known.places:
            answer = "yes" if len(known.places) == 1 else "maybe"
        elif known and (known.places or known.not_in == place):
            answer = "no"
        return Question(f"Is {name} in the {place}?", answer, _chain(first, known))

    def _whereabouts_of(self, thing: str) -> Whereabouts | None:
        if thing not in self.holder:
            return self.left.get(thing)
        holder = self.where.get(self.holder[thing])
        if self._supports("thing", thing) == self._supports("took", thing):
            return holder or self.seen.get(thing)
        either = filter(None, (holder, self.handed.get(thing)))
        return max(either, key=lambda known: known.sentence, default=None)

    def _ask_holding(self) -> Question:
        person, thing, _ = self._pick()
        form = self.rng.choice(("who", "does", "what", "many"))
        if form in ("who", "does"):
            supports, holder = self._supports("thing", thing), self.holder.get(thing)
            if form == "who":
                text, answer = f"Who has the {thing}?", holder or "nobody"
            else:
                text, answer = (
                    f"Does {person} have the {thing}?",
                    "yes" if holder == person else "no",
                )
            return Question(text, answer if supports else UNKNOWN, supports)
        supports = self._supports("handled", person)
        carried = tuple(thing for thing, holder in self.holder.items() if holder == person)
        if form == "what":
            text, answer = f"What is {person} carrying?", ",".join(carried) or "nothing"
        else:
            text, answer = f"How many things is {person} carrying?", COUNTS[len(carried)]
        return Question(text, answer if supports else UNKNOWN, supports, carried)

    def _ask_event(self) -> Question:
        person, thing, place = self._pick()
        other = self.rng.choice(self.people)
        if self.rng.random() < 0.15:
            visit, known = self._supports("visited", person, place), self.where.get(person)
            answer = "yes" if visit else "no" if known else UNKNOWN
            return Question(f"Did {person} go to the {place}?", answer, visit or _chain((), known))
        if self.rng.random() < 0.15:
            sentence, known = self.drops.get((person, thing), (None, None))
            first = () if sentence is None else (sentence,)
            return _where(f"Where did {person} drop the {thing}?", first, known)
        text, *key = self.rng.choice(
            (
                (f"Who went to the {place}?", "went", place),
                (f"Who took the {thing}?", "took", thing),
                (f"Who dropped the {thing}?", "dropped", thing),
                (f"Who gave the {thing}?", "gave", thing),
                (f"Who received the {thing}?", "received", thing),
                (f"What did {person} take?", "took", person),
                (f"What did {person} drop?", "dropped", person),
                (f"Who gave the {thing} to {other}?", "gave", thing, other),
                (f"What did {person} give to {other}?", "gave", person, other),
                (f"Who did {person} give the {thing} to?", "gave", person, thing),
            )
        )
        return Question(text, self.events.get(tuple(key), (0, UNKNOWN))[1], self._supports(*key))

    def _ask_untold(self) -> Question:
        person, thing, _ = self._pick()
        text = self.rng.choice(UNTOLD).format(person, thing, *self.rng.sample(PLACES, 2))
        return Question(text, UNKNOWN, ())

    def _supports(self, *key: str) -> tuple[int, ...]:
        return (self.events[key][0],) if key in self.events else ()


def _chain(first: tuple[int, ...], known: Whereabouts | None) -> tuple[int, ...]:
    return (*first, known.sentence) if known else first


def _where(text: str, first: tuple[int, ...], known: Whereabouts | None) -> Question:
    answer = known.places[0] if known and len(known.places) == 1 else UNKNOWN
    return Question(text, answer, _chain(first, known))
