"""Admitting ignorance of the world, where the reply model would invent an answer."""

import random
from collections.abc import Sequence

from desktop_chat.chat.built_in.scripts import detects, pattern, script
from desktop_chat.chat.taught import least_used, plain_words, telling_sentences, unused
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why


def admit_ignorance(
    persona: Persona, text: str, rng: random.Random, history: Sequence[SavedMessage] = ()
) -> Proposal | None:
    if not any(map(asks_about_the_world, telling_sentences(text)[-2:])):
        return None
    replies = script("unknowable")["replies"]
    own = replies.get(persona.voice, []) if persona.kind == "starter" else []
    reply = least_used(unused(own, history) or replies["everyday"], history, rng)
    return Proposal(reply, Why("taught", ("Built-in: it has no knowledge of the world",)))


def asks_about_the_world(sentence: str) -> bool:
    question = bare_question(sentence)
    return question is not None and detects("world_question", [question])


def bare_question(sentence: str) -> str | None:
    """The question without its "do you know", or None if it is no question or a personal one."""
    said = question = " ".join(plain_words(sentence))
    while lead_in := pattern("unknowable", "lead_ins").match(question):
        question = question[lead_in.end() :].lstrip()
    asks = "?" in sentence or pattern("unknowable", "openers").match(question)
    if not (asks or said.startswith(("tell me", "do you know"))) or " " not in question:
        return None
    impersonal = pattern("unknowable", "anyone").sub("", question)
    return None if pattern("unknowable", "personal").search(impersonal) else question
