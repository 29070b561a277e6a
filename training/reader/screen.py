"""Fit the screen: a logistic regression on runs of words, for whom a message asks.

python -m training.reader.screen
"""

import random
import re
from collections.abc import Iterator

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from desktop_chat.knowledge.answers.screen import BUCKETS, WEIGHTS_FILE, buckets
from desktop_chat.knowledge.english.phrasing import swap_persons
from training.reader.fit import KINDS, Example
from training.reader.kinds import kind_examples, written_kinds
from training.reader.sources import story_turns, summarised_turns, written_questions
from training.reader.speakers import addressed, shared
from training.reader.wording import about, fillers, typed, varied, wordings

EACH = 5000
_MINE = re.compile(r"\b(?:do|did) I\b")
_YES_OR_NO = re.compile(r"(do|are) you [\w ]{3,30}\??", re.IGNORECASE)
_PAST_EVENT = re.compile(
    r"\b(?:I|We|My \w+) (?:went|got|had|took|saw|\w{3,}ed) [^.!?,]{10,60}(?=[.!,])"
)


def recast(rng: random.Random) -> Iterator[tuple[str, str]]:
    """The written questions, and the same words put to someone else or asking for advice."""
    for question in (asked.question for asked in written_questions()):
        yield from ((text, "memory") for text in (typed(question, rng), varied(question, rng)))
        for other in (about(question, rng.choice(fillers()["name"])), shared(question)):
            if other and rng.random() < 0.5:
                yield typed(other, rng), "memory"
        if _MINE.search(question):
            advice = _MINE.sub(rng.choice(["should I", "should I", "can I", "could I"]), question)
            yield typed(advice, rng), "talk"
        if re.search(r"\b(did I|was my)\b", question):
            yield typed(addressed(question).rstrip("? ") + "?", rng), "persona"


def reminiscing(rng: random.Random) -> Iterator[tuple[str, str]]:
    events = [found[0] for turn in story_turns() if (found := _PAST_EVENT.search(turn.text))]
    for event in rng.sample(events, EACH // 5):
        yield typed(f"I remember when {event}.", rng), "talk"
        for who in ("I", "we", "you"):
            theirs = re.sub(r"^(I|We)\b", who, event)
            theirs += rng.choice(["", "", f" and {rng.choice(events).partition(' ')[2]}"])
            yield typed(rng.choice(wordings()["reminiscing"]).format(theirs), rng), "memory"


def main() -> None:
    rng = random.Random(0)
    known = [*recast(rng), *reminiscing(rng), *written_kinds("screen.txt", rng)]
    long = [turn.text for turn in summarised_turns() if "?" not in turn.text]
    known += [(text[-200:], "talk") for text in rng.sample(long, 2 * EACH)]
    examples = list(kind_examples(known, rng, EACH))
    to_persona = [each.question for each in examples if each.kind == "persona"]
    turned = (swap_persons(text) for text in to_persona if _YES_OR_NO.fullmatch(text))
    examples += [Example(text, "", kind="memory") for text in turned]
    table = MultiLabelBinarizer(classes=range(BUCKETS), sparse_output=True)
    runs = table.fit_transform(buckets(example.question) for example in examples)
    kinds = [KINDS.index(example.kind or "") for example in examples]
    # Every text has the run "^", which serves as the intercept.
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=200).fit(runs, kinds)
    save_file({"weights": np.ascontiguousarray(model.coef_.T, np.float16)}, WEIGHTS_FILE)


if __name__ == "__main__":
    main()
