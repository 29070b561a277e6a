"""Working out who or what a span stands for: "she", "my dog", "Bea", "the spare key"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Fact, node_noun
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.lexicon import lexicon, ontology_file
from desktop_chat.knowledge.ontology import (
    is_being,
    is_person,
    node_is_a,
    relation_for_noun,
    value_gist,
)
from desktop_chat.knowledge.reading import Clause, Span, read
from desktop_chat.knowledge.wording import possessive, without_article
from desktop_chat.knowledge.words import (
    fold,
    has_word,
    head_noun,
    is_a,
    is_plural,
    listed,
    looks_like_name,
    noun_phrase,
    words,
)
from desktop_chat.store import facts as store

_MESSAGES_BACK = 4
_PRONOUNS = ("female", "male", "plural", "neuter", "relative_pronoun")


@dataclass(frozen=True, slots=True)
class Entity:
    persona_id: int | None
    node: str
    label: str
    """As its teller would say it: "I", "my aunt", "the boiler code"."""
    plural: bool = False
    name: str = ""
    """The name that it was just called by, if any."""

    @property
    def is_root(self) -> bool:
        return self.node in (USER, PERSONA)

    @property
    def noun(self) -> str:
        return node_noun(self.node)


def is_pronoun(text: str) -> bool:
    return any(fold(text) in listed(name) for name in _PRONOUNS)


class Referents:
    """For one message. It only reads the store, and remembers what the message has mentioned."""

    def __init__(
        self,
        db: Database,
        persona: Persona,
        history: Sequence[SavedMessage] = (),
        *,
        speaker: str = USER,
    ) -> None:
        self.db, self.persona, self.history = db, persona, history
        user, itself = Entity(None, USER, "I"), Entity(persona.id, PERSONA, "I")
        self.me, self.you = (user, itself) if speaker == USER else (itself, user)
        self._found: dict[Span, list[Entity]] = {}
        self._mentioned: list[Entity] = []
        self._names: dict[str, Entity] = {}
        self._unsaid = self.me
        self._clause = Clause("", "chat", 1, True)

    def enter(self, clause: Clause) -> None:
        """Resolve the clause's mentions. Call this for each clause in turn."""
        first = (words(clause.text) or [""])[0]
        # "and lives in Leeds" goes on about the same person; "got a cat" is about the speaker.
        goes_on = first not in lexicon().verbs and first not in ("got", "am")
        subject = self.subject_of(self._clause) if goes_on and not clause.opens_sentence else None
        self._unsaid = subject or (self.you if clause.kind == "question" else self.me)
        self._clause = clause
        for span in clause.spans:
            if span.relation in ("none", "of", "has") and not span.asked:
                self.entities(span)

    def subject_of(self, clause: Clause) -> Entity | None:
        """Who the clause is about: its first mention, or what that mention owns."""
        if clause.kind == "chat":
            return None
        first = next((span for span in clause.spans if span.relation in ("none", "of")), None)
        if first is None or (first.start and words(clause.text)[0] in lexicon().verbs):
            return self._unsaid
        while owned := next(
            (s for s in clause.spans if s.subject is first and s.relation == "of"), None
        ):
            first = owned
        return next(iter(self.entities(first)), None)

    def owners(self, span: Span) -> list[Entity]:
        """The subjects of a span that has a relation."""
        return self.entities(span.subject) if span.subject else [self._unsaid]

    def entities(self, span: Span) -> list[Entity]:
        """Usually one; two for "my sister" when there are two; none for a stray pronoun."""
        if span not in self._found:
            found = self._found[span] = self._resolve(span)
            self._mentioned += [entity for entity in found[:1] if not entity.is_root]
        return self._found[span]

    def _resolve(self, span: Span) -> list[Entity]:
        word = fold(span.text)
        if word in listed("first_person"):
            return [self.me]
        if word in listed("second_person"):
            return [self.you]
        if is_pronoun(word):
            return self._antecedent(word, span)
        if span.relation in ("of", "has"):
            return [one for owner in self.owners(span)[:1] for one in self._belonging(owner, span)]
        if span.relation in ("named", "name") and span.subject:
            return self.entities(span.subject)
        if span.relation not in ("none", "bare", "named"):
            return []
        if named := self.by_name(span.text):
            return [named]
        noun = noun_phrase(span.text)
        about_kind = span.before in ("a", "an", "every") or any(
            other.subject is span and other.relation == "is_a" for other in self._clause.spans
        )
        is_name = looks_like_name(span.text.lower() if " " in word else span.text)
        is_name = is_name and not relation_for_noun(noun) and word not in listed("thing")
        if span.before != "the" and (about_kind or is_name):
            article = f"{span.before} " if span.before in ("a", "an") else ""
            plural = not article and self._is_plural(span)
            label = span.text if article or plural else span.text[:1].upper() + span.text[1:]
            return [
                Entity(
                    self.me.persona_id,
                    noun,
                    article + label,
                    plural,
                    "" if article or plural else label,
                )
            ]
        owner = self._unsaid if relation_for_noun(noun) and span.before != "the" else self.me
        return self._belonging(owner, span)

    def by_name(self, name: str) -> Entity | None:
        typed = value_gist("name", name)
        if len(words(name)) > 1 and lexicon().is_ordinary(words(name)[-1]) and name.islower():
            return None
        shown = name[:1].upper() + name[1:]
        for key in dict.fromkeys([typed, typed.removesuffix("s")]):
            shown = shown if key == typed else shown[:-1]
            if key in self._names:
                return replace(self._names[key], name=shown)
            for scope in (self.me.persona_id, self.you.persona_id):
                for fact in store.facts_with_value(self.db, scope, "name", key):
                    entity = self.entity_at(scope, fact.node)
                    if fact.current and entity.plural:
                        return Entity(scope, key, shown, name=shown)
                    if fact.current:
                        return entity if entity.is_root else replace(entity, name=shown)
        is_persona = [typed] == words(self.persona.name)[:1] and self.me.node == USER
        return self.you if is_persona else None

    def entity_at(self, persona_id: int | None, node: str) -> Entity:
        owner, _, _ = node.rpartition("/")
        if not owner:
            return Entity(persona_id, node, "I" if node in (USER, PERSONA) else node.title())
        had = [
            f
            for f in store.facts_about(self.db, persona_id, [owner], ["has"])
            if f.value_node == node
        ]
        noun = without_article(had[0].value or "") if had else node_noun(node)
        label = f"{possessive(self.entity_at(persona_id, owner).label)} {noun}"
        return Entity(persona_id, node, label, plural=is_plural(noun))

    def belongings(self, owner: Entity, phrase: str) -> list[str]:
        """The owner's nodes that the phrase fits, the latest first. Lost ones only if all are."""
        had = store.facts_about(self.db, owner.persona_id, [owner.node], ["has"])
        held = [fact.value_node for fact in had if fact.current and fact.value_node]
        lost = [fact.value_node for fact in had if fact.value_node and fact.value_node not in held]
        recent = [e.node for e in reversed(self._mentioned) if e.persona_id == owner.persona_id]
        noun = noun_phrase(phrase)
        told = store.nodes_under(self.db, owner.persona_id, owner.node, noun.rpartition(" ")[2])
        others = [
            n for n in (*recent, *told) if n.rpartition("/")[0] == owner.node and n not in lost
        ]
        for nodes in (dict.fromkeys(held + others), dict.fromkeys(lost)):
            exact = [node for node in nodes if node_noun(node) == noun]
            fitting = exact + [n for n in nodes if n not in exact and self._fits(owner, n, noun)]
            if fitting:
                return fitting if is_being(noun) else exact or fitting
        return []

    def names_of(self, entity: Entity) -> list[Fact]:
        found = store.facts_about(self.db, entity.persona_id, [entity.node], ["name"])
        return [fact for fact in reversed(found) if fact.current and fact.positive]

    def _fits(self, owner: Entity, node: str, noun: str) -> bool:
        known, head = node_noun(node), head_noun(noun)
        if not is_being(noun):
            return head == head_noun(known) and set(noun.split()) <= set(known.split())
        modifiers = [set(n.split()) - set(head_noun(n).split()) for n in (noun, known)]
        if all(modifiers) and modifiers[0] != modifiers[1] and is_person(noun):
            return False
        narrower = known in ("partner", "dog", "cat") and is_a(head, known)
        if narrower and (known == "partner" or self._clause.kind == "statement"):
            return True
        return (
            node_is_a(self.db, owner.persona_id, node, head)
            if "pet" in known or is_a(head, "animal")
            else is_a(known, head)
        )

    def _belonging(self, owner: Entity, span: Span) -> list[Entity]:
        plural = is_plural(span.text) if span.relation == "has" else self._is_plural(span)
        typed = without_article(span.text)
        if is_plural(typed) and not plural and is_being(typed):
            typed = typed[:-1]  # "my sisters a vet"
        whose = "the" if span.before == "the" and not is_being(typed) else possessive(owner.label)
        nodes = self.belongings(owner, span.text)
        name = next(
            (s.text for s in self._clause.spans if s.subject is span and s.relation == "named"), ""
        )
        name = "" if is_pronoun(name) else name
        telling = self._clause.kind == "statement" and span.mode == "yes"
        if name and not plural:
            nodes = self._called(owner, nodes, name, telling)
        elif telling and has_word(f"{span.before} {span.text}", "another") and is_being(typed):
            nodes = []
        elif telling and span.relation == "has" and is_plural(typed):
            nodes = [node for node in nodes if node_noun(node) == noun_phrase(typed)]
        elif telling and not plural:
            mentioned = [e.node for e in reversed(self._mentioned) if e.node in nodes]
            nodes = (mentioned or nodes)[:1]
        found = []
        for node in nodes or [self._free_node(owner, noun_phrase(span.text))]:
            known = self.entity_at(owner.persona_id, node)
            several = len(nodes) > 1 or (plural and nodes and is_being(typed))
            entity = (
                known if several else Entity(owner.persona_id, node, f"{whose} {typed}", plural)
            )
            if len(nodes) > 1 and (names := self.names_of(entity)) and not entity.plural:
                entity = replace(entity, label=f"{entity.label} {names[0].value}")
            elif name and "#" in node:
                entity = replace(entity, label=f"{entity.label} {name}")
            found.append(entity)
        if name and not plural:
            self._names[value_gist("name", name)] = found[0]
        return found

    def _called(self, owner: Entity, nodes: list[str], name: str, telling: bool) -> list[str]:
        """Of several sisters, the one with this name; else one with no name yet; else none."""
        known = self.by_name(name)
        if (
            known
            and known.node.rpartition("/")[0] == owner.node
            and (known.node in nodes or telling)
        ):
            return [known.node]
        taken = {entity.node for entity in self._names.values()}
        entities = [self.entity_at(owner.persona_id, node) for node in nodes if node not in taken]
        free = [e.node for e in entities if not e.plural and not self.names_of(e)]
        one_only = [
            n
            for n in nodes
            if any(is_a(node_noun(n), k) for k in ontology_file("kinds")["one_only"])
        ]
        return (free or one_only or ([] if telling else nodes))[:1]

    def _free_node(self, owner: Entity, noun: str) -> str:
        had = store.facts_about(self.db, owner.persona_id, [owner.node], ["has"])
        taken = {fact.value_node for fact in had} | {entity.node for entity in self._mentioned}
        node, count = f"{owner.node}/{noun}", 1
        while node in taken:
            count += 1
            node = f"{owner.node}/{noun}#{count}"
        return node

    def _is_plural(self, span: Span) -> bool:
        """A word that ends in "s" may only lack its apostrophe: "my sisters name is Jo"."""
        if not is_plural(span.text):
            return False
        if span.after in listed("plural_verb") or not span.after[-1:].isalnum():
            return True
        return (
            span.after in lexicon().verbs
            and not relation_for_noun(span.after)
            and span.after != "dog"
        )

    def _antecedent(self, pronoun: str, span: Span) -> list[Entity]:
        naming = any(
            s.subject is span and s.relation in ("name", "is_a") for s in self._clause.spans
        )
        for mentioned in self._earlier():
            fitting = [entity for entity in reversed(mentioned) if _agrees(pronoun, entity)]
            if pronoun not in listed("relative_pronoun") and not naming and len(fitting) > 1:
                # "My sister has a dog. She lives in Leeds."
                latest = fitting[0]
                fitting.sort(
                    key=lambda entity: latest.node.startswith(f"{entity.node}/"), reverse=True
                )
            if fitting:
                return fitting[:1]
        return []

    def _earlier(self) -> Iterator[list[Entity]]:
        """What each message mentioned, from this one backwards."""
        yield self._mentioned
        recent = self.history[-_MESSAGES_BACK:]
        for at in reversed(range(len(recent))):
            message = recent[at]
            if message.role == "user" or (message.why and message.why.source == "memory"):
                speaker = USER if message.role == "user" else PERSONA
                earlier = Referents(self.db, self.persona, recent[:at], speaker=speaker)
                for clause in read(message.text):
                    earlier.enter(clause)
                yield earlier._mentioned


def _agrees(pronoun: str, entity: Entity) -> bool:
    is_named = "/" not in entity.node
    if pronoun in listed("plural") or entity.plural:
        return entity.plural and pronoun in listed("plural") | listed("relative_pronoun")
    if pronoun in listed("neuter"):
        return not is_person(entity.noun)
    other_sex = "male" if pronoun in listed("female") else "female"
    if (
        pronoun not in listed("relative_pronoun")
        and head_noun(entity.noun) in ontology_file("kinds")[other_sex]
    ):
        return False
    return is_named or is_being(entity.noun)
