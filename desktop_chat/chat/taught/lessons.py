"""Replies that the user has taught a persona."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlite_utils import Database

from desktop_chat.chat.taught.matching.words import plain_words
from desktop_chat.chat.taught.variety import least_used
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.store import taught
from desktop_chat.store.database import transaction

if TYPE_CHECKING:
    from desktop_chat.chat.taught.matching.matcher import Matcher
    from desktop_chat.chat.taught.matching.readers import Reader

MAX_PROMPTS = 50_000
MAX_CHARACTERS = 20_000
ENGLISH = "axes-8/all-MiniLM-L6-v2-int8"
MULTILINGUAL = "axes-8/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True, slots=True)
class Lesson:
    """The wordings that share one set of replies. It has the id of the first."""

    id: int
    prompts: tuple[str, ...]
    replies: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Counts:
    prompts: int
    replies: int


@dataclass(frozen=True, slots=True)
class _Loaded:
    persona_id: int
    revision: int
    lessons: list[Lesson]
    matcher: "Matcher | None"


class TaughtReplies:
    """Use it on the thread that opened the store. Listing and deleting load no model."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._loaded: _Loaded | None = None

    def reply(
        self, persona: Persona, text: str, rng: random.Random, history: Sequence[SavedMessage] = ()
    ) -> Proposal | None:
        loaded = self._load(persona.id)
        match = loaded.matcher and loaded.matcher.match(text)
        if not match:
            return None
        reply = least_used(loaded.lessons[match.lesson].replies, history, rng)
        return Proposal(reply, Why("taught", (match.prompt,), match.similarity))

    def warm_up(self, persona_id: int) -> None:
        self._load(persona_id)

    def catch_up(self, persona_id: int, limit: int = 24) -> bool:
        """Encode up to `limit` prompts that `teach` left for later. True if more are left."""
        unread = taught.unread_prompts(self._db, persona_id, limit + 1)
        if unread:
            from desktop_chat.chat.taught.matching.readers import reader_for

            reader = reader_for(multilingual=self.is_multilingual(persona_id))
            vectors = _vectors(reader, unread[:limit])
            with transaction(self._db):
                taught.fill_vectors(self._db, persona_id, _encoder_name(reader), vectors)
        return len(unread) > limit

    def count_unread(self, persona_id: int) -> int:
        return len(taught.unread_prompts(self._db, persona_id, MAX_PROMPTS))

    def teach(
        self,
        persona_id: int,
        pairs: Iterable[tuple[str, str]],
        *,
        replace: bool = False,
        multilingual: bool | None = None,
        later: bool = False,
    ) -> Counts:
        """Learn all the pairs or none. Returns how many distinct prompts and replies they hold.

        With `replace`, as for a correction, the prompts lose their earlier replies. With
        `multilingual`, all that the persona was taught changes over to that choice of encoder.
        With `later`, the prompts count at once too, but are left for `catch_up` to encode.
        """
        pairs = _checked(pairs)
        outdated = []
        if replace:
            keys = {_key(prompt) for prompt, _ in pairs}
            outdated = [prompt for prompt, _ in self.pairs(persona_id) if _key(prompt) in keys]
        self._write(persona_id, pairs, outdated, multilingual, later=later)
        return Counts(len({prompt for prompt, _ in pairs}), len({reply for _, reply in pairs}))

    def save_lesson(
        self,
        persona_id: int,
        prompts: Sequence[str],
        replies: Sequence[str],
        *,
        lesson_id: int | None = None,
    ) -> None:
        """Add a lesson, or put it in the place of another. Blank entries are dropped."""
        pairs = [(one, other) for one in prompts for other in replies]
        pairs = [pair for pair in pairs if all(map(str.strip, pair))]
        if not pairs:
            raise UserError("A taught reply needs at least one prompt and one reply.")
        self._write(persona_id, _checked(pairs), self._prompts_of(persona_id, lesson_id))

    def delete_lesson(self, persona_id: int, lesson_id: int) -> None:
        with transaction(self._db):
            taught.delete_replies(self._db, persona_id, self._prompts_of(persona_id, lesson_id))
            taught.delete_unanswered_prompts(self._db)

    def pairs(self, persona_id: int) -> list[tuple[str, str]]:
        return [(prompt, reply) for _, prompt, reply in taught.taught_rows(self._db, persona_id)]

    def lessons(self, persona_id: int) -> list[Lesson]:
        replies: dict[tuple[int, str], list[str]] = {}
        for prompt_id, prompt, reply in taught.taught_rows(self._db, persona_id):
            replies.setdefault((prompt_id, prompt), []).append(reply)
        groups: dict[frozenset[str], list[tuple[int, str]]] = {}
        for numbered in sorted(replies):
            groups.setdefault(frozenset(replies[numbered]), []).append(numbered)
        return [
            Lesson(group[0][0], tuple(prompt for _, prompt in group), tuple(replies[group[0]]))
            for group in groups.values()
        ]

    def is_multilingual(self, persona_id: int) -> bool:
        return MULTILINGUAL in taught.prompt_encoders(self._db, persona_id).values()

    def _prompts_of(self, persona_id: int, lesson_id: int | None) -> Sequence[str]:
        found = (lesson.prompts for lesson in self.lessons(persona_id) if lesson.id == lesson_id)
        return next(found, ())

    def _write(
        self,
        persona_id: int,
        pairs: list[tuple[str, str]],
        outdated: Sequence[str],
        multilingual: bool | None = None,
        *,
        later: bool = False,
    ) -> None:
        from desktop_chat.chat.taught.matching.readers import choose_reader, reader_for

        known = taught.prompt_encoders(self._db, persona_id)
        prompts = dict.fromkeys([*known, *(prompt for prompt, _ in pairs)])
        if len(prompts) > MAX_PROMPTS:
            raise UserError(
                f"That would make {len(prompts):,} taught prompts; a persona holds {MAX_PROMPTS:,}."
            )
        if multilingual is None:
            reader = reader_for(multilingual=MULTILINGUAL in known.values())
        else:
            reader = choose_reader(multilingual=multilingual)
        encoder = _encoder_name(reader)
        # Encoding is slow, so it comes before the write lock is taken.
        fresh = [prompt for prompt in prompts if known.get(prompt) != encoder]
        vectors = dict.fromkeys(fresh, b"") if later else _vectors(reader, fresh)
        with transaction(self._db):
            taught.delete_replies(self._db, persona_id, outdated)
            taught.save_prompts(self._db, persona_id, encoder, vectors)
            taught.add_replies(self._db, persona_id, pairs)
            taught.delete_unanswered_prompts(self._db)

    def _load(self, persona_id: int) -> _Loaded:
        while True:
            revision = taught.taught_revision(self._db)
            loaded = self._loaded
            if loaded and (loaded.persona_id, loaded.revision) == (persona_id, revision):
                return loaded
            lessons = self.lessons(persona_id)
            vectors = taught.prompt_vectors(self._db, persona_id)
            # A command may have written between the two reads.
            if revision == taught.taught_revision(self._db):
                matcher = self._matcher(persona_id, lessons, vectors) if lessons else None
                self._loaded = _Loaded(persona_id, revision, lessons, matcher)

    def _matcher(
        self, persona_id: int, lessons: list[Lesson], vectors: dict[str, bytes]
    ) -> "Matcher":
        from desktop_chat.chat.taught.matching.matcher import Matcher
        from desktop_chat.chat.taught.matching.meaning import from_bytes
        from desktop_chat.chat.taught.matching.readers import reader_for

        wordings = [lesson.prompts for lesson in lessons]
        meanings = from_bytes([vectors[prompt] for prompts in wordings for prompt in prompts])
        reader = reader_for(multilingual=self.is_multilingual(persona_id))
        unread = {prompt for prompt, vector in vectors.items() if not vector}
        return Matcher(wordings, meanings, reader, unread)


def _encoder_name(reader: "Reader") -> str:
    return MULTILINGUAL if reader.multilingual else ENGLISH


def _vectors(reader: "Reader", prompts: Sequence[str]) -> dict[str, bytes]:
    meanings = reader.read([plain_words(prompt) for prompt in prompts])
    return {prompt: row.tobytes() for prompt, row in zip(prompts, meanings, strict=True)}


def _key(prompt: str) -> str:
    return " ".join(plain_words(prompt)) or prompt


def _checked(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    pairs = [(prompt.strip(), reply.strip()) for prompt, reply in pairs]
    for prompt, reply in pairs:
        if not prompt:
            raise UserError(f'The reply "{reply[:40]}" needs a prompt.')
        if not reply:
            raise UserError(f'The prompt "{prompt[:40]}" needs a reply.')
        if max(len(prompt), len(reply)) > MAX_CHARACTERS:
            raise UserError(
                f'The prompt "{prompt[:40]}" or its reply is over {MAX_CHARACTERS:,} characters.'
            )
    return pairs
