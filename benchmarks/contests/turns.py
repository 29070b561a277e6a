"""Our side of the reply contests: whole turns through the companion."""

import statistics
import time

from benchmarks.contests.rounds import Figures, Side
from desktop_chat.chat.personas.manage import find_persona
from desktop_chat.chat.turn.companion import Companion
from desktop_chat.chat.turn.free_talk import WRITERS
from desktop_chat.knowledge.reader.clauses import reading_of
from desktop_chat.models import listener
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.store.messages.conversations import start_conversation
from training.corpora.everyday import messages
from training.trial import trial

TURNS = 20


def timed_chat(companion: Companion, persona_name: str | None = None) -> Figures:
    """Milliseconds a turn. Only turns that sample and rank count: the others are quicker."""
    persona = find_persona(companion.db, persona_name)
    companion.warm_up(persona.id)
    conversation = start_conversation(companion.db, persona.id)
    # Every round has the same messages, and none may gain from the one before.
    shared_encoder().remembered.clear()
    listener.remembered.clear()
    reading_of.cache_clear()
    transcript, times = [], []
    for text in messages("long_chat")[:TURNS]:
        started = time.perf_counter()
        reply = companion.say(conversation.id, text, seed=conversation.id).reply
        elapsed = 1000 * (time.perf_counter() - started)
        counts = reply.why is not None and reply.why.source in WRITERS
        transcript.append((text, reply.text, counts))
        times += [elapsed] * counts
    slowest = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return {"cost": statistics.median(times), "p95": slowest, "transcript": transcript}


def ours() -> Side:
    yield {}
    while True:
        with trial() as chat:
            companion = chat.companion
            figures = timed_chat(companion)
        yield figures
