"""Working out who or what a span stands for: "she", "my dog", "Bea", "the spare key"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from sqlite_utils import Database

from desktop_chat.core.facts import PERSONA, USER, Node
from desktop_chat.core.records import Persona, SavedMessage
from desktop_chat.knowledge.english import (
    capitalised,
    first_word,
    fold,
    has_word,
    head_noun,
    is_a,
    is_plural,
    is_pronoun,
    lexicon,
    listed,
    looks_like_name,
    noun_phrase,
    ontology_file,
    without_article,
    words,
)
from desktop_chat.knowledge.graph import (
    Entity,
    belongings,
    encoding,
    entities,
    entity_at,
    is_being,
    is_person,
    is_pet,
    names_of,
    relation_for_noun,
    value_gist,
)
from desktop_chat.knowledge.reader.clauses import Clause, Span, read
from desktop_chat.store import facts as store

_MESSAGES_BACK = 4
_QUALIFYING_WORDS = 3


class Referents:
    """For one message. It only reads the store, and remembers what the message has mentioned."""

    def __init__(
        self,
        db: Database,
        persona: Persona,
        history: Sequence[SavedMessage] = (),
        *,
        speaker: Node = USER,
    ) -> None:
        self.db, self.persona, self.history = db, persona, history
        user, itself = Entity(None, USER, "I"), Entity(persona.id, PERSONA, "I")
        self.me, self.you = (user, itself) if speaker == USER else (itself, user)
        self._found: dict[Span, list[Entity]] = {}
        self.mentioned: list[Entity] = []
        self._names: dict[str, Entity] = {}
        self._unsaid = self.me
        self._clause = Clause("", "chat", 1, True)

    def as_of(self, at: int) -> "Referents":
        """For reading `history[at]` again."""
        speaker = USER if self.history[at].role == "user" else PERSONA
        return Referents(self.db, self.persona, self.history[:at], speaker=speaker)

    def describe_self(self) -> None:
        """Take "you", "she" and "he" for the speaker too, as a character card uses them."""
        self.you = self.me
        self.mentioned.append(self.me)

    def enter(self, clause: Clause) -> None:
        """Resolve the clause's mentions. Call this for each clause in turn."""
        # "and lives in Leeds" goes on about the same person; "got a cat" is about the speaker.
        opening = first_word(clause.text)
        goes_on = (
            not clause.opens_sentence
            and opening not in ("got", "am")
            and opening not in lexicon().verbs
        )
        previous = self.subject_of(self._clause) if goes_on else None
        if previous and relation_for_noun(previous.noun):
            previous = entity_at(self.db, previous.persona_id, previous.owner or previous.node)
        self._unsaid = self.you if clause.kind == "question" else previous or self.me
        self._clause = clause
        for span in clause.spans:
            if span.relation in ("none", "of", "has") and not span.asked:
                self.entities(span)

    def subject_of(self, clause: Clause) -> Entity | None:
        """Who the clause is about: its first mention, or what that mention owns."""
        if clause.kind == "chat":
            return None
        mentions = clause.mentions
        if not mentions or (clause.kind == "statement" and clause.opens_with_verb):
            return self._unsaid
        first = mentions[0]
        for span in mentions[1:]:
            is_owned = span.subject is first and span.relation == "of"
            if is_owned or (span.before, fold(span.text)) == ("and", "i"):
                first = span
        return next(iter(self.entities(first)), None)

    def owners(self, span: Span) -> list[Entity]:
        """The subjects of a span that has a relation."""
        if span.subject is None:
            # In a statement, a subject is left unsaid only if nobody is mentioned first.
            clause = self._clause
            earlier = [one for one in clause.mentions if one.start < span.start]
            if earlier and clause.kind == "statement" and span.relation not in ("of", "named"):
                return list(filter(None, [self.subject_of(replace(clause, spans=earlier))]))
            return [self._unsaid]
        subject, joined = span.subject, []
        if subject.before == "and" and subject.relation == "of":  # "my mum and dad"
            joined = [
                s
                for s in self._clause.mentions
                if s.after == "and" and s.subject is subject.subject
            ]
        elif span.relation not in ("of", "named", "name", "has", "age"):
            joined = self._partners_in(subject)
        return [entity for one in (*joined, subject) for entity in self.entities(one)]

    def _partners_in(self, subject: Span) -> list[Span]:
        """The other half of "my sister and I" or "me and my sister"."""
        word = fold(subject.text)
        others = [s for s in self._clause.mentions if s.relation == "of" and is_being(s.text)]
        if (subject.before, word) == ("and", "i"):
            return [s for s in others if s.start < subject.start][-1:]
        if (word, subject.after) == ("me", "and"):
            return [s for s in others if s.subject and s.subject.before == "and"][:1]
        return []

    def entities(self, span: Span) -> list[Entity]:
        """Usually one; two for "my sister" when there are two; none for a stray pronoun."""
        if span not in self._found:
            found = self._found[span] = self._resolve(span)
            self.mentioned += [entity for entity in found[:1] if not entity.is_root]
        return self._found[span]

    def by_name(self, name: str) -> Entity | None:
        typed = value_gist("name", name)
        # "Beas birthday" lacks only its apostrophe.
        for key in dict.fromkeys([typed, typed.removesuffix("s")]):
            shown = capitalised(name if key == typed else name[:-1])
            if key in self._names and _may_be_one(name, self._names[key].name):
                return replace(self._names[key], name=shown)
            for scope in (self.me.persona_id, self.you.persona_id):
                known = entities.holding(store.facts_with_value(self.db, scope, "name", key))
                if nodes := [one.node for one in known if _may_be_one(name, one.value or "")]:
                    entity = entity_at(self.db, scope, _likeliest(nodes, name, self._clause.text))
                    if entity.plural:
                        return Entity(scope, Node(key), shown, name=shown)
                    return entity if entity.is_root else replace(entity, name=shown)
        if typed != first_word(self.persona.name):
            return None
        return self.you if self.me.node == USER else self.me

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
        if span.relation in ("named", "name", "nickname") and span.subject:
            # One of "two kids, Amy and Ben" is known by name alone.
            alone = Entity(self.me.persona_id, Node(noun_phrase(word)), span.text, name=span.text)
            return [alone if one.plural else one for one in self.entities(span.subject)]
        if span.relation not in ("none", "bare", "named") or not words(word):
            return []
        if found := self.by_name(span.text) or self._unowned(span):
            return [found]
        is_attribute = relation_for_noun(word) and span.before != "the"
        return self._belonging(self._unsaid if is_attribute else self.me, span)

    def _unowned(self, span: Span) -> Entity | None:
        """A name not met before, or a kind: "Zed", "a wug"."""
        text, noun = span.text, Node(noun_phrase(span.text))
        if span.before == "the" or relation_for_noun(noun):
            return None
        scope = self.me.persona_id
        if span.before in ("a", "an", "every"):
            return Entity(scope, noun, f"{span.before} {text}")
        is_role = is_being(noun) and noun not in lexicon().proper
        is_name = looks_like_name(text.lower() if " " in text else text) and not is_role
        if not is_name and not self._told_of(span, "is_a") and not (text.istitle() and span.start):
            return None
        if _is_plural(span):
            return Entity(scope, noun, text, plural=True)
        return Entity(scope, noun, capitalised(text), name=capitalised(text))

    def _told_of(self, span: Span, *relations: str) -> list[Span]:
        return [s for s in self._clause.spans if s.subject is span and s.relation in relations]

    def _belonging(self, owner: Entity, span: Span) -> list[Entity]:
        typed = without_article(span.text)
        plural = is_plural(typed) if span.relation == "has" else _is_plural(span)
        name = next((s.text for s in self._told_of(span, "named") if not is_pronoun(s.text)), "")
        nodes = self._choose(owner, span, "" if plural else name, plural)
        known = [entity_at(self.db, owner.persona_id, node) for node in nodes]
        if len(known) > 1:
            return [self._told_apart(entity) for entity in reversed(known)]
        if known and is_being(typed) and (plural or is_plural(typed) or known[0].plural):
            entity = known[0]
        else:
            if is_being(typed) and is_plural(typed) and not plural:
                typed = typed[:-1]  # "my sisters a vet"
            node = nodes[0] if nodes else self._free_node(owner, noun_phrase(span.text))
            entity = owner.owning(node, typed, plural=plural)
            if span.before == "the" and not is_a(typed, "pet"):
                entity = replace(entity, label=f"the {typed}")
        if name and not plural:
            self._names[value_gist("name", name)] = replace(entity, name=name)
            entity = (
                replace(entity, name=capitalised(name)) if entity.node.is_one_of_several else entity
            )
        return [entity]

    def _choose(self, owner: Entity, span: Span, name: str, plural: bool) -> list[Node]:
        """The known nodes that the span means; none if it brings in a new one."""
        telling = self._clause.kind == "statement" and span.mode == "yes"
        acquiring = telling and span.relation == "has"
        noun = noun_phrase(span.text)
        recent = [
            entity.node
            for entity in reversed(self.mentioned)
            if (entity.persona_id, entity.owner) == (owner.persona_id, owner.node)
            and entities.fits(self.db, owner.persona_id, entity.node, noun)
        ]
        nodes = list(dict.fromkeys(recent + belongings(self.db, owner, noun, lost=not acquiring)))
        if telling and not nodes and not acquiring and is_pet(noun):
            pets = belongings(self.db, owner, "pet")  # "My beagle" is the dog already known.
            nodes = [node for node in pets if is_a(noun, node.noun)]
        if name:
            return self._called(owner, nodes, name, span.mode)
        if telling and is_being(noun) and has_word(f"{span.before} {span.text}", "another"):
            return nodes[1:2] if span.relation == "of" else []
        if acquiring and plural:
            return [node for node in nodes if node.noun == noun][:1]
        return nodes[:1] if telling and not plural else nodes

    def _called(self, owner: Entity, nodes: list[Node], name: str, mode: str) -> list[Node]:
        """Of several sisters, the one with this name; else one with no name yet; else none."""
        for node in nodes:
            if any(
                _may_be_one(name, f.value or "") for f in names_of(self.db, owner.persona_id, node)
            ):
                return [node]
        known = self.by_name(name)
        if known and known.node in nodes:
            return [known.node]
        is_statement = self._clause.kind == "statement"
        if is_statement and mode == "past" and not self._clause.endings:
            return []  # A childhood's cat is not today's.
        taken = {entity.node for entity in self._names.values()}
        for node in nodes:
            nameless = node not in taken and not names_of(self.db, owner.persona_id, node)
            only = any(is_a(node.noun, kind) for kind in ontology_file("kinds")["one_only"])
            if (nameless and not entity_at(self.db, owner.persona_id, node).plural) or only:
                return [node]
        return [] if is_statement and mode != "no" else nodes[:1]

    def _told_apart(self, entity: Entity) -> Entity:
        names = [] if entity.plural else names_of(self.db, entity.persona_id, entity.node)
        return replace(entity, name=names[0].value or "") if names else entity

    def _free_node(self, owner: Entity, noun: str) -> Node:
        taken = {fact.value_node for fact in entities.facts_of(self.db, owner, "has")}
        taken |= {entity.node for entity in self.mentioned}
        numbered = (owner.node.owning(noun, number) for number in count(1))
        return next(node for node in numbered if node not in taken)

    def _antecedent(self, pronoun: str, span: Span) -> list[Entity]:
        wants_latest = pronoun in listed("relative_pronoun") or self._told_of(span, "name", "is_a")
        for mentioned in self._earlier():
            if fitting := [entity for entity in reversed(mentioned) if _agrees(pronoun, entity)]:
                # "My sister has a dog. She lives in Leeds." is about the sister.
                owners = [entity for entity in fitting if entity.node == fitting[0].owner]
                return (fitting if wants_latest else owners or fitting)[:1]
        return []

    def _earlier(self) -> Iterator[list[Entity]]:
        """What each message mentioned, from this one backwards. Sampled replies may ramble."""
        yield self.mentioned
        for at in range(len(self.history) - 1, -1, -1)[:_MESSAGES_BACK]:
            message = self.history[at]
            if message.role == "user" or self._recites(at):
                earlier = self.as_of(at)
                for clause in read(message.text):
                    earlier.enter(clause)
                # "The key" in a reply is the user's key, which their own message mentions.
                yield [
                    entity
                    for entity in earlier.mentioned
                    if entity.persona_id is None or not entity.label.startswith("the ")
                ]

    def _recites(self, at: int) -> bool:
        """The reply came from memory, and does more than say back what it was just told."""
        why = self.history[at].why
        if not why or why.source != "memory":
            return False
        is_brought_up = why.kind == "bringing up" or not at
        return is_brought_up or any(c.kind == "question" for c in read(self.history[at - 1].text))


def _likeliest(namesakes: list[Node], name: str, text: str) -> Node:
    """The latest, unless the name is qualified, as in "Mike from work" or "Mike the vet"."""
    after = words(text.partition(name)[2])[:_QUALIFYING_WORDS]
    if len(namesakes) == 1 or not after or after[0] not in {"the", *listed("preposition")}:
        return namesakes[0]
    vectors = encoding().shared_encoder().encode([" ".join(after), *(n.noun for n in namesakes)])
    return namesakes[int((vectors[1:] @ vectors[0]).argmax())]


def _may_be_one(name: str, other: str) -> bool:
    """Sam may be Sam Okoye, but Sam Lindt is not."""
    first, second = ({w.removesuffix("s") for w in words(each)} for each in (name, other))
    return first <= second or second <= first


def _is_plural(span: Span) -> bool:
    """A word that ends in "s" may only lack its apostrophe: "my sisters name is Jo"."""
    if not is_plural(span.text):
        return False
    if span.after in listed("plural_verb") or not span.after[-1:].isalnum():
        return True
    is_owned = relation_for_noun(span.after) or is_being(span.after)
    return lexicon().base(span.after) in lexicon().verbs and not is_owned


def _agrees(pronoun: str, entity: Entity) -> bool:
    if pronoun in listed("relative_pronoun"):
        return True
    if pronoun in listed("plural") or entity.plural:
        return entity.plural and pronoun in listed("plural")
    if pronoun in listed("neuter"):
        return not is_person(entity.noun)
    other_sex = "male" if pronoun in listed("female") else "female"
    can_be = not entity.owner or is_being(entity.noun)
    return can_be and head_noun(entity.noun) not in ontology_file("kinds")[other_sex]
