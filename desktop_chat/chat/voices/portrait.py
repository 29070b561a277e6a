"""How a person writes, in a few figures."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from emoji import distinct_emoji_list
from sqlite_utils import Database

from desktop_chat.chat.discretion import without_codes
from desktop_chat.chat.voices.records import Portrait
from desktop_chat.core import paths
from desktop_chat.core.private_details import MASK
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.knowledge.recall import common_words
from desktop_chat.learning.sessions import with_masked_texts
from desktop_chat.store.messages import UNSPACED

LATEST_MESSAGES = 10_000
FAVOURITE_WORDS = 8
FAVOURITE_EMOJI = 6
FACTS_SHOWN = 3

_MIN_USES = 3
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff]|'(?=\w))+")
_CONTRACTED = re.compile(r"'.*|(?:m|s|t|re|ve)$")
_LONGEST_WORD = 20
_LONGEST_UNSPACED = 6
_SMILEY = re.compile(r"(?<!\S)(?:[:;=]-?[)(DPp]|<3|\^_?\^|[xX]D)(?!\S)")


def draw_portrait(db: Database, persona: Persona, history: Sequence[SavedMessage]) -> Portrait:
    """From the latest messages. One that holds a private detail gives no words."""
    own = [message for message in history if message.role == "persona"]
    hours = Counter(message.time.hour for message in own if message.time)
    # An export with dates but no clock has every message at midnight.
    has_clock = any(one.time and (one.time.hour or one.time.minute) for one in own)
    ids = {message.id for message in own[-LATEST_MESSAGES:]}
    ids.update(message.id for message in history[-LATEST_MESSAGES:])
    texts: list[str] = []
    others: list[str] = []
    for message, text in with_masked_texts(one for one in history if one.id in ids):
        (texts if message.role == "persona" else others).append(without_codes(text))
    is_unspaced = 2 * sum(bool(UNSPACED.search(text)) for text in texts) > len(texts)
    to_review = [
        fact for fact in Knowledge(db).facts(persona) if fact.needs_review and fact.current
    ]
    to_review.sort(key=lambda fact: (fact.persona_id is None, -fact.id))
    return Portrait(
        length=round(median(len(text if is_unspaced else text.split()) for text in texts)),
        length_unit="character" if is_unspaced else "word",
        question_share=sum(any(mark in text for mark in "?？؟") for text in texts) / len(texts),
        words=_favourite_words(texts, others),
        emoji=_favourite_emoji(texts),
        hours=tuple(hours[hour] for hour in range(24)) if has_clock else (),
        to_review=len(to_review),
        facts=tuple(fact.text for fact in to_review if fact.persona_id)[:FACTS_SHOWN],
    )


def _favourite_words(texts: list[str], others: list[str]) -> tuple[str, ...]:
    """Those used often, and far more than the rest of the chat or people at large use them."""
    uses, other_uses = _word_uses(texts), _word_uses(others)
    total, other_total, ranks = uses.total(), max(other_uses.total(), 1), _everyday_ranks()

    def weight(word: str) -> float:
        at_large = 0.1 / ranks.get(word.partition("'")[0], len(ranks) // 4)  # Zipf's law.
        usual = max(at_large, other_uses[word] / other_total)
        return uses[word] * math.log(uses[word] / total / usual)

    frequent = [
        word
        for word, count in uses.items()
        if count >= _MIN_USES and common_words().isdisjoint((word, _CONTRACTED.sub("", word)))
        if len(word) <= (_LONGEST_UNSPACED if UNSPACED.search(word) else _LONGEST_WORD)
    ]
    return tuple(sorted(frequent, key=lambda word: (-weight(word), word))[:FAVOURITE_WORDS])


def _word_uses(texts: list[str]) -> Counter[str]:
    """In how many messages each word is."""
    plain = (text.lower().replace("’", "'") for text in texts if MASK not in text)
    return Counter(word for text in plain for word in set(_WORD.findall(text)))


def _everyday_ranks() -> dict[str, int]:
    lists = sorted(paths.resource("private_details").glob("words-*.txt"), reverse=True)
    return {
        word: rank
        for listed in lists
        for rank, word in enumerate(listed.read_text("utf-8").split(), 1)
    }


def _favourite_emoji(texts: list[str]) -> tuple[str, ...]:
    uses: Counter[str] = Counter()
    for text in texts:
        uses.update(
            {*_SMILEY.findall(text), *(() if text.isascii() else distinct_emoji_list(text))}
        )
    ranked = sorted(uses, key=lambda one: (-uses[one], one))
    return tuple(one for one in ranked[:FAVOURITE_EMOJI] if uses[one] > 1)
