"""English words: their base forms, and the built-in is-a links from WordNet and kinds.json."""

import functools
import json
import lzma
from typing import Any

from desktop_chat.core import paths

_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""))
_VERB_ENDINGS = (("ied", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))


@functools.cache
def ontology_file(name: str) -> Any:
    return json.loads(paths.resource("ontology", f"{name}.json").read_bytes())


def _read_wordnet() -> dict[str, Any]:
    tables: dict[str, Any] = {}
    with lzma.open(paths.resource("ontology", "wordnet.jsonl.xz")) as lines:
        for name, piece in map(json.loads, lines):
            table = tables.setdefault(name, type(piece)())
            (table.update if isinstance(piece, dict) else table.extend)(piece)
    return tables


class Lexicon:
    def __init__(self) -> None:
        wordnet = _read_wordnet()
        self.nouns: dict[str, str] = wordnet["nouns"]
        self._parents: list[str] = wordnet["parents"]
        self._inside: dict[str, list[int]] = wordnet["inside"]
        self.proper, self.verbs, self.modifiers, self.common = (
            frozenset(wordnet[name]) for name in ("proper", "verbs", "modifiers", "common")
        )
        self._plurals: dict[str, str] = wordnet["plurals"] | {"people": "person"}
        self._verb_forms: dict[str, str] = wordnet["verb_forms"]

        kinds = ontology_file("kinds")
        self._same = {word: usual for usual, words in kinds["same"].items() for word in words}
        self._above: dict[str, list[str]] = {}
        for kind, words in kinds["is_a"].items():
            for word in words:
                self._above.setdefault(word, []).append(kind)
        self._listed = {*self._above, *kinds["is_a"], *kinds["same"], *self._same}
        # A listed word may mean only what the list says: a boxer is a dog, and a kid no goat.
        self._overruled = {
            word for kind in kinds["without_wordnet_senses"] for word in kinds["is_a"][kind]
        } | {"pet"}
        # Dogs are listed as pets, so WordNet's beagles are pets too.
        self._listed_senses: dict[int, list[str]] = {}
        for kind in kinds["with_wordnet_kinds"]:
            for word in kinds["is_a"][kind]:
                for sense in self._senses(word)[:1]:
                    self._listed_senses.setdefault(sense, []).append(word)
        self.base = functools.lru_cache(50_000)(self._base)
        self._ancestors = functools.lru_cache(10_000)(self._find_ancestors)

    def is_noun(self, word: str) -> bool:
        return word in self.nouns or word in self._listed

    def is_ordinary(self, word: str) -> bool:
        """A dictionary word that is not a name."""
        base = self.base(word)
        if base in self.proper and base not in self._listed:
            return False
        return self.is_noun(base) or base in self.verbs or base in self.modifiers

    def singular(self, word: str) -> str:
        """The usual noun: "mums" is "mother", and "running" stays."""
        if word in self._same or word in self._listed:
            return self._same.get(word, word)
        forms = [self._plurals[word]] if word in self._plurals else []
        if len(word) > 3 and not word.endswith("ss") and word not in self.proper:
            forms += [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
            # A taught word, such as "wugs", has a regular plural.
            known = word in self.nouns or word in self.modifiers or word.endswith(("us", "is"))
            if forms and not known and not any(map(self.is_noun, forms)):
                return next((form for form in forms if form in self.verbs), word[:-1])
        word = next(filter(self.is_noun, forms), word)
        return self._same.get(word, word)

    def _base(self, word: str) -> str:
        if word in self._listed and not word.endswith("ing"):
            return self._same.get(word, word)
        if word in self._verb_forms:
            return self._verb_forms[word]
        if word.endswith("ves") and word[:-1] in self.verbs:
            return word[:-1]
        for old, new in _VERB_ENDINGS:
            stem = word.removesuffix(old) + new
            if word.endswith(old) and len(stem) > 2 and stem in self.verbs:
                return stem
        return self.singular(word)

    def is_a(self, noun: str, kind: str) -> bool:
        """Both are singular. Everything is itself."""
        names, senses = self._ancestors(noun)
        if kind in names:
            return True
        # WordNet's wide senses of these would make a nurse a relative.
        return kind not in ("relative", "pet") and not senses.isdisjoint(self._senses(kind))

    def is_synonym(self, one: str, other: str) -> bool:
        return one == other or not set(self._senses(one)).isdisjoint(self._senses(other))

    def is_inside(self, place: str, region: str) -> bool:
        regions, queue = set(self._senses(region)), self._senses(place)
        while queue:
            queue = [whole for part in queue for whole in self._inside.get(str(part), [])]
            if regions.intersection(queue):
                return True
        return False

    def _senses(self, noun: str) -> list[int]:
        return list(map(int, self.nouns.get(noun, "").split()))

    def _find_ancestors(self, noun: str) -> tuple[frozenset[str], frozenset[int]]:
        names: set[str] = set()
        senses: set[int] = set()
        queue: list[str | int] = [noun]
        while queue:
            item = queue.pop()
            if isinstance(item, str) and item not in names:
                names.add(item)
                queue += self._above.get(item, [])
                if item not in self._overruled:
                    queue += self._senses(item) if item == noun else self._senses(item)[:1]
            elif isinstance(item, int) and item not in senses:
                senses.add(item)
                queue += map(int, self._parents[item].split())
                queue += self._listed_senses.get(item, [])
        return frozenset(names), frozenset(senses)


@functools.cache
def lexicon() -> Lexicon:
    return Lexicon()
