"""What memory found, worded as its teller would put it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english import fill, listing
from desktop_chat.knowledge.graph import Entity, relation_named

MOST_LISTED = 8

Verdict = Literal["", "yes", "no", "no_longer"]


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    facts: tuple[Fact, ...] = ()
    verdict: Verdict = ""
    """How the reply opens, by its name in phrases.json."""


def stated(entity: Entity, facts: Sequence[Fact], verdict: Verdict = "") -> Finding:
    """Facts of one relation, in one sentence that calls the entity what the question did."""
    first = facts[0]
    relation = first.relation or ""
    says, label = relation_named(relation).says, entity.name or entity.label
    if relation == "name" and not entity.is_root:
        says, label = "{S} be~ called {V}", entity.label
        if entity.node.is_one_of_several and entity.name:
            label = " other ".join(label.rsplit(" ", 1))
    if not first.current:
        says = _in_the_past(says)
    values = listing([fact.value or "" for fact in facts], "and" if first.positive else "or")
    text = fill(says, label, entity.plural, first.positive, R=relation, V=values)
    return Finding(text, tuple(facts), verdict)


def _in_the_past(says: str) -> str:
    before, agrees, after = says.partition("~")
    subject, _, verb = before.rpartition(" ")
    if verb == "was":
        return says
    return f"{subject} used to {verb}{after}" if agrees else says.replace(" is ", " was ")
