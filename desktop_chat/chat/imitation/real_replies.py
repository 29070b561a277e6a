"""What a learned person really replied to a like message, offered only where it fits."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from desktop_chat.chat.discretion import touches_a_secret
from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.imitation.memories import reminisce
from desktop_chat.chat.imitation.other_languages import foreign_history
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.knowledge.answers import dated
from desktop_chat.knowledge.recall import (
    NOWHERE,
    MessageIndex,
    Rows,
    content_words,
    message_index,
    stems,
)
from desktop_chat.learning.sessions import is_silence
from desktop_chat.models.encoders import Vectors, shared_encoder
from desktop_chat.store.messages import get_messages

MIN_LIKENESS = 0.78
MIN_CONTEXT_LIKENESS = 0.5
PARAPHRASE_LIKENESS = 0.92
MIN_SHARED_WORDS = 0.7
MAX_CANDIDATES = 3
MAX_FOREIGN_CANDIDATES = 6
MAX_REPLY_CHARACTERS = 240
MAX_RUN = 3

_SHORTLIST = 64
_EXAMINED = 8
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_]{3,}")


class Exchange(NamedTuple):
    before: SavedMessage | None
    """What was said before the prompt, unless the prompt opened a conversation."""
    prompt: SavedMessage
    reply: list[SavedMessage]
    """What the person answered at once."""
    likeness: float

    @property
    def text(self) -> str:
        return "\n".join(each.text for each in self.reply)

    def proposal(self) -> Proposal:
        evidence = tuple(map(dated, [self.prompt, *self.reply]))
        return Proposal(self.text, Why("history", evidence, self.likeness))


class HistoryReplies:
    def __init__(self, db: Database) -> None:
        self._db = db

    def warm_up(self, persona: Persona) -> None:
        message_index(self._db, persona.id)

    def reminisce(self, persona: Persona, message: SavedMessage) -> Proposal | None:
        """Answer "remember when we…?" and "what do you call me?", in the person's manner."""
        return reminisce(self._db, persona, message) if persona.kind == "learned" else None

    def candidates(
        self, persona: Persona, message: SavedMessage, history: Sequence[SavedMessage]
    ) -> list[Proposal]:
        if persona.kind != "learned" or not _network_is_ahead(history):
            return []
        said = {each.text for each in history}
        found: dict[str, Proposal] = {}
        for old in self.exchanges_like(persona, message.text, _EXAMINED):
            if old.likeness < MIN_LIKENESS or len(found) == MAX_CANDIDATES:
                break
            if (
                old.text not in said
                and _says_the_same(message.text, old.prompt.text, old.likeness)
                and _same_situation(history[-1] if history else None, old.prompt, old.before)
                and self.may_reuse(old, message.text)
            ):
                found.setdefault(old.text, old.proposal())
        return list(found.values())

    def foreign_candidates(self, persona: Persona, text: str) -> list[Proposal]:
        """In another language the network has little to offer, so the nearest will have to do.

        Each is the reply's first message, since a run soon goes on to that day's own business.
        """
        rows, likeness = foreign_history(self._db, persona.id).answered_like(text)
        near = self._exchanges(message_index(self._db, persona.id), rows, likeness, len(rows))
        openings = (old._replace(reply=old.reply[:1]) for old in near)
        usable = (old for old in openings if self.may_reuse(old, text))
        return [old.proposal() for old in islice(usable, MAX_FOREIGN_CANDIDATES)]

    def examples(self, persona: Persona, text: str, limit: int) -> list[tuple[str, str]]:
        """The nearest messages that the person answered, with the answers, to show their style."""
        if persona.kind != "learned":
            return []
        return [
            (old.prompt.text, old.text.replace("\n", " "))
            for old in self.exchanges_like(persona, text, 3 * limit)
            if len(old.prompt.text + old.text) <= MAX_REPLY_CHARACTERS
            and imitation.may_say(old.text)
            and not self._is_sensitive(old)
        ][:limit]

    def exchanges_like(self, persona: Persona, text: str, limit: int) -> Iterator[Exchange]:
        """Those whose prompts are nearest in meaning to an English text, the nearest first."""
        index = message_index(self._db, persona.id)
        query = shared_encoder().encode([text])[0]
        answered = index.imported & ~index.by_persona & index.by_persona[index.later]
        rows = index.nearest(query, _SHORTLIST, answered)
        return self._exchanges(index, rows, index.vectors(rows) @ query, limit)

    def may_reuse(self, old: Exchange, message: str) -> bool:
        return _travels(old.text, old.prompt.text, message) and not self._is_sensitive(old)

    def _is_sensitive(self, old: Exchange) -> bool:
        return any(one.mark or touches_a_secret(self._db, one) for one in (old.prompt, *old.reply))

    def _exchanges(
        self, index: MessageIndex, rows: Rows, likeness: Vectors, limit: int
    ) -> Iterator[Exchange]:
        for place in np.argsort(-likeness)[:limit]:
            if found := self._exchange(index, rows[place], float(likeness[place])):
                yield found

    def _exchange(self, index: MessageIndex, row: int, likeness: float) -> Exchange | None:
        rows = [index.earlier[row], row]
        while index.by_persona[after := index.later[rows[-1]]] and len(rows) < 2 + MAX_RUN:
            rows.append(after)
        by_id = {each.id: each for each in get_messages(self._db, index.ids[rows])}
        before, prompt, *run = (by_id.get(index.ids[each]) for each in rows)
        reply: list[SavedMessage] = []
        for earlier, later in zip([prompt, *run], run, strict=False):
            if not (earlier and later) or is_silence(earlier, later):
                break
            reply.append(later)
        if not (prompt and reply):
            return None
        opens = rows[0] == NOWHERE or (before and is_silence(before, prompt))
        return Exchange(None if opens else before, prompt, reply, likeness)


def _network_is_ahead(history: Sequence[SavedMessage]) -> bool:
    """A real reply is followed by a written one, so the network writes half at the least."""
    sources = [each.why.source for each in history if each.why]
    return [source for source in sources if source in ("model", "history")][-1:] != ["history"]


def _says_the_same(message: str, prompt: str, likeness: float) -> bool:
    """The encoder finds "I passed" like "I failed", and any two texts in another script alike."""
    if bool(imitation.find("negation", message)) != bool(imitation.find("negation", prompt)):
        return False
    new, old = stems(message), stems(prompt)
    if not "".join(new | old).isascii():
        return len(new & old) >= MIN_SHARED_WORDS * len(new | old)
    return new <= old or old <= new or likeness >= PARAPHRASE_LIKENESS


def _same_situation(
    last_said: SavedMessage | None,
    prompt: SavedMessage,
    before: SavedMessage | None,
) -> bool:
    old_words = content_words(prompt.text)
    if before is None:
        return True
    if before.role != "persona" and ("?" in before.text or "?" not in prompt.text):
        return False  # The reply may have been to the earlier message.
    if not imitation.find("leaning", prompt.text) and ("?" in prompt.text or len(old_words) > 2):
        return True
    if last_said is None:
        return False
    then, now = shared_encoder().encode([before.text, last_said.text])
    return bool(then @ now >= MIN_CONTEXT_LIKENESS)


def _travels(reply: str, prompt: str, message: str) -> bool:
    """Whether the reply stands apart from its day and from the old prompt's own details."""
    new_words = set(content_words(message))
    lost_words = set(content_words(prompt)) - new_words
    names = {word.lower() for word in _NAME.findall(reply) if word.istitle()}
    return (
        len(reply) <= MAX_REPLY_CHARACTERS
        and imitation.may_say(reply)
        and not imitation.find("of_the_moment", reply)
        and lost_words.isdisjoint(content_words(reply))
        and names <= new_words
    )
