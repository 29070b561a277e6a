"""An answer from memory in the large data folder: `python -m benchmarks.answers`."""

import statistics
import time

from benchmarks.homes import LARGE, PERSON, filled_home
from desktop_chat.chat.app import App

QUESTIONS = (
    "what did I get for my birthday?",
    "where did I go on holiday?",
    "why was I angry with my neighbour?",
    "what happened to my dog?",
    "how did my job interview go?",
    "who helped me move house?",
    "what did I find in the attic?",
    "what was I scared of as a child?",
    "which exam did I fail?",
    "what did my boss say about my work?",
    "what went wrong with my car?",
    "what did I cook for my parents?",
    "where did I leave the kettle?",
    "what did my sister borrow?",
    "when did I win the lottery?",
    "what is my dentist called?",
    "do I like kites?",
    "why was I embarrassed at the wedding?",
    "what did I lose at the beach?",
    "what surprised me about my daughter?",
)


def timed_answers(app: App, persona_name: str | None) -> list[tuple[float, float]]:
    """Milliseconds by the clock and of the processor, for each whole turn that memory answered."""
    persona, times = app.persona(persona_name), []
    app.companion.warm_up(persona.id)
    for question in QUESTIONS:
        conversation = app.conversations.start(persona)
        clock, processor = time.perf_counter(), time.process_time()
        why = app.companion.say(conversation, question, seed=0).reply.why
        spent = 1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - processor)
        if why and why.source == "memory":
            times.append(spent)
    return times


def main() -> None:
    with filled_home(LARGE), App() as app:
        for who, name in (("a starter", None), ("a learned persona", PERSON)):
            clock, processor = zip(*timed_answers(app, name), strict=True)
            print(
                f"{who}, {len(clock)} answers: median {statistics.median(clock):.0f} ms,"
                f" slowest {max(clock):.0f} ms; of the processor"
                f" {statistics.median(processor):.0f} ms and {max(processor):.0f} ms"
            )


if __name__ == "__main__":
    main()
