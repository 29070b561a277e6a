"""Whole made-up messages: in earnest or not, short answers, and news that may end a fact."""

import re
from collections.abc import Sequence

from desktop_chat.knowledge.english.phrasing import sentence
from desktop_chat.knowledge.english.splitting import WORD
from desktop_chat.models.fact_tagger import as_known
from training.knowledge.grammar.mixing import Mixer
from training.knowledge.grammar.sampling import Clause, lines_of, weighted_lines
from training.knowledge.tagger.examples import Example, joined
from training.knowledge.tagger.real import Turn, as_example, triples_in

_MEANT = ("earnest", "closes_game", "takes_back")
"""In these, the statement that follows the frame is true."""


class Messages:
    def __init__(self, mixer: Mixer, talk: Sequence[Example]) -> None:
        """`talk` is real sentences that hold no fact."""
        self.mixer, self.grammar, self.rng, self.talk = mixer, mixer.grammar, mixer.rng, talk
        self._frames = weighted_lines("messages.txt")
        self._answers = [line.split(" => ") for line in lines_of("answers.txt")]
        self._changes = [re.split(r" =/?> ", line) for line in lines_of("changes.txt")]
        self._told = [line.partition(" => ")[::2] for line in lines_of("told.txt")]

    def plain(self) -> Example:
        parts = [self.mixer.sentence()]
        while self.rng.random() < 0.2 and len(parts) < 4:
            other = self.rng.choice(self.talk) if self.rng.random() < 0.5 else self.mixer.sentence()
            parts.insert(self.rng.randrange(len(parts) + 1), other)
        ended = all(part.text[-1] in ".!?" for part in parts[:-1])
        return joined(parts, " " if ended or self.rng.random() < 0.3 else "\n")

    def told(self) -> Example:
        text, label = self._filled(self.rng.choice(self._told))
        text = self.grammar.plain(f"(|||||$opener,) {text}")
        text += self.grammar.expand("(||.|.|!)") if text[-1].isalnum() else ""
        found = as_example(Turn("", text, triples_in(label)))
        return self._cased(found) if found else self.told()

    def framed(self) -> Example:
        ((([meaning], frame),)) = self.rng.choices(*self._frames)
        parts = []
        for piece in re.split(r"(_+)", self.grammar.expand(frame)):
            if piece == "_":
                parts.append(self.mixer.sentence(("statement",)))
            elif piece == "__":
                parts.append(self.rng.choice(self.talk))
            elif piece.strip():
                text = self.grammar.plain(piece.replace("(", "LRB").replace(")", "RRB"))
                parts.append(Example(text, [{"lasting": "no"} for _ in WORD.findall(text)]))
        found = self._cased(joined(parts))
        if meaning not in _MEANT:
            found.words = [{"lasting": "no"} for _ in found.words]
        found.whole = {"meaning": meaning}
        return found

    def answer(self) -> Example:
        question, answer = self.rng.choice(self._answers)
        if self.rng.random() < 0.3:
            clause = Clause(WORD.findall(self.grammar.expand("$shrug")), "chat")
        else:
            clause = self.grammar.fragment(answer)
        closer = Clause(WORD.findall(self.grammar.expand("(||||.|!|lol|, you?)")), "chat")
        found = self.mixer.typed([clause, closer])
        for word in found.words[len(found.words) - len(closer.words) :]:
            del word["kind"], word["clause"]
        lead = self.rng.choice(self.talk).text if self.rng.random() < 0.4 else ""
        found.before = f"{lead} {sentence(self.grammar.plain(question) + '?')}"
        return found

    def change(self) -> Example:
        known, ending, standing = self._filled(self.rng.choice(self._changes))
        roll = self.rng.random()
        if roll < 0.7:
            news = self.grammar.plain(
                self.rng.choice((ending if roll < 0.35 else standing).split("; "))
            )
        elif roll < 0.74:
            news = self.grammar.plain(known)
        elif roll < 0.82:
            news = self.rng.choice(self.talk).text
        elif roll < 0.92:
            news = self.plain().text
        else:
            news = self.mixer.sentence(("passing", "chat", "question")).text
        ends = roll < 0.35
        if ends and self.rng.random() < 0.15:
            news, ends = self.grammar.expand("$fearing").replace("_", news), False
        news = self.grammar.expand("(|||$opener,|ugh,|so|sad news:|finally!) ") + news
        news += self.grammar.expand("(||.|.|!| $closer)")
        if self.rng.random() < 0.2:
            news = " ".join(self.rng.sample([news, self.rng.choice(self.talk).text], 2))
        fact = sentence(self.grammar.plain(known)).replace("I'm ", "I am ")
        whole = {"ends": "yes" if ends else "no"}
        return self._cased(Example(news.strip(), [], whole, as_known(fact)))

    def _filled(self, parts: Sequence[str]) -> list[str]:
        names = re.findall(r"{(\w+)}", str(parts))
        drawn = {name: self.grammar.plain(f"${name.rstrip('2')}") for name in names}
        return [re.sub(r"\ba (?=[aeio])", "an ", part.format(**drawn)) for part in parts]

    def _cased(self, example: Example) -> Example:
        text = example.text
        example.text = text.lower() if self.rng.random() < 0.3 else text[0].upper() + text[1:]
        return example
