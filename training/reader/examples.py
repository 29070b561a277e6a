"""Questions with a message that answers each, and messages that only seem to."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from spacy.tokens import Doc

from desktop_chat.knowledge.answers.reader import Passage, needs_before
from desktop_chat.knowledge.recall.question import stems
from training.reader import sources
from training.reader.cloze import Cloze, clozes
from training.reader.fit import Example
from training.reader.sources import NO_ANSWER, Turn
from training.reader.speakers import Case, retold
from training.reader.wording import about_another, fillers, typed, varied, wordings, written_lines

Group = list[Example]
Place = tuple[int, int]

_SENTENCE = re.compile(r"[^.!?]+[.!?]*\s*")
_SLOT = re.compile(r"\{([a-z]+)(2?)\}")
_LOOKED_AT = 12


class Examples:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._summarised, self._stories = [*sources.summarised_turns()], [*sources.story_turns()]
        self._turns = self._summarised + self._stories
        self._stems: dict[str, set[str]] = {}
        self._holding = defaultdict(list)
        for turn in self._turns:
            for stem in self._stems_of(turn.text):
                self._holding[stem].append(turn)

    @cached_property
    def _summaries(self) -> dict[str, Doc]:
        return sources.parsed("summaries", (turn.summary for turn in self._summarised))

    @cached_property
    def _clozes(self) -> dict[str, list[Cloze]]:
        docs = sources.parsed("turns", (turn.text for turn in self._summarised))
        docs |= sources.parsed("stories", (turn.text for turn in self._stories))
        return {text: self._asked(doc) for text, doc in docs.items()}

    def generated(self, count: int) -> Iterator[Group]:
        """A summary's questions are in other words than the turn's, so they count double."""
        rng = self._rng
        found = [(turn, cloze) for turn in self._turns for cloze in self._reworded(turn)] * 2
        found += [
            (turn, cloze)
            for turn in self._turns
            for cloze in self._clozes[turn.text]
            if len(stems(cloze.direct)) > 1 and rng.random() < (0.4 if turn.summary else 1)
        ]
        for turn, cloze in rng.sample(found, count):
            question = varied(cloze.direct, rng, cloze.embedded)
            far = [self._lookalike(question, cloze.gist)]
            yield self._group(turn, cloze.direct, question, cloze.answer, far)

    def written(self, copies: int) -> Iterator[Group]:
        for asked in sources.written_questions():
            start = asked.turn.text.lower().find(asked.answer.lower())
            if start < 0 and asked.answer != NO_ANSWER:
                continue
            place = None if asked.answer == NO_ANSWER else (start, start + len(asked.answer))
            for copy in range(copies):
                question = varied(asked.question, self._rng) if copy else asked.question
                # Someone else's message may answer a question that has few words of its own.
                far = [self._lookalike(question, "")] * (len(stems(question)) > 2)
                yield self._group(asked.turn, asked.question, question, place, far)

    def sequels(self) -> Iterator[Group]:
        """Each written turn as two messages, of which one has the answer and one only the topic."""
        rng = self._rng
        for asked in sources.written_questions():
            text, question = asked.turn.text, varied(asked.question, rng)
            start = text.lower().find(asked.answer.lower())
            if start < 0 or asked.answer == NO_ANSWER or not asked.turn.nearby:
                continue
            end, edges = start + len(asked.answer), [one.end() for one in _SENTENCE.finditer(text)]
            cut = max((edge for edge in edges if edge <= start), default=0)
            stop = min((edge for edge in edges if edge >= end), default=len(text))
            topic, rest = text[:cut].strip(), text[cut:]
            if (stems(asked.question) - stems(rest)) & stems(topic):
                aside = rng.choice(asked.turn.nearby).text
                group = [
                    Case(question, Passage(rest, topic), (start - cut, end - cut)),
                    Case(question, Passage(topic)),
                    Case(question, Passage(aside, topic)),
                ]
                yield list(map(_example, group))
            if remark := text[stop:].strip():
                yield [_example(Case(question, Passage(remark, text[:stop]), changes=False))]

    def changes(self, copies: int) -> Iterator[Group]:
        """Later messages, read after an earlier answer, which they may or may not overturn."""
        rng = self._rng
        for line in written_lines("changes.txt") * copies:
            direct, earlier, changed, *same = _filled(line, rng).split(" | ")
            question, earlier = varied(direct, rng), typed(earlier, rng)
            later, place = _bracketed(changed)
            group = [Case(question, Passage(later, earlier), place, changes=True)]
            for text in (*same, rng.choice([direct, self._lookalike(earlier, "").text])):
                group += [Case(question, Passage(typed(text, rng), earlier), changes=False)]
            yield list(map(_example, group))
            yield [Example(question, Passage(earlier).shown, answers=True)]

    def _group(
        self, turn: Turn, direct: str, question: str, place: Place | None, far: Sequence[Turn]
    ) -> Group:
        rng, text = self._rng, turn.text
        group = [Case(question, Passage(text, self._before(turn)), place)]
        if place is None:
            return [_example(group[0])]
        answer, wanted = stems(text[slice(*place)]), stems(question)
        near = sorted(
            turn.nearby, key=lambda t: -len(wanted & self._stems_of(t.text)) - rng.random()
        )
        rest = "".join(
            found[0]
            for found in _SENTENCE.finditer(text)
            if found.end() <= place[0] or found.start() >= place[1]
        )
        second = rng.choice([far, far, [Turn(rest.strip(), turn.before)], near[1:2]])
        for other in (*near[:1], *second):
            if other.text not in ("", text) and not (answer - wanted) & self._stems_of(other.text):
                # After the answer, a message is neither an answer itself nor a change to it.
                if rng.random() < 0.06:
                    group += [Case(question, Passage(other.text, text), changes=False)]
                else:
                    group += [Case(question, Passage(other.text, self._before(other)))]
        roll = rng.random()
        if roll < 0.25 and (miss := about_another(direct, f"{turn.before} {text}", rng)):
            group += [Case(varied(miss, rng), Passage(text, self._before(turn)))]
        elif roll > 0.94:
            group += [Case(question, Passage(varied(direct, rng), self._before(turn)))]
        elif roll > 0.9:
            pasted = rng.choice(wordings()["insincere"]).format(text)
            group += [Case(question, Passage(pasted, self._before(turn)))]
        return list(map(_example, retold(group, direct, rng)))

    def _before(self, turn: Turn) -> str:
        """In the app the turn before is often beside the point, and often there is none."""
        roll = self._rng.random()
        if not needs_before(turn.text):
            return ""
        if turn.before and (roll < 0.6 or len(turn.text.split()) < 8):
            return turn.before
        return self._rng.choice(self._turns).text if roll > 0.8 else ""

    def _lookalike(self, question: str, gist: str) -> Turn:
        """Someone else's turn that has the question's words, but does not make its statement."""
        wanted = stems(question)
        pools = [self._holding[stem] for stem in sorted(wanted) if stem in self._holding]
        drawn = [
            self._rng.choice(self._rng.choice(pools or [self._turns])) for _ in range(_LOOKED_AT)
        ]
        shared = {turn.text: len(wanted & self._stems_of(turn.text)) for turn in drawn}
        unlike = [
            turn
            for turn in drawn
            if shared[turn.text] < max(2, len(wanted))
            and not (gist and any(cloze.gist == gist for cloze in self._clozes[turn.text]))
        ]
        return max(unlike, key=lambda turn: shared[turn.text], default=Turn("Okay."))

    def _reworded(self, turn: Turn) -> Iterator[Cloze]:
        """The summary's questions whose answers can be found in the turn."""
        for cloze in self._asked(self._summaries[turn.summary]) if turn.summary else ():
            if cloze.answer and stems(cloze.direct):
                wanted = stems(turn.summary[slice(*cloze.answer)])
                words = [w for w in re.finditer(r"\w+", turn.text) if w[0][:5].lower() in wanted]
                is_whole = words and len(words) >= 0.6 * len(wanted)
                if is_whole and words[-1].end() - words[0].start() < 30 + 15 * len(wanted):
                    place = words[0].start(), words[-1].end()
                    yield Cloze(cloze.direct, cloze.embedded, place, cloze.gist)

    def _asked(self, doc: Doc) -> list[Cloze]:
        return [cloze for sentence in doc.sents for cloze in clozes(sentence, self._rng)]

    def _stems_of(self, text: str) -> set[str]:
        if text not in self._stems:
            self._stems[text] = stems(text)
        return self._stems[text]


def near_misses(copies: int, rng: random.Random) -> Iterator[Group]:
    """Short messages that differ from an answer in whom or what they are about."""
    for line in written_lines("near_misses.txt") * copies:
        direct, answer, *others = _filled(line, rng).split(" | ")
        question, before = varied(direct, rng), rng.choice(["", "", *wordings()["before"]])
        text, place = _bracketed(answer)
        group = [Case(question, Passage(text, before), place)]
        group += [Case(question, Passage(typed(other, rng), before)) for other in others]
        yield list(map(_example, retold(group, direct, rng)))


def _bracketed(marked: str) -> tuple[str, Place]:
    return re.sub(r"[][]", "", marked), (marked.index("["), marked.index("]") - 1)


def _example(case: Case) -> Example:
    shown, place = case.passage.shown, case.place
    shift = len(shown) - len(case.passage.text)
    span = place and (place[0] + shift, place[1] + shift)
    # A message that leaves the answer before it standing may still repeat it.
    answers = None if case.changes is False else place is not None
    return Example(case.question, shown, answers, span, case.changes)


def _filled(line: str, rng: random.Random) -> str:
    drawn = {slot: rng.sample(choices, 2) for slot, choices in fillers().items()}
    return _SLOT.sub(lambda slot: drawn[slot[1]][bool(slot[2])], line)
