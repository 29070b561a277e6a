"""A story as the network sees it: patterns whose slots hold numbers in place of words.

Each name, place or thing gets the next free number when it is first met, so no word is unknown.
Nothing here tracks where anyone is or what they hold: that is the network's job.
"""

from collections.abc import Iterable
from typing import NamedTuple

from desktop_chat.models.story_clauses import UNREAD, Clause, read_statement
from desktop_chat.models.story_grammar import Mention
from desktop_chat.models.story_words import lexicon

EMPTY = 0
"""The number in a slot that a pattern does not use."""

_HANDLING = ("took", "dropped", "put", "gave")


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
        self._it = self._him = EMPTY
        for sentence in sentences:
            self.tell(sentence)

    def tell(self, sentence: str) -> None:
        self.sentences.append(sentence)
        for clause in read_statement(sentence):
            self._add(clause)

    def query(self, question: Clause) -> Query:
        """Slots for a question. What the story never named gets a number that it does not use."""
        slots = [EMPTY] * 3
        for place, mention in question.slots.items():
            slots[place - 1] = self.number(mention) or len(self.mentions) + place
        return Query(question.pattern, tuple(slots))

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

    def _add(self, clause: Clause) -> None:
        subject = clause.slots[1].text.lower() if 1 in clause.slots else ""
        by_pronoun = subject in lexicon().lists["subjects"] and self._subjects[0] != EMPTY
        slots = [EMPTY] * 3
        for place, mention in sorted(clause.slots.items()):
            if not (by_pronoun and place == 1):
                slots[place - 1] = self._introduce(mention)
        pattern = self._settle_left(clause, slots[1])
        if by_pronoun:
            pattern = pattern.replace("1", "they" if subject == "they" else "he")
        elif clause.time and pattern == "1 went to 2":
            pattern += f" {clause.time}"
        sentence = len(self.sentences) - 1
        named_in = self._subject_sentence if by_pronoun else sentence
        self.memories.append(Memory(pattern, (*slots, *self._subjects), sentence, named_in))
        if pattern != UNREAD:
            self._note_for_pronouns(pattern, slots, clause.slots[1])

    def _settle_left(self, clause: Clause, number: int) -> str:
        """ "Left the kitchen" and "left the football" are different verbs."""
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
        if words[1] in _HANDLING:
            self._handled.add(slots[1])
            self._it = slots[1]
        elif "went" in words or "in" in words:
            self._visited.add(slots[1])
        if not slots[0]:
            return
        if words[1] == "is" and subject.determiner and slots[0] not in self.actors:
            self._it = slots[0]
            return
        if slots[0] != self._subjects[0]:
            self._him = self._subjects[0]
        self._subjects = (slots[0], slots[2] if words[1] == "and" else EMPTY)
        self._subject_sentence = len(self.sentences) - 1
        self.actors.update(self._subjects)
