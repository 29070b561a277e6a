"""Finding the kept statement that answers a question, where no triple does.

Nearness alone would offer the e-mail password for the wifi's. So search only proposes: a fact
must have all that the question speaks of, and something of the kind that it asks for.
"""

from desktop_chat.core.facts import Fact, node_noun
from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.words import (
    WORD,
    content_words,
    has_word,
    is_a,
    is_pronoun,
    is_time,
    listed,
    looks_like_name,
    words,
)
from desktop_chat.knowledge.graph.entities import Entity
from desktop_chat.knowledge.graph.index import FactIndex, encoding
from desktop_chat.knowledge.graph.ontology import is_being, kinds_of, relation_named
from desktop_chat.knowledge.reader.clauses import Clause
from desktop_chat.store import facts as store

_CANDIDATES = 12
_LIKE_WORD = 0.5
_LIKE_QUESTION = 0.45


def search(index: FactIndex, clause: Clause, subject: Entity, *, triples: bool) -> Fact | None:
    """The newest of the facts that fit best. Without `triples`, only plain statements count."""
    wanted = _Wanted(clause, subject)
    if not wanted.needed or not (triples or wanted.spoken - wanted.mentioned):
        return None
    if subject.name:  # What is said of wugs holds for Zed.
        wanted.aliases = set(
            kinds_of(index.db, subject.persona_id, subject.node)[not subject.owner :]
        )
    near = dict(index.nearest(subject.persona_id, clause.text, _CANDIDATES))
    by_words = store.facts_with_words(index.db, subject.persona_id, wanted.needed, _CANDIDATES)
    ranked = [
        (wanted.fit(fact, near.get(fact, 0) >= _LIKE_QUESTION), fact.id, fact)
        for fact in {*by_words, *near}
        if fact.current and (triples or not fact.relation)
    ]
    fit, _, best = max(ranked, default=(0, 0, None))
    return best if fit else None


class _Wanted:
    def __init__(self, clause: Clause, subject: Entity) -> None:
        self.subject, self.aliases = subject, set[str]()
        found = words(clause.text)
        at = next((at for at, word in enumerate(found) if word in listed("asking")), len(found))
        self.wh, after = [*found[at : at + 2], "", ""][:2]
        self.category = ""
        if self.wh in ("what", "which", "how"):
            self.category = after if after in ("many", "much") else "".join(content_words(after))
        self.wh = self.wh.removesuffix("s")
        self.mentioned = set(content_words(" ".join(span.text for span in clause.mentions)))
        self.spoken = set(content_words(clause.text)) - listed("telling")
        if any(is_pronoun(span.text) for span in clause.mentions) and not subject.is_root:
            self.spoken.update(content_words(subject.noun))
        topic = self.spoken - {self.category}
        self.needed = topic - listed("light") or topic or self.spoken

    def fit(self, fact: Fact, is_near: bool) -> int:
        """0 if the fact does not answer; more is better."""
        text = f"{fact.text} {fact.said}" if fact.relation else fact.text
        told = set(content_words(" ".join([text, fact.subject, *fact.node.split("/")[1:]])))
        told -= {"user", "persona"}
        known = told.union(relation_named(fact.relation).nouns if fact.relation else [])
        if fact.node == self.subject.node or fact.node in self.aliases:
            known.update(content_words(self.subject.name))
        missing = [word for word in self.needed if not _is_among(word, known)]
        if len(missing) > 1 or self._is_someone_elses(fact):
            return 0
        if not self._has_answer(text, told - self.spoken):
            return 0
        if missing:
            is_noun = missing[0] in self.mentioned
            return int(is_near and bool(self.wh) and _is_reworded(missing[0], text, is_noun))
        return 2 + len(self.spoken & known)

    def _is_someone_elses(self, fact: Fact) -> bool:
        """What my sister bought is no answer to "what did I buy?"."""
        if self.wh == "who" or fact.node == self.subject.node or not self.subject.is_root:
            return False
        is_someone = "/" not in fact.node or is_being(node_noun(fact.node))
        named = content_words(f"{fact.subject} {node_noun(fact.node)}")
        return is_someone and self.spoken.isdisjoint(named)

    def _has_answer(self, text: str, extra: set[str]) -> bool:
        """`extra` is what the fact says and the question does not."""
        category = self.category
        typed = [word for word in WORD.findall(text) if extra.intersection(content_words(word))]
        has_name = any(map(looks_like_name, typed))
        has_number = any(word in listed("number") or any(map(str.isdigit, word)) for word in extra)
        if self.wh == "when" or category in listed("asking_time"):
            return is_time(text) or "every" in words(text)
        if self.wh == "where":
            return _has_place(text, extra) or (has_name and has_word(text, "visiting"))
        if self.wh == "who":
            return has_name or any(is_being(word) or is_a(word, "organization") for word in extra)
        if self.wh == "why":
            return "because" in words(text)
        if self.wh == "how" and category in listed("measuring") | {"many", "old", "far"}:
            return has_number or has_word(text, "time")
        if lexicon().is_noun(category) and category not in content_words(text):
            is_of_kind = any(is_a(word, category) for word in extra)
            return is_of_kind or (category != "colour" and (has_name or has_number))
        return bool(extra) or not self.wh


def _has_place(text: str, extra: set[str]) -> bool:
    found = words(text)
    for at, word in enumerate(found):
        after = content_words(" ".join(found[at + 1 : at + 4]))
        if word in listed("placing") and extra.intersection(after) and not is_time(after[0]):
            return True
    return has_word(text, "abroad")


def _is_among(word: str, told: set[str]) -> bool:
    """The word, or a kind of it: "car" is among "my red Skoda"."""
    is_wide = word in lexicon().everyday - {"car", "child"} or not lexicon().is_noun(word)
    return word in told or (not is_wide and any(lexicon().is_a(other, word) for other in told))


def _is_reworded(word: str, text: str, is_noun: bool) -> bool:
    """As "flight" is for "flying" and "pay" for "cost", but never "sister" for "brother"."""
    if is_being(word) or is_time(word) or looks_like_name(word):
        return False
    verbs = [
        other
        for other in set(words(text)) - listed("function")
        if lexicon().base(other) in lexicon().verbs and (not is_noun or other.endswith("ing"))
    ]
    if not verbs or not (is_noun or word in lexicon().verbs):
        return False
    vectors = encoding().shared_encoder().encode([word, *verbs])
    return bool((vectors[1:] @ vectors[0]).max() >= _LIKE_WORD)
