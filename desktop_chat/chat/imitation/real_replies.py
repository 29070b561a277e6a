"""What a learned person really replied to a like message, offered only where it fits."""

import re
from collections.abc import Sequence

import numpy as np
from sqlite_utils import Database

from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.imitation.memories import dated, reminisce
from desktop_chat.chat.imitation.secrets import touches_a_secret
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.knowledge.recall.index import NOWHERE, MessageIndex, Rows, message_index
from desktop_chat.knowledge.recall.question import content_words, stems
from desktop_chat.learning.sessions import is_silence
from desktop_chat.models.encoders.minilm import Vectors, shared_encoder
from desktop_chat.store.search import get_messages

MIN_LIKENESS = 0.78
MIN_CONTEXT_LIKENESS = 0.5
PARAPHRASE_LIKENESS = 0.92
MIN_SHARED_WORDS = 0.7
MAX_CANDIDATES = 3
MAX_REPLY_CHARACTERS = 240
MAX_RUN = 3

_SHORTLIST = 64
_EXAMINED = 8
_NAME = re.compile(r"(?<=[\w,] )[^\W\d_]{3,}")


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
        index, rows, likeness = self._answered_like(persona, message.text)
        said = {each.text for each in history}
        found: dict[str, Proposal] = {}
        for place in np.argsort(-likeness)[:_EXAMINED]:
            if likeness[place] < MIN_LIKENESS or len(found) == MAX_CANDIDATES:
                break
            before, prompt, reply = self._exchange(index, rows[place])
            if not (prompt and reply):
                continue
            text = "\n".join(each.text for each in reply)
            if (
                text not in said
                and _says_the_same(message.text, prompt.text, likeness[place])
                and _same_situation(history[-1] if history else None, prompt, before)
                and _travels(text, prompt.text, message.text)
                and not any(touches_a_secret(self._db, each) for each in (prompt, *reply))
            ):
                why = Why("history", tuple(map(dated, [prompt, *reply])), float(likeness[place]))
                found.setdefault(text, Proposal(text, why))
        return list(found.values())

    def examples(self, persona: Persona, text: str, limit: int) -> list[tuple[str, str]]:
        """The nearest messages that the person answered, with the answers, to show their style."""
        if persona.kind != "learned":
            return []
        index, rows, likeness = self._answered_like(persona, text)
        found = []
        for row in rows[np.argsort(-likeness)[: 3 * limit]]:
            _, prompt, reply = self._exchange(index, row)
            said = " ".join(each.text for each in reply)
            if (
                prompt
                and reply
                and len(prompt.text + said) <= MAX_REPLY_CHARACTERS
                and imitation.may_say(said)
                and not any(m.mark or touches_a_secret(self._db, m) for m in (prompt, *reply))
            ):
                found.append((prompt.text, said))
        return found[:limit]

    def _answered_like(self, persona: Persona, text: str) -> tuple[MessageIndex, Rows, Vectors]:
        index = message_index(self._db, persona.id)
        query = shared_encoder().encode([text])[0]
        answered = index.imported & ~index.by_persona & index.by_persona[index.later]
        rows = index.nearest(query, _SHORTLIST, answered)
        return index, rows, index.vectors(rows) @ query

    def _exchange(
        self, index: MessageIndex, row: int
    ) -> tuple[SavedMessage | None, SavedMessage | None, list[SavedMessage]]:
        """The message before the prompt, the prompt, and what the person answered at once."""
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
        opens = rows[0] == NOWHERE or (before and prompt and is_silence(before, prompt))
        return None if opens else before, prompt, reply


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
