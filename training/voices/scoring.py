"""The measures of a learned voice, from its replies."""

import csv
import random
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from desktop_chat.learning.sessions import learned_texts
from training.voices.speakers import Speaker

Reply = dict[str, str]


def authorship_classifier(speakers: Sequence[Speaker]) -> Pipeline:
    """Character n-grams and logistic regression, on each person's real turns."""
    rows = [(text, s.name) for s in speakers for text in learned_texts(s.sessions(s.history))]
    words = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 4), lowercase=False, sublinear_tf=True, min_df=2
    )
    model = LogisticRegression(C=5, class_weight="balanced", max_iter=300)
    return make_pipeline(words, model).fit(*zip(*rows, strict=True))


def share_attributed(classifier: Pipeline, speaker: Speaker, texts: Sequence[str]) -> float:
    return float((classifier.predict(texts) == speaker.name).mean())


def share_copied(speaker: Speaker, replies: Sequence[Reply]) -> float:
    """Of the replies of over five words, those found whole in the history."""
    history = _plain(" ".join(message.text for message in speaker.history))
    long = [_plain(reply["text"]) for reply in replies if len(reply["text"].split()) > 5]
    return sum(text in history for text in long) / max(1, len(long))


def count_distinct(replies: Sequence[Reply]) -> int:
    return len({_plain(reply["text"]) for reply in replies})


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def share_sensible(sheet: Path, replies: dict[str, list[Reply]]) -> dict[str, float] | None:
    """Score a blind sheet, whose `sensible` column is 1 or 0. Writes it, unlabelled, if absent."""
    rows = [(side, reply) for side, some in replies.items() for reply in some]
    random.Random(0).shuffle(rows)
    if not sheet.exists():
        with sheet.open("w", encoding="utf-8", newline="") as file:
            table = [["", r["prompt"], " / ".join(r["text"].splitlines())] for _, r in rows]
            csv.writer(file, "excel-tab").writerows([["sensible", "message", "reply"], *table])
    with sheet.open(encoding="utf-8", newline="") as file:
        labels = [row["sensible"] for row in csv.DictReader(file, dialect="excel-tab")]
    if not all(labels):
        return None
    right = [side for (side, _), label in zip(rows, labels, strict=True) if label == "1"]
    return {side: round(right.count(side) / len(some), 3) for side, some in replies.items()}
