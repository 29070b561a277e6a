"""The facts that the Memory panel shows, gathered on the worker thread."""

from collections.abc import Callable
from dataclasses import dataclass

from desktop_chat.chat.app import App
from desktop_chat.core.facts import PERSONA, USER, Edge, Fact
from desktop_chat.core.records import Persona
from desktop_chat.ui.kit import MOST_ROWS, Row, wording
from desktop_chat.ui.memory.timeline import list_events

MOST_EDGES = 80
_MOST_EVENTS = 12
ALL, YOURS, OWN, TO_REVIEW = "All that is true", "From you", "Persona's own", "To review"
FILTERS: dict[str, Callable[[Fact], bool]] = {
    ALL: lambda fact: fact.current and not fact.needs_review,
    YOURS: lambda fact: fact.current and fact.persona_id is None,
    OWN: lambda fact: fact.current and fact.persona_id is not None,
    TO_REVIEW: lambda fact: fact.current and fact.needs_review,
    "No longer true": lambda fact: not fact.current,
}


@dataclass(frozen=True, slots=True)
class Listing:
    rows: list[Row]
    edges: list[Edge]
    """An event's has minus its key in place of a fact's id."""
    matching: int
    to_review: int


def list_facts(app: App, persona: Persona, query: str, chosen_filter: str) -> Listing:
    """The latest first: a learned persona's own before the user's, and any other's after them."""
    found = app.knowledge.facts(persona, query)
    facts = list(filter(FILTERS[chosen_filter], found))
    facts.sort(
        key=lambda fact: ((fact.persona_id is None) == (persona.kind == "learned"), -fact.id)
    )
    rows = [_row(fact, persona) for fact in facts[:MOST_ROWS]]
    listed = {row.key for row in rows}
    edges = [edge for edge in app.knowledge.graph(persona) if edge.fact_id in listed]
    if chosen_filter in (ALL, YOURS):
        ahead = [entry for entry in list_events(app, query) if entry.is_ahead][:_MOST_EVENTS]
        edges += [Edge("You", one.timing.split(",")[0], one.title, -one.event.key) for one in ahead]
    return Listing(rows, edges[-MOST_EDGES:], len(facts), sum(map(FILTERS[TO_REVIEW], found)))


def subject_of(fact: Fact, persona: Persona) -> str:
    called: dict[str, str] = {USER: "you", PERSONA: persona.name}
    subject = called.get(fact.subject, fact.subject)
    return f"About {subject}" if subject else "A note"


def _row(fact: Fact, persona: Persona) -> Row:
    day = wording.day_name(fact.time.date()) if fact.time else ""
    detail = " · ".join(filter(None, (subject_of(fact, persona), day, "Pinned" * fact.pinned)))
    return Row(
        fact.id, fact.text, detail, fact, "Review" * fact.needs_review, faded=not fact.current
    )
