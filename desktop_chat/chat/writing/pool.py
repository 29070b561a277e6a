"""The candidates for a reply, from the persona's network and from what was written in advance."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from desktop_chat.chat.built_in import style_of
from desktop_chat.chat.imitation import Aim, asks, in_manner
from desktop_chat.chat.writing import written
from desktop_chat.chat.writing.candidate import Candidate
from desktop_chat.chat.writing.proofread import Proofreader, mend
from desktop_chat.chat.writing.sampling import CONTEXT_TURNS, Writer
from desktop_chat.core.records import Persona
from desktop_chat.core.text import sentences
from desktop_chat.models.listener import listen

SAMPLED, WRITTEN, SHORTENED, ANSWERS, BY_KIND, QUESTIONS = 5, 6, 2, 2, 4, 2
_SHORTEST_OPENING_WORDS = 5


@dataclass(frozen=True)
class Pool:
    writer: Writer
    persona: Persona
    turns: Sequence[str]
    facts: Sequence[str]
    keep: Callable[[str], bool]
    """The cheap checks, which every candidate passes."""
    rng: random.Random
    aim: Aim | None = None

    def sampled(self, adventurousness: float) -> list[Candidate]:
        """The most promising of a batch."""
        learned = self.persona.kind == "learned"
        seed = self.rng.getrandbits(32)
        samples = self.writer.sample(self.turns, self.facts, seed, adventurousness=adventurousness)
        if not learned:
            samples = self._proofread(samples)
        elif self.persona.version is None:
            samples = {self._in_manner(text): fluency for text, fluency in samples.items()}
        if aim := self.aim:
            samples = {t: fluency + aim.promise(t) for t, fluency in samples.items() if aim.keep(t)}
        texts = filter(self.keep, sorted(samples, key=lambda text: -samples[text]))
        return [
            Candidate(text, "sampled") for text in islice(texts, SAMPLED * (2 if learned else 1))
        ]

    def written(self, still_true: Callable[[str], bool] = bool) -> list[Candidate]:
        """`still_true` checks a reply that tells of a starter's life against the user's edits."""
        heard, voice = listen(self.turns), style_of(self.persona.voice)
        learned, is_starter = self.persona.kind == "learned", self.persona.kind == "starter"
        near: Iterable[Candidate] = ()
        general: Iterable[Candidate] = ()
        # A learned person's answer would tell of a taste or a past that is made up.
        if not (learned and asks(self.turns[-1])):
            found = written.nearest(heard, self.turns, voice, with_life=is_starter)
            near = (one for one in found if one.origin != "life" or still_true(one.text))
        if not learned and len(self.turns) > 1:
            general = written.answers(heard, self.turns, voice)
        stock = written.by_kind(heard, voice, self.keep, self.rng)
        kinds = (Candidate(text, "kind", chance) for text, chance in stock)
        whole = self._first(WRITTEN, near)
        best = [*whole, *self._first(SHORTENED, _openings(whole)), *self._first(BY_KIND, kinds)]
        best += self._first(ANSWERS, general)
        questions = (one for one in kinds if "?" in one.text)
        return best + self._first(QUESTIONS if self.aim and self.aim.asks else 0, questions)

    def _first(self, count: int, found: Iterable[Candidate]) -> list[Candidate]:
        styled = (one._replace(text=self._in_manner(one.text)) for one in found)
        return list(islice((one for one in styled if self.keep(one.text)), count))

    def _in_manner(self, text: str) -> str:
        return in_manner(self.persona, text, sign_off=False)

    def _proofread(self, samples: dict[str, float]) -> dict[str, float]:
        context = [*self.turns[-CONTEXT_TURNS:], *self.facts]
        is_sound = Proofreader(self.persona.name, context, self.writer.knows).is_sound
        capitals = written.in_voice("A", style_of(self.persona.voice)).isupper()
        mended = {mend(text, capitals=capitals): fluency for text, fluency in samples.items()}
        return {text: fluency for text, fluency in mended.items() if is_sound(text)}


def _openings(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """A second sentence is where a reply most often leans on its own conversation."""
    for one in candidates:
        first, *rest = sentences(one.text)
        if rest and len(first.split()) >= _SHORTEST_OPENING_WORDS:
            yield one._replace(text=first)
