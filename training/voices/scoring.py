"""The measures of a learned voice, from its replies."""

import re
from collections.abc import Sequence
from statistics import fmean, median

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from desktop_chat.chat.imitation.habits import asks, has_emoji, is_run
from desktop_chat.learning.sessions import learned_texts
from training.voices.measuring import Reply
from training.voices.speakers import Speaker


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


def habits(texts: Sequence[str]) -> dict[str, float]:
    shares = {"questions": asks, "runs": is_run, "emoji": has_emoji}
    words = median(len(text.split()) for text in texts)
    return {"words": words} | {
        name: round(fmean(map(has, texts)), 2) for name, has in shares.items()
    }


def count_unknown_words(speaker: Speaker, replies: Sequence[Reply]) -> int:
    """Words that nobody wrote in the history, broken ones among them."""

    def words(text: str) -> list[str]:
        return re.findall(r"\w+", text.lower().replace("ё", "е"))

    known = {word for message in speaker.history for word in words(message.text)}
    return sum(word not in known for reply in replies for word in words(reply["text"]))
