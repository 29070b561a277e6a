"""Fit the classifier behind the admission of ignorance.

python -m training.taught.detectors
"""

import tomllib
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from desktop_chat.chat.built_in.scripts import detector_file, kernel
from desktop_chat.chat.built_in.world_questions import bare_question
from desktop_chat.chat.taught.matching.meaning import quantised
from desktop_chat.chat.taught.matching.words import telling_sentences
from desktop_chat.models.encoders.minilm import shared_encoder
from training.taught.corpora import everyday_chat, personal_stories


def written_examples(name: str) -> dict[str, list[str]]:
    return tomllib.loads((Path(__file__).parent / "examples" / f"{name}.toml").read_text("utf-8"))


def fit(name: str, yes: list[str], no: list[str], corpus: list[str], recall: float) -> None:
    """Save a detector whose bias gives the wanted recall in cross-validation."""
    vectors = shared_encoder().encode_many(yes + no + corpus)
    likeness = kernel(vectors, vectors)
    labels = np.arange(len(vectors)) < len(yes)
    model = SVC(kernel="precomputed", C=10)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_val_predict(model, likeness, labels, cv=folds, method="decision_function")
    threshold = np.quantile(scores[labels], 1 - recall)
    near, far = np.split(scores[~labels] > threshold, [len(no)])
    print(f"{name}: fires on {near.mean():.1%} of near misses and {far.mean():.2%} of the corpus")
    model.fit(likeness, labels)
    detector = {
        "examples": quantised(vectors[model.support_]),
        "weights": model.dual_coef_[0].astype(np.float32),
        "bias": (model.intercept_ - threshold).astype(np.float32),
    }
    save_file(detector, detector_file(name))


def questions(texts: list[str]) -> list[str]:
    found = (bare_question(sentence) for text in texts for sentence in telling_sentences(text))
    return sorted({question for question in found if question})


def main() -> None:
    world = written_examples("world_question")
    asked = questions(personal_stories(8000) + everyday_chat("train", 4000))
    fit("world_question", questions(world["yes"]), questions(world["no"]), asked, recall=0.93)


if __name__ == "__main__":
    main()
