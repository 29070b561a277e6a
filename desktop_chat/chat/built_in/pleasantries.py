"""Greetings, thanks and questions about the app, matched as taught replies are."""

import contextlib
import functools
import hashlib
import json
import random
import re
from collections.abc import Sequence

import numpy as np

from desktop_chat.chat.built_in.scripts import pattern
from desktop_chat.chat.built_in.starters import shipped_starters
from desktop_chat.chat.taught import (
    ENGLISH,
    Match,
    Matcher,
    least_used,
    meaning,
    near_misses,
    plain_words,
    reader_for,
    unused,
    word_set,
)
from desktop_chat.core import paths
from desktop_chat.core.files import replacing
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why

BOT_INTENT = "are_you_a_bot"
# The reply model cannot be trusted with these, so they are answered even if that means a repeat.
_ALWAYS_ANSWERED = frozenset(
    {BOT_INTENT, "are_you_chatgpt", "do_you_have_feelings", "who_made_you", "privacy"}
    | {"what_can_you_do", "love_you"}
)
_MAX_WORDS = 16
_COSINE_BY_NEW_WORDS = (0.72, 0.8)


def small_talk(
    persona: Persona, text: str, history: Sequence[SavedMessage], rng: random.Random
) -> Proposal | None:
    """A ready-made reply that this conversation has not had, if the message is only small talk."""
    intent = small_talk_intent(text, persona.name)
    return _propose(persona, intent, history, rng) if intent else None


def admit_being_a_bot(
    persona: Persona, text: str, history: Sequence[SavedMessage], rng: random.Random
) -> Proposal | None:
    """Ask this before memory, where a persona's facts describe a human life."""
    if small_talk_intent(text, persona.name) != BOT_INTENT:
        return None
    return _propose(persona, BOT_INTENT, history, rng)


@functools.lru_cache(maxsize=1)
def small_talk_intent(text: str, name: str) -> str | None:
    if _asks_if_bot(text, name):
        return BOT_INTENT
    name_words = plain_words(name)
    clauses = [
        [word for word in plain_words(clause) if word not in name_words]
        for clause in re.split(r"[.,!?\n]+", text)
    ]
    clauses = [words for words in clauses if words]
    whole = [word for words in clauses for word in words]
    if len(whole) > _MAX_WORDS:
        return None
    if (intent := _intent_of(whole)) or len(clauses) < 2:
        return intent
    # "Morning! How are you?" is answered as its last part, if no part says anything more.
    intents = [_intent_of(words) for words in clauses if not word_set("fillers").issuperset(words)]
    return intents[-1] if intents and all(intents) else None


def stock_replies(intent: str) -> list[str]:
    return _intents()[intent]["replies"]


def warm_up_small_talk() -> None:
    _matcher()


def _asks_if_bot(text: str, name: str) -> bool:
    named = re.compile(rf"\b{re.escape(' '.join(plain_words(name)))}\b")
    for clause in re.split(r"[.,!?\n]+", text):
        said = " ".join(plain_words(clause))
        if pattern("honesty", "bot_questions").search(named.sub("", said).strip()):
            return True
        if pattern("honesty", "identity_questions").search(named.sub("_", said)):
            return True
    return False


def _intent_of(words: list[str]) -> str | None:
    words = [word for word in words if word.isalnum() or "'" in word]
    # Most messages say too much to be small talk, which is plain without the encoder.
    meant = set(words) - word_set("fillers") - word_set("courtesies")
    if _matcher().fewest_new_words(meant) >= len(_COSINE_BY_NEW_WORDS):
        return None
    match = _matcher().closest(" ".join(words))
    return list(_intents())[match.lesson] if match and _says_no_more(match) else None


def _says_no_more(match: Match) -> bool:
    """Stricter than for a taught reply: "thanks, I got the job" deserves a real answer."""
    if match.similarity == 1:
        return True
    new = set(match.words) - _matcher().vocabularies[match.lesson] - word_set("fillers")
    nearest = plain_words(match.prompt)
    return (
        len(new) < len(_COSINE_BY_NEW_WORDS)
        and match.similarity >= _COSINE_BY_NEW_WORDS[len(new)]
        and not near_misses.contradicts(match.words, [nearest])
        and not near_misses.shifts_question(match.words, nearest)
    )


def _propose(
    persona: Persona, intent: str, history: Sequence[SavedMessage], rng: random.Random
) -> Proposal | None:
    starter = shipped_starters().get(persona.voice) if persona.kind == "starter" else None
    own = starter.small_talk[intent] if starter else []
    neutral = _intents()[intent]["replies"]
    fresh = unused(own, history) or unused(neutral, history)
    if not fresh and intent not in _ALWAYS_ANSWERED:
        return None
    why = Why("taught", (f"Built-in small talk: {intent.replace('_', ' ')}",))
    return Proposal(least_used(fresh or own + neutral, history, rng), why)


@functools.cache
def _intents() -> dict[str, dict[str, list[str]]]:
    return json.loads(paths.resource("starters", "small_talk.json").read_bytes())


@functools.cache
def _matcher() -> Matcher:
    """The wordings are encoded on the first run only, and kept in the cache folder."""
    lessons = [intent["prompts"] for intent in _intents().values()]
    wordings = [plain_words(prompt) for prompts in lessons for prompt in prompts]
    reader = reader_for(multilingual=False)
    digest = hashlib.sha256(json.dumps([ENGLISH, wordings]).encode()).hexdigest()[:16]
    cached = paths.cache_folder() / f"small-talk-{digest}.npy"
    meanings: meaning.Meanings
    try:
        meanings = np.load(cached)
    except (OSError, ValueError, EOFError):
        meanings = reader.read(wordings)
        with contextlib.suppress(OSError):
            cached.parent.mkdir(parents=True, exist_ok=True)
            with replacing(cached) as scratch, scratch.open("wb") as file:
                np.save(file, meanings)
    return Matcher(lessons, meanings, reader)
