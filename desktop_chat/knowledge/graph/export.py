"""The store as a graph, as JSON and as Turtle."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from urllib.parse import quote

from desktop_chat.core.facts import PERSONA, USER, Edge, Fact, Node
from desktop_chat.knowledge.english import ontology_file

_PREFIXES = """@prefix : <urn:desktop-chat:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def as_edges(facts: Sequence[Fact], persona_name: str) -> list[Edge]:
    """The current triples. A relative or a pet is one node, under its name if it has one."""
    labels = {(fact.persona_id, fact.node): fact.subject for fact in facts}
    labels = {
        key: {USER: "You", PERSONA: persona_name}.get(key[1], label)
        for key, label in labels.items()
    }
    edges = []
    for fact in facts:
        source = labels[fact.persona_id, fact.node]
        if fact.current and fact.relation and fact.value and fact.value != source:
            label = fact.relation.replace("_", " ")
            target = labels.get((fact.persona_id, fact.value_node or Node()), fact.value)
            if fact.value_node and target.lower() not in fact.value.lower():
                label = f"has {fact.value}"
            if not fact.positive:
                label = {"likes": "dislikes", "has": "has not"}.get(label, f"not {label}")
            edges.append(Edge(source, label, target, fact.id))
    return edges


def as_json(facts: Sequence[Fact]) -> str:
    records = [asdict(fact) | {"current": fact.current} for fact in facts]
    return json.dumps(records, ensure_ascii=False, indent=2, default=lambda t: t.isoformat()) + "\n"


def as_turtle(facts: Sequence[Fact]) -> str:
    """Every fact is an rdf:Statement with its dates; those that hold are asserted as well."""
    lines = [_PREFIXES]
    for name, relation in ontology_file("relations").items():
        kind = "owl:FunctionalProperty" if relation.get("single") else "rdf:Property"
        inverse = _iri("relation", relation["inverse"])
        lines.append(f"{_iri('relation', name)} a {kind} ; owl:inverseOf {inverse} .")
    for fact in facts:
        scope = "node" if fact.persona_id is None else f"persona-{fact.persona_id}"
        subject = _iri(scope, fact.node)
        parts = [f"rdfs:label {_literal(fact.text)}", f"rdf:subject {subject}"]
        if fact.relation and fact.value:
            relation = _iri("relation", fact.relation)
            value = _iri(scope, fact.value_node) if fact.value_node else _literal(fact.value)
            parts += [f"rdf:predicate {relation}", f"rdf:object {value}"]
            if fact.current and fact.positive:
                lines.append(f"{subject} {relation} {value} .")
        parts += [f":positive {json.dumps(fact.positive)}", f":current {json.dumps(fact.current)}"]
        times = (("said", fact.time), ("ended", fact.ended))
        parts += [f':{name} "{time.isoformat()}"^^xsd:dateTime' for name, time in times if time]
        lines.append(f":fact-{fact.id} a rdf:Statement ;\n    " + " ;\n    ".join(parts) + " .")
    return "\n".join(lines) + "\n"


def _iri(kind: str, name: str) -> str:
    return f"<urn:desktop-chat:{kind}:{quote(name)}>"


def _literal(text: str) -> str:
    """JSON's string escapes are all valid in Turtle."""
    return json.dumps(text, ensure_ascii=False)
