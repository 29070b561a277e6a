"""Join clauses from the grammar and from real text into messages, typed as people type."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace

from desktop_chat.knowledge.english.words import WORD
from training.knowledge.examples import Clause, Span
from training.knowledge.grammar import Grammar
from training.knowledge.silver import OUTPUT

MAX_WORDS = 36
_SLANG = {"you": "u", "your": "ur", "are": "r", "and": "n", "what": "wat", "please": "pls"}


def read_silver() -> list[list[Clause]]:
    def clause(stored: dict) -> Clause:
        spans = stored["spans"] and [Span(**span) for span in stored["spans"]]
        return Clause(stored["words"], stored["kind"], spans)

    return [list(map(clause, json.loads(line))) for line in OUTPUT.read_text("utf-8").splitlines()]


def mine_rules(silver: list[list[Clause]]) -> dict[str, list[str]]:
    """Phrases from real text, to fill the grammar's slots."""
    liked = {
        " ".join(clause.words[span.start : span.end])
        for sentence in silver
        for clause in sentence
        for span in clause.spans or []
        if span.relation == "likes" and span.end - span.start < 5
    }
    return {"mined_liked": sorted(p for p in liked if p.replace(" ", "").isalpha())}


def edited(clause: Clause, start: int, end: int, new: list[str]) -> Clause:
    """The clause with `new` in place of words [start, end). A span that lay there is dropped."""
    shift = len(new) - (end - start)

    def moved(span: Span) -> Span:
        subject = span.subject + shift * (span.subject >= end)
        return replace(
            span,
            start=span.start + shift * (span.start >= end),
            end=span.end + shift * (span.end > start),
            subject=-1 if start <= span.subject < end else subject,
        )

    spans = clause.spans and [moved(s) for s in clause.spans if not start <= s.start < end]
    return Clause([*clause.words[:start], *new, *clause.words[end:]], clause.kind, spans)


class Mixer:
    def __init__(self, seed: int, vocabulary: set[str]) -> None:
        self.rng = random.Random(seed)
        self.silver = read_silver()
        self.grammar = Grammar(self.rng, vocabulary, mine_rules(self.silver))

    def messages(self, count: int) -> Iterator[list[Clause]]:
        """`count` made-up messages, the real statements, and a share of the other real talk."""
        share = count / 5 / len(self.silver)
        for sentence in self.silver:
            if any(clause.kind == "statement" for clause in sentence) or self.rng.random() < share:
                yield self._typed(sentence) if self.rng.random() < 0.4 else sentence
        for _ in range(count):
            message = self._typed(self._made_up())
            if sum(len(clause.words) for clause in message) <= MAX_WORDS:
                yield message

    def _made_up(self) -> list[Clause]:
        rng, grammar = self.rng, self.grammar
        clauses = [grammar.clause()]
        is_bare = any(span.relation == "bare" for span in clauses[0].spans or [])
        extra = 0 if is_bare else rng.choice((0, 0, 0, 0, 0, 0, 1, 1, 1, 2))
        for _ in range(extra if clauses[0].kind == "statement" else min(extra, rng.randrange(2))):
            clauses = self._joined(clauses)
        if rng.random() < 0.3:
            clauses[0] = self._without_subject(clauses[0], only_speaker=True)
        if rng.random() < 0.3:
            opener = grammar.expand(
                rng.choice(("$opener", "$opener", "$opener $opener")) + "(,|,|||:|!)"
            )
            clauses.insert(0, Clause(WORD.findall(opener), "chat"))
        last = clauses[-1]
        if last.words[-1] != "?":
            marks = "(?|?|)" if last.kind == "question" else "(.|.|||!)"
            closer = "" if rng.random() < 0.92 else "(,|) $closer "
            last.words = [*last.words, *WORD.findall(grammar.expand(closer + marks))]
        return clauses

    def _joined(self, clauses: list[Clause]) -> list[Clause]:
        rng, grammar = self.rng, self.grammar
        roll = rng.random()
        if clauses[-1].kind != "statement":
            first = grammar.clause(("statement",), bare=True)
            return (
                [replace(first, words=[*first.words, ","]), *clauses]
                if len(clauses) == 1
                else clauses
            )
        if roll < 0.12:
            added = replace(rng.choice(self.silver)[-1])
            if len(added.words) > 1 and added.words[-1] in (".", "!"):
                added = edited(added, len(added.words) - 1, len(added.words), [])
        elif roll < 0.22:
            relation, rule = rng.choice((("age", "$age"), ("age", "$age"), ("job", "(a|) $job")))
            words = WORD.findall(grammar.expand(rule))
            last = replace(clauses[-1], words=[*clauses[-1].words, ","])
            return [
                *clauses[:-1],
                last,
                Clause(words, "statement", [Span(0, len(words), relation)]),
            ]
        elif roll < 0.36:
            back = Clause(
                grammar.expand("(what about you|and you|you|how about you|wbu)").split(), "question"
            )
            added = back if roll < 0.26 else grammar.clause(("question", "chat"))
        else:
            added = grammar.clause(("statement",), bare=True)
            if rng.random() < 0.45:
                added = self._without_subject(added, only_speaker=False)
            elif added.words[0] in ("she", "he") and rng.random() < 0.4:
                added.words[0] = "who"
        joiners = ("and", "and", "and", ",", ",", ",", ", and", "but", ", but", "-", "", "so")
        joiner = rng.choice((",", "") if added.words[0] == "who" else joiners).split()
        last = replace(
            clauses[-1], words=clauses[-1].words + [w for w in joiner if not w.isalpha()]
        )
        return [*clauses[:-1], last, edited(added, 0, 0, [w for w in joiner if w.isalpha()])]

    def _without_subject(self, clause: Clause, *, only_speaker: bool) -> Clause:
        """ "got a cat", "from Leeds", "and lives in York"."""
        first = clause.spans[0] if clause.spans else None
        if clause.kind != "statement" or not first or (first.start, first.end) != (0, 1):
            return clause
        if clause.words[0] not in (("I",) if only_speaker else ("I", "she", "he")):
            if clause.words[0] == "my" and self.rng.random() < 0.3:
                return edited(clause, 0, 1, [])
            return clause
        helper = clause.words[1] in ("'m", "'ve", "'s", "was") or (
            clause.words[1] == "am" and self.rng.random() < 0.5
        )
        shorter = edited(clause, 0, 1 + helper, [])
        return (
            shorter
            if len(shorter.words) > 2 or (len(shorter.words) > 1 and not only_speaker)
            else clause
        )

    def _typed(self, clauses: list[Clause]) -> list[Clause]:
        rng = self.rng
        lower, careless, slang = rng.random() < 0.5, rng.random() < 0.35, rng.random() < 0.06
        hasty = rng.random() < 0.4
        typed = []
        for clause in clauses:
            for at in reversed(range(1, len(clause.words))):
                if careless and clause.words[at] in ("'s", "'m", "'ve", "'re", "'d", "'ll"):
                    joined = clause.words[at - 1] + clause.words[at][1:]
                    clause = edited(clause, at, at + 1, [])
                    clause.words[at - 1] = joined
            words = [word.replace("’", "'") for word in clause.words]
            for at, word in enumerate(words):
                after = words[at + 1][0].lower() if at + 1 < len(words) else "x"
                word = "an" if word == "a" and after in "aeiou" else word
                word = word.replace("n't", "nt") if careless else word
                word = _SLANG.get(word, word) if slang else word
                if len(word) > 3 and word.isalpha() and rng.random() < 0.012:
                    cut = rng.randrange(1, len(word) - 1)
                    word = (
                        word[:cut]
                        + rng.choice((word[cut + 1] + word[cut], word[cut + 1]))
                        + word[cut + 2 :]
                    )
                words[at] = (
                    word.lower() if lower or (hasty and word in ("I", "Im", "Ive")) else word
                )
            typed.append(replace(clause, words=words))
        if not lower and not hasty:
            typed[0].words[0] = typed[0].words[0][0].upper() + typed[0].words[0][1:]
        return typed
