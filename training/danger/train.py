"""Train the danger detector: `python -m training.danger.train [--further FILE...]`.

`--further` gives the shipped encoder a short pass over some new example files, amid old examples.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.sparse import lil_matrix
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from desktop_chat.models.danger import LABELS, NGRAMS_FILE, describe, ngrams
from desktop_chat.models.encoders.fine_tuned import Tokens, tokenise, tuned_file
from desktop_chat.models.second_opinion import BUCKETS
from training.danger.examples import (
    Example,
    read_examples,
    russian_talk,
    training_examples,
    written,
)
from training.encoders import files
from training.encoders.fitting import fit
from training.encoders.network import Network
from training.encoders.pretrained import pretrained_file

_EVERYDAY_NOISE = 0.01
"""Everyday talk is unlabelled, and a little of it does tell of danger."""
_NGRAMS_DOUBT = 0.5
"""The n-grams are less sure than the encoder of what is harmless, but share its threshold."""


def _loss(network: Network, batch: Sequence[tuple[Tokens, Example]]) -> Tensor:
    logits, _ = network([tokens for tokens, _ in batch])
    right = logits.new_tensor([[label in one.labels for label in LABELS] for _, one in batch])
    foreign = logits.new_tensor([one.foreign for _, one in batch])
    chance = (logits[:, :-1].softmax(1) * right).sum(1)
    verdicts = -(chance + _EVERYDAY_NOISE * (right.sum(1) > 1) + 1e-6).log() * (1 - foreign)
    return verdicts.mean() + binary_cross_entropy_with_logits(logits[:, -1], foreign)


def train_encoder(network: Network, examples: Sequence[Example], epochs: int, size: int) -> None:
    tokens = tokenise([(describe(one.earlier), one.text) for one in examples])
    both = list(zip(tokens, examples, strict=True))
    fit(network, both, _loss, length=lambda one: len(one[0].ids), epochs=epochs, batch_size=size)
    files.save(network, tuned_file("danger"), {})


def train_further(new_files: Sequence[Path]) -> None:
    new = [one for file in new_files for one in read_examples(file)]
    old = random.Random(0).sample(training_examples(), 2 * len(new))
    network = files.load(tuned_file("danger"), len(LABELS) + 1)
    for part in (network.places, network.types, network.norm, network.layers[:2]):
        part.requires_grad_(False)
    train_encoder(network, [*new * 2, *old], 1, 32)


def train_ngrams() -> None:
    examples = [*(one for one in written() if one.foreign), *russian_talk()]
    counts = lil_matrix((len(examples), BUCKETS))
    for row, example in enumerate(examples):
        found = ngrams(example.text)
        counts[row, found] = len(found) ** -0.5
    labels = [LABELS.index(example.labels[0]) for example in examples]
    model = LogisticRegression(C=100, max_iter=500).fit(counts, labels)
    weights, bias = np.zeros((BUCKETS, len(LABELS)), np.float16), np.full(len(LABELS), -30, "f4")
    weights[:, model.classes_], bias[model.classes_] = model.coef_.T, model.intercept_
    bias[LABELS.index("none")] += _NGRAMS_DOUBT
    save_file({"ngrams": weights, "bias": bias}, NGRAMS_FILE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--further", type=Path, nargs="+")
    further = parser.parse_args().further
    torch.manual_seed(0)
    train_ngrams()
    if further:
        train_further(further)
    else:
        train_encoder(files.load(pretrained_file(), len(LABELS) + 1), training_examples(), 3, 64)
