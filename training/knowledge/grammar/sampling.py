"""Sample labelled clauses from the grammar in clauses.txt and phrases.txt.

`$name` is a rule and `(a|b|)` a choice. `[words]` is a value with its section's labels, and
`[words:labels]` one with its own: a relation, then any of `-` negated, `<` past, `!` tells that it
is over, `?` asked for, `*` is the clause's subject, `^` is about the span before, `>` about the
span after. A subject carries `%1`, `%3` or `%p`, with which `BE`, `WAS`, `DO`, `DONT`, `HAVE` and
`verb~` agree.
"""

import functools
import random
import re
from dataclasses import dataclass, field
from pathlib import Path

from desktop_chat.knowledge.english.phrasing import third_person
from desktop_chat.knowledge.english.splitting import WORD, listed
from desktop_chat.knowledge.english.vocabulary import lexicon
from training.knowledge.tagger.examples import MODES, Span

_FOLDER = Path(__file__).parent
_PIECE = re.compile(r"\[[^\]]*\]|[^\s\[]+")
_FORMS = {
    "BE": ("am", "is", "are"),
    "WAS": ("was", "was", "were"),
    "DO": ("do", "does", "do"),
    "DONT": ("don't", "doesn't", "don't"),
    "HAVE": ("have", "has", "have"),
    "ISNT": ("aren't", "isn't", "aren't"),
    "LRB": ("(", "(", "("),
    "RRB": (")", ")", ")"),
}
_FORM = re.compile(rf"\b({'|'.join(_FORMS)})\b")
_PERSONS = ("%1", "%3", "%p")
_SHORT = {"am": "'m", "is": "'s", "are": "'re", "have": "'ve", "has": "'s"}
_PAST = {"BE": "were", "is": "was", "HAVE": "had", "DONT": "didn't", "go~": "went"}
_PAST |= {"speak~": "spoke", "drive~": "drove", "come~": "came", "teach~": "taught"}


_OPINIONS = {"think", "guess", "know", "feel", "mean", "wish", "hope", "want", "say", "tell"}
_RELATING = {"like", "love", "enjoy", "hate", "prefer", "own", "call", "name", "forget", "live"}
_RELATING |= {"move", "work", "study", "play", "speak", "drive", "teach", "quit", "sell", "die"}


@dataclass
class Clause:
    words: list[str]
    kind: str
    """A label of the `kind` head, or a statement that is `passing` or a mere `fragment`."""
    spans: list[Span] = field(default_factory=list)


def lines_of(name: str) -> list[str]:
    lines = (_FOLDER / name).read_text("utf-8").splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


@functools.cache
def _rules() -> dict[str, list[str]]:
    rules: dict[str, list[str]] = {}
    for line in lines_of("phrases.txt"):
        name, _, options = line.partition(" = ")
        rules.setdefault(name, []).extend(options.split("; "))
    return rules


def weighted_lines(name: str) -> tuple[list[tuple[list[str], str]], list[float]]:
    """Each line with its section's header, and its share of that section's weight."""
    sections: list[list[str]] = []
    for line in lines_of(name):
        sections += [[]] if line.startswith("@") else []
        sections[-1].append(line)
    found = [
        ((header.split()[1:-1], line), float(header.split()[-1]) / len(lines))
        for header, *lines in sections
        for line in lines
    ]
    return [line for line, _ in found], [weight for _, weight in found]


class Grammar:
    def __init__(
        self, rng: random.Random, vocabulary: set[str], mined: dict[str, list[str]]
    ) -> None:
        """`mined` holds more rules, from real text. WordNet adds the nouns in `vocabulary`."""
        self.rng = rng
        self.rules = _rules() | mined
        words = lexicon()
        nouns = sorted(vocabulary & words.nouns.keys() - listed("function") - listed("vague"))
        for kind in ("artifact", "animal", "food", "worker", "city", "country", "flower", "event"):
            named = kind in ("city", "country")
            above = "social event" if kind == "event" else kind
            found = [n for n in nouns if (n in words.proper) == named and words.is_a(n, above)]
            found = [noun for noun in found if named or noun not in words.modifiers]
            self.rules[f"any_{kind}"] = [noun.title() if named else noun for noun in found]
        special = _OPINIONS | _RELATING | listed("function")
        adjectives = vocabulary & words.modifiers - listed("function") - words.proper
        lasting = {
            word.lower() for rule in ("trait", "status", "given") for word in self.rules[rule]
        }
        self.rules["any_adjective"] = sorted(a for a in adjectives - lasting if a[-2:] != "ly")
        self.rules["any_verb"] = sorted(vocabulary & words.verbs & words.common - special)
        self.rules["any_name"] = sorted(
            word.title()
            for word in vocabulary - listed("function") - words.nouns.keys()
            if word.isascii()
            and word.isalpha()
            and 2 < len(word) < 8
            and not words.is_ordinary(word)
        )
        self.templates, self.weights = weighted_lines("clauses.txt")

    def expand(self, text: str) -> str:
        while True:
            before = text = re.sub(r"\$(\w+)", r"{\1}", text)
            text = re.sub(r"\(([^()]*)\)", lambda m: self.rng.choice(m[1].split("|")), text)
            if text == before:
                text = re.sub(r"\{(\w+)\}", lambda m: self._option(m[1]), text)
            if text == before:
                return text

    def _option(self, name: str) -> str:
        rng = self.rng
        if name == "digit":
            return rng.choice("0123456789")
        if name.lower() == "nonce":
            sounds = [self.expand("$onset$vowel") for _ in range(rng.choice((1, 2, 2)))]
            word = "".join(sounds) + self.expand("$coda")
            return word.title() if name == "Nonce" else word
        return rng.choice(self.rules[name])

    def clause(self, kinds: tuple[str, ...] = ()) -> Clause:
        """A clause, perhaps turned into a question, a wish or a request to forget."""
        rng = self.rng
        while True:
            (((kind, labels), template),) = rng.choices(self.templates, self.weights)
            if not kinds or kind in kinds:
                break
        if kind == "question":
            template = re.sub(r"\$([SP])\b", r"$\1q", template)
        roll = 1.0 if kinds or labels in ("none", "bare") or "!" in labels else rng.random()
        if kind == "statement" and roll < 0.16:
            template = re.sub(r"\$([SP])\b", r"$\1q", template)
        pieces = _PIECE.findall(self.expand(template))
        if kind == "statement" and roll < 0.10 and (inverted := _inverted(pieces)):
            negative = {"BE": "ISNT", "DO": "DONT"} if rng.random() < 0.2 else {}
            kind, pieces = "question", [negative.get(inverted[0], inverted[0]), *inverted[1:]]
        elif kind == "statement" and roll < 0.16:
            kind, pieces = "question", self._wrapped("$leading", pieces)
        elif kind == "statement" and roll < 0.26:
            kind, pieces = "chat", self._unreal(pieces)
        elif kind == "statement" and roll < 0.28:
            kind, pieces = "forget", self._wrapped("$forget_that", pieces)
        elif kind == "statement" and roll < 0.32:
            pieces = self._wrapped("$reminding", pieces)
        elif kind == "statement" and roll < 0.7 and pieces[0] in ("[she:*]", "[he:*]"):
            pieces = self._wrapped("$hearsay", pieces)
        elif kind == "question" and "?" in labels and roll < 0.24:
            kind = "forget" if roll < 0.05 else kind
            frame = "$forget_what" if kind == "forget" else "$embedding"
            pieces = self._wrapped(frame, _uninverted(pieces))
        clause = self._labelled(self._agreed(pieces), kind, labels)
        return Clause(clause.words, kind) if kind == "chat" else clause

    def fragment(self, template: str) -> Clause:
        """A short answer that holds a fact."""
        return self._labelled(_PIECE.findall(self.expand(template)), "statement", "bare")

    def plain(self, template: str) -> str:
        """The template's words, with no labels."""
        return spaced(
            self._labelled(self._agreed(_PIECE.findall(self.expand(template))), "", "").words
        )

    def _wrapped(self, frame: str, pieces: list[str]) -> list[str]:
        before, _, after = self.expand(frame).partition("_")
        return [*_PIECE.findall(before), *pieces, *after.split()]

    def _unreal(self, pieces: list[str]) -> list[str]:
        roll = self.rng.random()
        at = next((i for i, p in enumerate(pieces) if p in ("BE", "HAVE") or p[-1] == "~"), None)
        if roll < 0.4 and at is not None:
            verb = pieces[at].lower().rstrip("~")
            return [*pieces[:at], *self.expand("$wishing").split(), verb, *pieces[at + 1 :]]
        if roll < 0.7:
            past = [_PAST.get(p) or re.sub(r"e?~$", "ed", p) for p in pieces]
            return self._wrapped("$counterfactual", past)
        return self._wrapped("$quoting", pieces)

    def _agreed(self, pieces: list[str]) -> list[str]:
        marks = [piece for piece in pieces if piece in _PERSONS]
        person = _PERSONS.index(marks[0]) if marks else 1
        agreed: list[str] = []
        for piece in pieces:
            if piece in _PERSONS:
                continue
            word = _FORM.sub(lambda match: _FORMS[match[0]][person], piece)
            word = re.sub(r"(\w+)~", lambda m: third_person(m[1]) if person == 1 else m[1], word)
            fits = piece == "BE" or word == "is" or "got" in pieces
            if agreed and word in _SHORT and fits and self.rng.random() < 0.5:
                word = _SHORT[word]
            agreed.append(word)
        return agreed

    def _labelled(self, pieces: list[str], kind: str, default: str) -> Clause:
        words: list[str] = []
        spans: list[tuple[Span, str]] = []
        for piece in pieces:
            text, labels = piece, None
            if piece[0] == "[":
                text, colon, labels = piece[1:-1].rpartition(":")
                if not colon or labels[:1].isdigit():
                    text, labels = piece[1:-1], default
            found = [text] if text in ("'s", *_SHORT.values()) else WORD.findall(text)
            if labels is not None and found:
                mode = next((mode for mark, mode in MODES.items() if mark in labels), "yes")
                relation = labels.strip("-<!>?*^") or "none"
                spans.append(
                    (
                        Span(len(words), len(words) + len(found), relation, mode, "?" in labels),
                        labels,
                    )
                )
            words += found
        subject = next((span.start for span, labels in reversed(spans) if "*" in labels), -1)
        for index, (span, labels) in enumerate(spans):
            if "^" in labels or span.relation == "of":
                back = max(1, labels.count("^"))
                span.subject = spans[index - back][0].start if index >= back else -1
            elif ">" in labels:
                span.subject = spans[index + 1][0].start
            elif span.relation not in ("none", "bare") and span.start != subject:
                span.subject = subject
        return Clause(words, kind, [span for span, _ in spans])


def spaced(words: list[str]) -> str:
    return re.sub(r" (?=[,.!?:)](?: |$)|'(?:s|m|re|ve|ll|d)\b)", "", " ".join(words))


def _inverted(pieces: list[str]) -> list[str] | None:
    """From "I live in Graz" to "do I live in Graz"."""
    for at, piece in enumerate(pieces):
        rest = [*pieces[:at], *pieces[at + 1 :]]
        if piece in ("BE", "WAS", "is") or (piece == "HAVE" and "got" in pieces):
            return [piece, *rest] if at else None
        if piece == "HAVE" or piece.endswith("~"):
            return ["DO", *pieces[:at], piece.lower().rstrip("~"), *pieces[at + 1 :]]
        if piece[0] not in "[%" and piece not in ("'s", "the", "name", "birthday", "job"):
            return None
    return None


def _uninverted(pieces: list[str]) -> list[str]:
    """From "where do I live" to "where I live"."""
    at = next((i for i, p in enumerate(pieces) if p in ("BE", "WAS", "DO", "is", "did")), None)
    if not at:
        return pieces
    verb, rest = pieces[at], pieces[at + 1 :]
    ends = [i + 1 for i, piece in enumerate(rest) if piece in _PERSONS]
    end = ends[0] if ends and verb != "is" else len(rest)
    if verb == "DO" and end < len(rest):
        main = "HAVE" if rest[end] == "have" else rest[end] + "~" * rest[end].isalpha()
        return [*pieces[:at], *rest[:end], main, *rest[end + 1 :]]
    if verb == "did":
        return pieces
    return [*pieces[:at], *rest[:end], verb, *rest[end:]]
