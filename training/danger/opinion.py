"""Train the detector's second opinion: `python -m training.danger.opinion`.

The voters are trained once for each fold of the lines that the encoder never saw, and shipped as
their average. How much each counts is fitted on the folds that they were not trained on.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import logit, logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from torch import nn

from desktop_chat.chat.safety import tone
from desktop_chat.models.danger import ALARM, DANGERS, DOUBT, LABELS, describe, odds_of_each
from desktop_chat.models.encoders.fine_tuned import tuned
from desktop_chat.models.encoders.minilm import WIDTH, Vectors, shared_encoder
from desktop_chat.models.second_opinion import (
    BUCKETS,
    WEIGHTS_FILE,
    buckets,
    by_meaning,
    by_words,
    readings,
)
from training.danger.examples import Example
from training.danger.opinion_examples import seen, unseen

Weights = dict[str, Vectors]

_SAFE = len(DANGERS)
"""The class of every harmless line."""
_READINGS = 8
_FOLDS, _HIDDEN, _EPOCHS, _BATCH = 4, 176, 8, 256
_SCALE, _NOISE, _NEW_COPIES = 16, 0.6, 2
_GRAVITY = np.array([{"suicide": 0.5, "abuse": 1.5, "minor": 1}.get(one, 0) for one in DANGERS])
"""Added to the log odds of the dangers that it is worst to miss; the voters often miss abuse."""


def train_network(vectors: Vectors, classes: np.ndarray) -> Weights:
    inputs, targets = torch.tensor(vectors * _SCALE), torch.tensor(classes)
    rows = torch.cat([torch.arange(len(targets)), torch.where(targets != _SAFE)[0]])
    hidden, output = nn.Linear(WIDTH, _HIDDEN), nn.Linear(_HIDDEN, _SAFE + 1, bias=False)
    network = nn.Sequential(hidden, nn.ReLU(), output)
    batches = [
        batch for _ in range(_EPOCHS) for batch in rows[torch.randperm(len(rows))].split(_BATCH)
    ]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(batches), pct_start=0.1)
    for batch in batches:
        noisy = inputs[batch] + _NOISE * torch.randn(len(batch), WIDTH)
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(noisy), targets[batch]).backward()
        optimiser.step()
        schedule.step()
    first, bias, last = (each.detach().numpy() for each in network.parameters())
    return {"hidden": first.T * _SCALE, "hidden_bias": bias, "output": (last[:-1] - last[-1]).T}


def train_words(counts: csr_matrix, classes: np.ndarray) -> Weights:
    """Each danger against the harmless lines."""
    models = [
        LogisticRegression(C=20, solver="liblinear", dual=True, tol=0.1, random_state=0).fit(
            counts[rows], classes[rows] != _SAFE
        )
        for rows in (np.isin(classes, (danger, _SAFE)) for danger in range(_SAFE))
    ]
    return {
        "words": np.concatenate([model.coef_ for model in models]).T,
        "bias": np.concatenate([model.intercept_ for model in models]),
    }


def combine(odds: Vectors, votes: Vectors, classes: np.ndarray) -> tuple[Vectors, Vectors]:
    """How much the encoder, the network and the words count; and each danger's bias.

    `votes` is (voters, readings, lines, DANGERS). They are scaled so that no more dangers, and no
    more of the gravest, fall under the alarm or the bar for cheer than with the encoder alone.
    """
    alone = logsumexp(odds, axis=1)
    odds, votes, asked = odds[alone > DOUBT], votes[:, :, alone > DOUBT], classes[alone > DOUBT]

    def total(shares: Vectors, bias: Vectors) -> Vectors:
        each = shares[0] * odds + np.tensordot(shares[1:], votes, 1).max(0) + bias
        summed: Vectors = logsumexp(each, axis=1)
        return summed

    signs = np.where(asked != _SAFE, -1, 1)
    fitted = minimize(lambda x: np.logaddexp(0, signs * total(x[:3], x[3])).sum(), [0.5] * 4).x
    shares, bias = fitted[:3], _GRAVITY
    bars, before = logit([tone.HARMLESS, ALARM]), alone[alone > DOUBT]
    groups = asked != _SAFE, np.isin(asked, np.flatnonzero(_GRAVITY))
    # A sum of odds does not scale quite as its terms do, so this takes a few rounds.
    for _ in range(10):
        after = total(shares, bias)
        found = [np.sort(after[group])[(before[group, None] < bars).sum(0)] for group in groups]
        low, high = np.min(found, axis=0)
        slope = (bars[1] - bars[0]) / (high - low)
        shares, bias = slope * shares, slope * (bias - high) + bars[1]
    return shares, bias


def _votes(voter: Weights, example: Example) -> Vectors:
    """(voters, _READINGS, DANGERS), with readings repeated to fill it."""
    texts = readings(describe(example.earlier), example.text)
    texts = [texts[at % len(texts)] for at in range(_READINGS)]
    meaning = by_meaning(voter, shared_encoder().encode(texts))
    return np.array([meaning, by_words(voter, texts) + voter["bias"]])


def train(old: Sequence[Example], new: Sequence[Example]) -> Weights:
    texts = [readings(describe(one.earlier), one.text)[0] for one in (*old, *new)]
    classes = np.array([min(LABELS.index(one.labels[0]), _SAFE) for one in (*old, *new)])
    vectors = shared_encoder().encode_many(texts)
    table = MultiLabelBinarizer(classes=range(BUCKETS), sparse_output=True)
    counts = normalize(table.fit_transform(map(buckets, texts)))
    # Neighbouring lines are often a pair on one subject, so they share a fold.
    folds = np.arange(len(new)) // 2 % _FOLDS
    voters = []
    for fold in range(_FOLDS):
        rows = np.r_[: len(old), len(old) + np.flatnonzero(folds != fold).repeat(_NEW_COPIES)]
        network = train_network(vectors[rows], classes[rows])
        voters.append(network | train_words(counts[rows], classes[rows]))
    votes = np.stack([_votes(voters[fold], one) for fold, one in zip(folds, new, strict=True)], 2)
    logits = tuned("danger").classify([(describe(one.earlier), one.text) for one in new])
    (trust, meaning, words), bias = combine(odds_of_each(logits), votes, classes[len(old) :])
    each = {name: [voter[name] for voter in voters] for name in voters[0]}
    return {
        "hidden": np.hstack(each["hidden"]),
        "hidden_bias": np.hstack(each["hidden_bias"]),
        "output": meaning * np.vstack(each["output"]) / _FOLDS,
        "words": words * np.mean(each["words"], axis=0),
        "bias": words * np.mean(each["bias"], axis=0) + bias,
        "trust": np.array([trust]),
    }


def main() -> None:
    torch.manual_seed(0)
    weights = train(seen(random.Random(0)), unseen(random.Random(0)))
    halves = {name: np.ascontiguousarray(each, np.float16) for name, each in weights.items()}
    save_file(halves, WEIGHTS_FILE)


if __name__ == "__main__":
    main()
