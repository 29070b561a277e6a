"""A story as the network sees it: patterns whose slots hold numbers in place of words.

Each name, place or thing gets the next free number when it is first met, so no word is unknown.
Nothing here tracks where anyone is or what they hold: that is the network's job.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from desktop_chat.models.story.clauses import UNREAD, Clause, read_statement
from desktop_chat.models.story.grammar import Mention
from desktop_chat.models.story.words import lexicon

EMPTY = 0
"""The number in a slot that a pattern does not use."""

_HANDLING = ("took", "dropped", "put", "gave")
_RELATIONS = frozenset(("of", "above", "below", "than"))


class Memory(NamedTuple):
    pattern: str
    slots: tuple[int, ...]
    """Its own three, then the last two subjects named before it, which a pronoun may stand for."""
    sentence: int
    subject_sentence: int
    """The sentence that names its subject: an earlier one, after a pronoun."""


class Query(NamedTuple):
    pattern: str
    slots: tuple[int, ...]
    memories: int
    sentences: int
    """How much of the story had been told when it was asked."""
    mentions: dict[int, Mention]
    """By slot: as the story words it, or else as the question does."""


class Story:
    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self.sentences: list[str] = []
        self.memories: list[Memory] = []
        self.mentions: dict[int, Mention] = {}
        """The latest wording for each number."""
        self.actors: set[int] = set()
        self._numbers: dict[str, int] = {}
        self._by_last_word: dict[str, list[int]] = {}
        self._handled: set[int] = set()
        self._visited: set[int] = set()
        self._subjects = (EMPTY, EMPTY)
        self._subject_sentence = 0
        self._named: list[int] = []
        self._group: list[int] = []
        """The subjects of the last sentence that named any."""
        self._it = self._him = EMPTY
        for sentence in sentences:
            self.tell(sentence)

    def tell(self, sentence: str) -> None:
        self.sentences.append(sentence)
        self._named = []
        for clause in read_statement(sentence):
            for each in self._spell_out_they(clause):
                self._add(each)
            if self._named and not _is_about_them(clause):
                self._group = list(dict.fromkeys(self._named))

    def query(self, question: Clause) -> Query:
        """Slots for a question. What the story never named gets a number that it does not use."""
        slots = [EMPTY] * 3
        for place, mention in question.slots.items():
            slots[place - 1] = self.number(mention) or len(self.mentions) + place
        mentions = {at: self.mentions.get(slots[at - 1], m) for at, m in question.slots.items()}
        return Query(
            question.pattern, tuple(slots), len(self.memories), len(self.sentences), mentions
        )

    def number(self, mention: Mention) -> int:
        """The number of something already named, or `EMPTY`."""
        word = mention.text.lower()
        if word in ("it", "them"):
            return self._it
        if word in ("him", "her"):
            return self._him
        if word in lexicon().lists["subjects"]:
            return self._subjects[0] if word != "they" else self._it
        if mention.key in self._numbers:
            return self._numbers[mention.key]
        # "The ball" is "the red ball", unless there is a blue one too.
        longer = self._by_last_word.get(mention.key, [])
        return longer[0] if len(longer) == 1 else EMPTY

    def _introduce(self, mention: Mention) -> int:
        number = self.number(mention)
        if not number:
            number = self._numbers[mention.key] = len(self.mentions) + 1
            words = mention.key.split()
            if len(words) > 1 and "of" not in words:
                self._by_last_word.setdefault(words[-1], []).append(number)
        if self._numbers.get(mention.key) == number:
            self.mentions[number] = mention
        return number

    def _spell_out_they(self, clause: Clause) -> list[Clause]:
        """The network follows a pair that goes somewhere. Other groups are taken one by one."""
        if not _is_about_them(clause) or not self._group:
            return [clause]
        if list(self._subjects) == self._group and clause.pattern in ("1 went to 2", "1 is in 2"):
            return [replace(clause, pattern="1 went to 2")]
        # Only one of them can hold a thing.
        group = self._group[:1] if clause.pattern.split()[1] in _HANDLING else self._group
        return [replace(clause, slots={**clause.slots, 1: self.mentions[n]}) for n in group]

    def _add(self, clause: Clause) -> None:
        sentence = len(self.sentences) - 1
        if clause.pattern == UNREAD:
            self.memories.append(Memory(UNREAD, (EMPTY,) * 3 + self._subjects, sentence, sentence))
            return
        subject = clause.slots[1]
        by_pronoun = (
            subject.key in lexicon().lists["subjects"]
            and self._subjects[0] != EMPTY
            and _RELATIONS.isdisjoint(clause.pattern.split())
        )
        slots = [EMPTY if by_pronoun else self._introduce(subject), EMPTY, EMPTY]
        if slots[0] and self._subjects[0] not in (EMPTY, slots[0]):
            self._him = self._subjects[0]
        for place in sorted(clause.slots)[1:]:
            slots[place - 1] = self._introduce(clause.slots[place])
        pattern = self._settle_left(clause, slots[1])
        if by_pronoun:
            pattern = pattern.replace("1", "they" if subject.key == "they" else "he")
        elif clause.time and pattern == "1 went to 2":
            pattern += f" {clause.time}"
        named_in = self._subject_sentence if by_pronoun else sentence
        self.memories.append(Memory(pattern, (*slots, *self._subjects), sentence, named_in))
        self._note_for_pronouns(pattern, slots, subject)

    def _settle_left(self, clause: Clause, number: int) -> str:
        """Leaving the kitchen and leaving the football are different verbs."""
        if clause.pattern != "1 left 2":
            return clause.pattern
        mention = clause.slots[2]
        is_place = number in self._visited or mention.key.split()[-1] in lexicon().lists["places"]
        is_thing = number in self._handled or (
            not is_place and mention.determiner not in ("the", "")
        )
        return "1 dropped 2" if is_thing else "1 is not in 2"

    def _note_for_pronouns(self, pattern: str, slots: list[int], subject: Mention) -> None:
        words = pattern.split()
        if subject.determiner:
            self._it = slots[0]
        if words[1] in _HANDLING:
            self._handled.add(slots[1])
            self._it = slots[1]
        elif "went" in words or "in" in words:
            self._visited.add(slots[1])
        is_a_thing = words[1] == "is" and subject.determiner and slots[0] not in self.actors
        if slots[0] and not is_a_thing:
            self._subjects = (slots[0], slots[2] if words[1] == "and" else EMPTY)
            self._subject_sentence = len(self.sentences) - 1
            self._named += filter(None, self._subjects)
            self.actors.update(self._subjects)


def _is_about_them(clause: Clause) -> bool:
    return 1 in clause.slots and clause.slots[1].key == "they"
