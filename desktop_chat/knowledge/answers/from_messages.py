"""Finding the message that answers a question: search proposes, and the reader decides."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, takewhile

from sqlite_utils import Database

from desktop_chat.core.erasure import GAP
from desktop_chat.core.facts import Fact
from desktop_chat.core.private_details import MASK
from desktop_chat.core.records import Persona, Role, SavedMessage
from desktop_chat.knowledge.answers.reader import Passage, Reading, needs_before, read
from desktop_chat.knowledge.english import (
    first_word,
    fold,
    is_pronoun,
    listed,
    sentences,
    words,
)
from desktop_chat.knowledge.graph import FactIndex
from desktop_chat.knowledge.recall import Recall, Told, stems
from desktop_chat.models.encoders import Vectors, shared_encoder
from desktop_chat.store.facts import facts_from_messages

ANSWER, UNKNOWN = "answer", "unknown"
"""The kinds of memory's replies."""

MayQuote = Callable[[Database, Told], bool]
"""The caller's own check, which every message passes before it leaves a search."""

_SEARCHED, _READ, _FACTS_READ, _LATER_READ = 30, 8, 3, 5
_PASSAGE_CHARACTERS, _AFTER_ANSWER_CHARACTERS = 520, 30
_HIDDEN = re.compile(f"{re.escape(GAP)}|{re.escape(MASK)}")
_CHANGED = 0.88
_RELATED, _REWORDED = 0.4, 0.28
"""Cosines with the question."""
_FAINT = 0.01
_UNSEARCHED_LAG, _SEQUEL_LAG = 2, 0.5
"""Search's scores are evidence too. These stand in for those of a message found another way."""
_CLOSE_SECOND = 2
"""A second message may be quoted too, if its log odds are within this of the best one's."""


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    reading: Reading
    source: Told | Fact
    is_change: bool = False
    also: "Hit | None" = None
    """A message to quote with it: the one that it follows on from, or a close second."""


class Search:
    """Searches and reads for one question, and reads nothing twice."""

    def __init__(
        self,
        index: FactIndex,
        persona: Persona,
        asking: SavedMessage,
        question: str,
        may_quote: MayQuote,
    ) -> None:
        self._index, self._persona, self._asking, self._question = index, persona, asking, question
        self._recall = Recall(index.db)
        self._may_quote = may_quote
        self._readings: dict[Passage, Reading] = {}

    def best(self, at_least: float, *, of_user: bool = True) -> Hit | None:
        """The answer as it stands now, if its chance is at least that."""
        hits = self.hits(at_least, of_user=of_user)
        hit = next(hits, None)
        if not hit or isinstance(hit.source, Fact):
            return hit
        change = self.change_to_hit(hit) or (hit.also and self.change_to_hit(hit.also))
        return change or replace(hit, also=hit.also or self._second(hit, hits))

    def reworded(self) -> Hit | None:
        """The reader leans on shared words, so a message with none has the benefit of the doubt."""
        for hit in self.hits(_FAINT):
            is_unlike = not stems(hit.passage.text) & stems(self._question)
            if is_unlike and self._cosines([hit.passage.text])[0] >= _REWORDED:
                return None if self.change_to_hit(hit) else hit
        return None

    def hits(self, at_least: float, *, of_user: bool = True) -> Iterator[Hit]:
        """The likeliest first. Without `of_user`, only the persona's facts and history are read."""
        told, facts = self._users_sources() if of_user else self._personas_sources()
        hits = [_lessened(hit, each.lag) for each, hit in zip(told, self._read(told), strict=True)]
        hits += [_lessened(hit, math.log(at)) for at, hit in enumerate(self._read(facts), 1)]
        hits += [sequel for hit in _likeliest_first(hits)[:1] for sequel in self._sequels(hit)]
        likely = (hit for hit in _likeliest_first(hits) if hit.reading.answers >= at_least)
        return filter(self._may_use, likely)

    def related(self) -> Iterator[Told]:
        """The messages on the same subject, whether or not they answer anything."""
        found = self._searched[:_READ]
        near = compress(found, self._cosines([each.message.text for each in found]) >= _RELATED)
        return (each for each in near if self._is_fit(each, each.message.text))

    def change_to_hit(self, hit: Hit) -> Hit | None:
        if isinstance(hit.source, Fact) or hit.source.is_imported:
            return None
        said = hit.passage.text[: hit.reading.end + _AFTER_ANSWER_CHARACTERS]
        return self.change_to(hit.source.message.id, said)

    def change_to(self, message_id: int, said: str) -> Hit | None:
        """The latest message that overturns an earlier one. In doubt, it comes with that one."""
        topic = stems(f"{self._question} {said}")
        later = [each for each in self._searched if each.message.id > message_id]
        later = [each for each in later if topic & stems(each.message.text)][:_LATER_READ]
        # "They moved it" names nothing, so it counts only straight after the topic came up.
        mentions = [message_id, *(each.message.id for each in later)]
        later += self._recall.told_next(self._persona.id, mentions)
        later = [each for each in self._usable(later) if not each.is_imported]
        for hit in self._read(sorted(later, key=lambda each: -each.message.id), said):
            if hit.reading.changes >= _CHANGED and self._may_use(hit):
                text = hit.passage.text
                is_plain = topic & stems(text) or _refers_back(text)
                return replace(
                    hit, is_change=True, also=None if is_plain else self._hit(message_id)
                )
        return None

    def _hit(self, message_id: int) -> Hit | None:
        hits = self._read(self._recall.told_in(self._persona.id, [message_id]))
        return next(filter(self._may_use, hits), None)

    def _sequels(self, hit: Hit) -> list[Hit]:
        """The writer's next message, read after this one: "It was Brahms" names no topic."""
        told = hit.source
        if isinstance(told, Fact) or not self._may_use(hit):
            return []
        following = self._usable(self._recall.told_next(self._persona.id, [told.message.id]))
        own = [each for each in following if each.message.sender == told.message.sender]
        sequels = self._read(own, self._most_to_the_point(sentences(hit.passage.text)))
        return [replace(_lessened(one, told.lag + _SEQUEL_LAG), also=hit) for one in sequels]

    def _second(self, best: Hit, others: Iterator[Hit]) -> Hit | None:
        least = _lessened(best, _CLOSE_SECOND).reading.answers
        close = takewhile(lambda hit: hit.reading.answers >= least, others)
        hit = next((hit for hit in close if hit.passage.text != best.passage.text), None)
        return hit if hit and not self.change_to_hit(hit) else None

    def _cosines(self, texts: list[str]) -> Vectors:
        vectors = shared_encoder().encode_many([self._question, *texts])
        cosines: Vectors = vectors[1:] @ vectors[0]
        return cosines

    def _most_to_the_point(self, texts: Iterable[str]) -> str:
        return max(texts, key=lambda text: len(stems(text) & stems(self._question)), default="")

    @cached_property
    def _searched(self) -> list[Told]:
        found = self._usable(self._recall.told(self._persona.id, self._question, _SEARCHED))
        return _from_first(found)

    def _users_sources(self) -> tuple[list[Told], list[Fact]]:
        """A fact that came from a message stands for that message, whose own words are surer."""
        facts = self._nearest_facts(None)
        cited = self._recall.told_in(self._persona.id, [f.message_id or 0 for f in facts])
        cited = [replace(each, lag=_UNSEARCHED_LAG) for each in cited]
        told = self._usable([*self._searched[:_READ], *cited])
        return told, [fact for fact in facts if not fact.message_id]

    def _personas_sources(self) -> tuple[list[Told], list[Fact]]:
        history = self._searched if self._persona.kind == "learned" else []
        imported = [each for each in history if each.is_imported]
        return _from_first(imported[:_READ]), self._nearest_facts(self._persona.id)

    def _nearest_facts(self, persona_id: int | None) -> list[Fact]:
        near = self._index.nearest(persona_id, self._question, _FACTS_READ)
        return [fact for fact, _ in near if not fact.needs_review]

    def _usable(self, found: Iterable[Told]) -> list[Told]:
        """Each text once, and no question to memory or request to forget."""
        unlike: dict[str, Told] = {}
        for each in found:
            text, why = each.message.text, each.after and each.after.why
            only_asked = why and why.kind in (ANSWER, UNKNOWN) and len(sentences(text)) == 1
            is_erasing = why and not why.can_retry
            if fold(text) != fold(self._asking.text) and not (only_asked or is_erasing):
                unlike.setdefault(text, each)
        return list(unlike.values())

    def _read(self, sources: Sequence[Told | Fact], before: str = "") -> list[Hit]:
        passages = [self._passage(source, before) for source in sources]
        unread = [passage for passage in passages if passage not in self._readings]
        self._readings.update(zip(unread, read(self._question, unread), strict=True))
        return list(map(Hit, passages, map(self._readings.__getitem__, passages), sources))

    def _passage(self, source: Told | Fact, before: str) -> Passage:
        if isinstance(source, Fact):
            role: Role = "user" if source.persona_id is None else "persona"
            return Passage(source.said if source.origin == "typed" else source.text, role=role)
        message = source.message
        if not before and source.before and needs_before(message.text):
            before = source.before.text
        text = self._most_to_the_point(_parts(message.text))
        return Passage(text, before, message.role, message.sender)

    def _may_use(self, hit: Hit) -> bool:
        """False for an answer that was erased, is private, or has since been retired as a fact."""
        text, start, end = hit.passage.text, hit.reading.start, hit.reading.end
        is_hidden = any(gap.start() < end and gap.end() > start for gap in _HIDDEN.finditer(text))
        if is_hidden or isinstance(hit.source, Fact):
            return not is_hidden
        answer = sentences(text[:end])[-1:] + sentences(text[start:])[:1]
        return self._is_fit(hit.source, " ".join(answer))

    def _is_fit(self, told: Told, answer: str) -> bool:
        facts = facts_from_messages(self._index.db, [told.message.id])
        # What was told as past has been over from the start.
        retired = [fact for fact in facts if fact.ended not in (None, fact.time)]
        is_retired = any(stems(fact.value or fact.text) & stems(answer) for fact in retired)
        return not is_retired and self._may_quote(self._index.db, told)


def _refers_back(text: str) -> bool:
    return first_word(text) in listed("correcting") or any(map(is_pronoun, words(text)))


def _from_first(found: list[Told]) -> list[Told]:
    """Search's best find may have been passed over, as the question itself is."""
    return [replace(each, lag=each.lag - found[0].lag) for each in found]


def _lessened(hit: Hit, log_odds: float) -> Hit:
    chance = hit.reading.answers
    chance /= chance + (1 - chance) * math.exp(log_odds)
    return replace(hit, reading=hit.reading._replace(answers=chance))


def _likeliest_first(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.reading.answers)


def _parts(text: str) -> Iterator[str]:
    """The text on one line; a long one in overlapping parts that the reader can take whole."""
    said = text.split()
    step = max(1, len(said) * _PASSAGE_CHARACTERS // (2 * len(text) or 1))
    for start in range(0, max(1, len(said) - step), step):
        yield " ".join(said[start : start + 2 * step + 1])
