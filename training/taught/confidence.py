"""Fit the regressions that decide whether a taught reply is given, on validation data alone.

python -m training.taught.confidence WAY...
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from desktop_chat.chat.taught.matching.confidence import WEIGHTS_FILE, Way
from desktop_chat.chat.taught.matching.meaning import Meanings
from desktop_chat.chat.taught.matching.readers import Reader, choose_reader
from desktop_chat.chat.taught.matching.words import plain_words
from training.taught import corpora
from training.taught.corpora import Examples
from training.taught.evaluate import Taught
from training.voices.speakers import toloka_speaker

COUNTS_FOR = {"rewording": 3, "near miss": 12, "query": 4, "loose": 1, "untaught": 2, "chat": 2}
"""How much each kind of message counts in the fit. This is the policy: a near miss costs most."""
FEW_LESSONS = 10


class Message(NamedTuple):
    text: str
    label: str | None
    kind: str


class Trial(NamedTuple):
    taught: Examples
    messages: list[Message]


class Row(NamedTuple):
    evidence: dict[str, float]
    is_right: bool
    kind: str


@dataclass(frozen=True)
class RememberingReader(Reader):
    """Trials share most of their texts."""

    known: dict[str, Meanings] = field(default_factory=dict)

    def read(self, wordings: Sequence[Sequence[str]]) -> Meanings:
        texts = [" ".join(words) for words in wordings]
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        self.known.update(zip(new, super().read([text.split() for text in new]), strict=True))
        return np.array([self.known[text] for text in texts])


def first_wordings(examples: Examples, count: int) -> Examples:
    lessons: dict[str, list[str]] = {}
    for text, label in examples:
        lessons.setdefault(label, []).append(text)
    return [(text, label) for label, texts in lessons.items() for text in texts[:count]]


def few_lessons(
    examples: Examples, queries: Examples, chat: list[Message], rng: random.Random
) -> Iterator[Trial]:
    """A handful of the labels at a time, as most users teach, with queries of the others too."""
    for count in (1, 3, 10) * 5:
        labels = rng.sample(sorted({label for _, label in examples}), FEW_LESSONS)
        taught = [pair for pair in first_wordings(examples, count) if pair[1] in labels]
        inside = [Message(*pair, "loose") for pair in queries if pair[1] in labels]
        others = [Message(*pair, "untaught") for pair in queries if pair[1] not in labels]
        yield Trial(taught, inside[::2] + rng.sample(others, 100) + rng.sample(chat, 100))


def english_trials(rng: random.Random) -> Iterator[Trial]:
    examples, queries = corpora.clinc_ten_shot(), corpora.clinc("val")
    talk = corpora.everyday_chat("valid", 800) + corpora.written_messages("valid", 800)
    chat = [Message(text, None, "chat") for text in talk]
    unknown = corpora.clinc("oos_val") + corpora.clinc("oos_train")
    outside = [Message(text, None, "untaught") for text, _ in unknown]
    yield Trial(examples, [Message(*pair, "query") for pair in queries] + outside + chat)
    for count in (1, 3):
        asked = [Message(*pair, "loose") for pair in queries[::3]]
        yield Trial(first_wordings(examples, count), asked + outside + chat[::2])
    yield from few_lessons(examples, queries, chat, rng)

    groups = {str(number): texts for number, texts in enumerate(corpora.personality_chat())}
    asked = [Message(text, group, "loose") for group in groups for text in groups[group][5:15]]
    for count in (1, 2, 5):
        yield Trial([(text, group) for group in groups for text in groups[group][:count]], asked)

    cases = {
        prompt: [Message(text, prompt, "rewording") for text in case["same"]]
        + [Message(text, None, "near miss") for text in case["other"]]
        for prompt, case in corpora.rewordings("tuning").items()
    }
    for prompt, messages in cases.items():
        yield Trial([(prompt, prompt)], messages + rng.sample(chat, 60))
    for prompts in (list(cases)[start::3] for start in range(3)):
        messages = [message for prompt in prompts for message in cases[prompt]]
        yield Trial([(prompt, prompt) for prompt in prompts], messages + rng.sample(chat, 500))


def russian_trials(rng: random.Random) -> Iterator[Trial]:
    examples, queries = corpora.russian_validation()
    # Loose, because some of these labels are everyday subjects, such as pets.
    chat = [Message(one.text, None, "loose") for one in toloka_speaker(300, 0).history]
    yield Trial(examples, [Message(*pair, "query") for pair in queries])
    for count in (1, 3, 10):
        asked = [Message(*pair, "loose") for pair in queries[::3]]
        yield Trial(first_wordings(examples, count), asked + chat[::2])
    yield from few_lessons(examples, queries, chat, rng)


def multilingual_trials(rng: random.Random) -> Iterator[Trial]:
    """This encoder is slow, so the large English trials are thinned."""
    yield from russian_trials(rng)
    for taught, messages in english_trials(rng):
        kept = [one for one in messages if one.kind in ("rewording", "near miss")]
        yield Trial(taught, kept + [one for one in messages[::12] if one not in kept])


TRIALS: dict[Way, Callable[[random.Random], Iterator[Trial]]] = {
    "english": english_trials,
    "ngrams": russian_trials,
    "multilingual": multilingual_trials,
}


def rows_of(trial: Trial, way: Way, reader: Reader) -> Iterator[Row]:
    """The messages that are left to this way's regression."""
    taught = Taught(trial.taught, reader)
    if way != "ngrams":  # Quicker together than one by one.
        reader.read([plain_words(message.text) for message in trial.messages])
    for text, label, kind in trial.messages:
        found = taught.matcher.closest(text)
        if found and found.way == way and not taught.matcher.says_otherwise(found):
            yield Row(taught.matcher.evidence(text, found), taught.label(found) == label, kind)


def fit(rows: Sequence[Row]) -> dict[str, float]:
    model = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky")
    model.fit(
        [list(row.evidence.values()) for row in rows],
        [row.is_right for row in rows],
        sample_weight=[COUNTS_FOR[row.kind] for row in rows],
    )
    return dict(zip(rows[0].evidence, model.coef_[0].round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="+", choices=TRIALS)
    weights = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    for way in parser.parse_args().ways:
        plain = choose_reader(multilingual=way == "multilingual")
        reader = RememberingReader(plain.encoder, plain.multilingual)
        trials = TRIALS[way](random.Random(0))
        weights[way] = fit([row for trial in trials for row in rows_of(trial, way, reader)])
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
