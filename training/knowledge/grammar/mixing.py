"""Join the grammar's clauses into sentences, typed as people type."""

import random
from dataclasses import replace

from desktop_chat.knowledge.english.splitting import WORD
from training.knowledge.grammar.sampling import Clause, Grammar, spaced
from training.knowledge.tagger.examples import Example, Span, Word

_SLANG = {"you": "u", "your": "ur", "are": "r", "and": "n", "what": "wat", "please": "pls"}
_TELLING = ("statement", "passing")


def _as_example(clauses: list[Clause]) -> Example:
    words: list[Word] = []
    for clause in clauses:
        shared: Word = {"kind": clause.kind, "span": "outside", "lasting": "no"}
        if clause.kind in ("passing", "fragment"):
            shared["kind"] = "statement"
        if clause.kind == "statement":
            shared["lasting"] = "yes"
        own = [shared | {"clause": "inside" if at else "start"} for at in range(len(clause.words))]
        for span in clause.spans:
            span.write_on(own)
            if span.relation == "named" and clause.kind == "passing":
                for word in own[span.start : span.end]:
                    word["lasting"] = "yes"
        for word in own if clause.kind == "fragment" else ():
            del word["lasting"]  # That depends on what was asked.
        words += own
    return Example(spaced([word for clause in clauses for word in clause.words]), words)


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

    spans = [moved(s) for s in clause.spans if not start <= s.start < end]
    return Clause([*clause.words[:start], *new, *clause.words[end:]], clause.kind, spans)


class Mixer:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.rng: random.Random = grammar.rng

    def sentence(self, kinds: tuple[str, ...] = ()) -> Example:
        """One whose first clause is of one of the kinds, if any are given."""
        return self.typed(self._made_up(kinds))

    def typed(self, clauses: list[Clause]) -> Example:
        return _as_example(self._typed([clause for clause in clauses if clause.words]))

    def _made_up(self, kinds: tuple[str, ...]) -> list[Clause]:
        rng, grammar = self.rng, self.grammar
        clauses = [grammar.clause(kinds)]
        is_bare = clauses[0].kind == "fragment"
        extra = 0 if is_bare else rng.choice((0, 0, 0, 0, 0, 0, 1, 1, 1, 2))
        for _ in range(extra if clauses[0].kind in _TELLING else min(extra, rng.randrange(2))):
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
        if clauses[-1].kind not in _TELLING:
            first = grammar.clause(("statement",))
            return (
                [replace(first, words=[*first.words, ","]), *clauses]
                if len(clauses) == 1
                else clauses
            )
        if roll < 0.12:
            added = grammar.clause(("passing", "chat"))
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
            added = grammar.clause(("statement",))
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
        if clause.kind not in _TELLING or not first or (first.start, first.end) != (0, 1):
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
        hasty, titled = rng.random() < 0.4, rng.random() < 0.12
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
                if titled and at and clause.words[at - 1] in ("'m", "am", "Im"):
                    word = word[0].upper() + word[1:]  # A capital alone makes no name.
                words[at] = (
                    word.lower() if lower or (hasty and word in ("I", "Im", "Ive")) else word
                )
            typed.append(replace(clause, words=words))
        if not lower and not hasty:
            typed[0].words[0] = typed[0].words[0][0].upper() + typed[0].words[0][1:]
        return typed
