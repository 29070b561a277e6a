"""Small talk and "I don't know" in the words that a learned person really used.

They are looked up in the history each time, so what is erased there is gone from here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from sqlite_utils import Database

from desktop_chat.chat.built_in import small_talk_intent, stock_replies
from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.imitation.habits import length_of
from desktop_chat.chat.imitation.real_replies import Exchange, HistoryReplies
from desktop_chat.chat.taught import plain_words
from desktop_chat.core.records import Persona, Proposal, Why
from desktop_chat.knowledge.answers import dated
from desktop_chat.models.encoders import shared_encoder
from desktop_chat.store.messages import get_messages, imported_mentions

MAX_WORDS = 8
MIN_FIT = 0.4
"""An answer's cosine with the message or a stock reply. Under it, the subject changed."""

_EXAMINED = 16
_MENTIONS = 40
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_WORD = re.compile(r"[\w']+")


def own_small_talk(replies: HistoryReplies, persona: Persona, text: str) -> list[Proposal]:
    """The person's short answers to the same small talk: those that fit it, or were a habit."""
    intent = small_talk_intent(text, persona.name)
    if intent is None or intent not in imitation.phrases()["own_words"]["small_talk"]:
        return []
    answers = [
        old._replace(reply=old.reply[:1])
        for old in replies.exchanges_like(persona, text, _EXAMINED)
        if length_of(old.reply[0].text) <= MAX_WORDS
        and small_talk_intent(old.prompt.text, persona.name) == intent
    ]
    if not answers:
        return []
    encode = shared_encoder().encode
    fits = (encode([old.text for old in answers]) @ encode([text, *stock_replies(intent)]).T).max(1)
    openings = Counter(map(_opening, answers))
    return [
        old.proposal()
        for old, fit in zip(answers, fits, strict=True)
        if (fit >= MIN_FIT or openings[_opening(old)] > 1)
        and replies.may_reuse(old, old.prompt.text)
    ]


def own_not_knowing(db: Database, persona: Persona) -> Iterator[Proposal]:
    """The person's sentences that say that they do not know, and nothing more."""
    words = imitation.phrases()["own_words"]
    padding = set(words["padding"].split())
    for phrase in words["not_knowing"]:
        mentions = imported_mentions(db, persona.id, phrase.split(), _MENTIONS)
        for message in get_messages(db, [message_id for message_id, _ in mentions]):
            for sentence in _SENTENCE.findall(message.text) if message.role == "persona" else ():
                said = " ".join(_WORD.findall(sentence.lower().replace("’", "'")))
                if phrase in said and padding.issuperset(said.replace(phrase, "").split()):
                    # The rest of the message is not shown, as it may hold anything.
                    quoted = replace(message, text=sentence.strip())
                    yield Proposal(quoted.text, Why("history", (dated(quoted),)))


def _opening(old: Exchange) -> tuple[str, ...]:
    return tuple(plain_words(old.text)[:2])
