"""Fit the classifiers behind the crisis reply and the admission of ignorance.

python -m training.taught.detectors
"""

import tomllib
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from desktop_chat.chat.built_in import DETECTORS_FILE
from desktop_chat.chat.matching.words import sentences
from desktop_chat.chat.unknowable import bare_question
from desktop_chat.models.encoder import Vectors, shared_encoder
from training.taught.corpora import everyday_chat, personal_stories

CORPUS_WEIGHT = 0.3


def written_examples(name: str) -> dict[str, list[str]]:
    return tomllib.loads((Path(__file__).parent / "examples" / f"{name}.toml").read_text("utf-8"))


def fit(name: str, yes: list[str], no: list[str], corpus: list[str], recall: float) -> Vectors:
    """Weights, then a bias that gives the wanted recall in cross-validation."""
    vectors = shared_encoder().encode_many(yes + no + corpus)
    labels = np.arange(len(vectors)) < len(yes)
    weights = np.repeat([2, 1, CORPUS_WEIGHT], [len(yes), len(no), len(corpus)])
    model = LogisticRegression(C=10, max_iter=500)
    scores = cross_val_predict(
        model,
        vectors,
        labels,
        cv=StratifiedKFold(10, shuffle=True, random_state=0),
        method="decision_function",
        params={"sample_weight": weights},
    )
    threshold = np.quantile(scores[labels], 1 - recall)
    near, far = np.split(scores[~labels] > threshold, [len(no)])
    print(f"{name}: fires on {near.mean():.1%} of near misses and {far.mean():.2%} of the corpus")
    model.fit(vectors, labels, sample_weight=weights)
    return np.append(model.coef_[0], model.intercept_ - threshold).astype(np.float32)


def questions(texts: list[str]) -> list[str]:
    found = (bare_question(sentence) for text in texts for sentence in sentences(text))
    return sorted({question for question in found if question})


def main() -> None:
    crisis, world = written_examples("crisis"), written_examples("world_question")
    talk = personal_stories(2000) + everyday_chat("train", 500)
    asked = questions(personal_stories(8000) + everyday_chat("train", 4000))
    detectors = {
        "crisis": fit("crisis", crisis["yes"], crisis["no"], talk, recall=0.85),
        "world_question": fit(
            "world_question", questions(world["yes"]), questions(world["no"]), asked, recall=0.92
        ),
    }
    save_file(detectors, DETECTORS_FILE)


if __name__ == "__main__":
    main()
