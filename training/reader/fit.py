"""Fine-tune the reader on the prepared rounds of examples.

python -m training.reader.fit [--further]
"""

import json
import lzma
from collections.abc import Sequence
from typing import NamedTuple

import click
import torch
from torch import Tensor
from torch.nn import functional

from desktop_chat.models.encoders.fine_tuned import Tokens, tokenise, tuned_file
from training.data import RUNS
from training.encoders import files
from training.encoders.fitting import fit
from training.encoders.network import Network
from training.encoders.pretrained import PASSAGES, pretrained_file

EXAMPLES_FILE = RUNS / "reader" / "rounds.json.xz"
KINDS = ("memory", "persona", "world", "talk")
OUTPUTS = ("answers", "changes", *KINDS)

_UNLABELLED = -100
_NEVER = -1e4
_PARTS, _FROZEN_LAYERS, _BATCH_GROUPS = 4, 3, 12
_WORD_SCALE = 1.4
"""The shared word vectors are this much longer than those that PASSAGES was trained with."""


class Example(NamedTuple):
    """What is None is not known, and not trained on."""

    question: str
    passage: str
    answers: bool | None = None
    span: tuple[int, int] | None = None
    changes: bool | None = None
    kind: str | None = None


class Row(NamedTuple):
    tokens: Tokens
    labels: tuple[int, ...]
    """Answers, changes, kind, and the places of the answer's first and last tokens."""


def loss(network: Network, groups: Sequence[Sequence[Row]]) -> Tensor:
    rows = [row for group in groups for row in group]
    whole, each = _forward(network, [row.tokens for row in rows])
    labels = torch.tensor([row.labels for row in rows], device=whole.device)
    known = labels != _UNLABELLED
    binary = functional.binary_cross_entropy_with_logits(
        whole[:, :2], labels[:, :2].clamp(min=0).float(), known[:, :2].float(), reduction="sum"
    )
    kinds = functional.cross_entropy(whole[:, 2:], labels[:, 2], reduction="sum")
    lengths = torch.tensor([len(row.tokens.ids) for row in rows], device=whole.device)
    is_padding = torch.arange(each.shape[1], device=whole.device) >= lengths[:, None]
    each = each.masked_fill(is_padding[..., None], _NEVER)
    spans = functional.cross_entropy(each, labels[:, 3:], reduction="sum")
    # A group's answer, which comes first, should also outscore the rest of its group.
    scores = whole[:, 0].masked_fill(~known[:, 0], _NEVER).split([len(g) for g in groups])
    table = torch.nn.utils.rnn.pad_sequence(list(scores), True, _NEVER)
    has_answer = torch.tensor([g[0].labels[0] == 1 for g in groups], device=whole.device)
    ranks = -(table.log_softmax(1)[:, 0] * has_answer).sum()
    return (0.5 * binary + 0.5 * kinds + 0.25 * spans + ranks) / len(groups)


def _forward(network: Network, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
    """In parts of like length, since a group's texts differ so much that half would be padding."""
    order = torch.tensor([len(tokens.ids) for tokens in texts]).argsort()
    parts = [network([texts[at] for at in part.tolist()]) for part in order.chunk(_PARTS)]
    longest, back = parts[-1][1].shape[1], order.argsort()
    each = [functional.pad(tokens, (0, 0, 0, longest - tokens.shape[1])) for _, tokens in parts]
    return torch.cat([whole for whole, _ in parts])[back], torch.cat(each)[back]


def _row(example: Example, tokens: Tokens) -> Row:
    start, end = example.span or (0, 0)
    places = tokens.in_text(1) if example.span else []
    inside = [at for at in places if tokens.spans[at][1] > start and tokens.spans[at][0] < end]
    kind = KINDS.index(example.kind) if example.kind else None
    labels = (
        example.answers,
        example.changes,
        kind,
        *((inside[0], inside[-1]) if inside else [None] * 2),
    )
    known = tuple(_UNLABELLED if label is None else int(label) for label in labels)
    return Row(tokens._replace(spans=[]), known)


def _rows(groups: Sequence[Sequence[list]]) -> list[list[Row]]:
    examples = [[Example(*fields) for fields in group] for group in groups]
    tokens = iter(tokenise([(each.question, each.passage) for group in examples for each in group]))
    return [[_row(example, next(tokens)) for example in group] for group in examples]


def train(network: Network, groups: Sequence[Sequence[list]]) -> None:
    for part in (network.places, network.types, network.norm, network.layers[:_FROZEN_LAYERS]):
        part.requires_grad_(False)
    # Each batch should mix the tasks, so none is sorted by length. `_forward` saves the padding.
    fit(network, _rows(groups), loss, length=lambda _: 0, epochs=1, batch_size=_BATCH_GROUPS)


def _published() -> Network:
    network = files.load(pretrained_file(PASSAGES), len(OUTPUTS), 2)
    for table in (network.places, network.types):
        table.weight.data *= _WORD_SCALE
    return network


@click.command(help=__doc__)
@click.option("--further", is_flag=True, help="Go on from the shipped reader.")
def main(further: bool) -> None:
    network = files.load(tuned_file("reader"), len(OUTPUTS), 2) if further else _published()
    with lzma.open(EXAMPLES_FILE, "rt") as file:
        for groups in json.load(file):
            train(network, groups)
    files.save(network, tuned_file("reader"), {"outputs": OUTPUTS})


if __name__ == "__main__":
    main()
