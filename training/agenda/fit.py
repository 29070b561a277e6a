"""Train the network on the prepared examples: `python -m training.agenda.fit [--afresh]`.

It trains the upper layers of the shipped network further, which a processor can do in minutes.
"""

import argparse
import json
import lzma
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from desktop_chat.knowledge.agenda.reading import NETWORK, TAGS, as_tokens
from desktop_chat.models.encoders.fine_tuned import Tokens, tuned_file
from training.agenda.lines import EXAMPLES, Example
from training.encoders import files
from training.encoders.fitting import fit
from training.encoders.network import Network
from training.encoders.pretrained import pretrained_file

_UNKNOWN, _KEPT_LAYERS = -100, 3


class _Labelled(NamedTuple):
    tokens: Tokens
    act: int
    tags: Tensor


def _labelled(example: Example, acts: list[str]) -> _Labelled:
    tokens = as_tokens(example.before, example.text)
    tags = [_UNKNOWN] * len(tokens.ids)
    # The spans of a message that does nothing are never read, so they are not taught.
    if example.spans is not None and example.act != "none":
        for at in tokens.in_text(1):
            inside = (
                tag for start, end, tag in example.spans if start <= tokens.spans[at][0] < end
            )
            tags[at] = TAGS.index(next(inside, ""))
    return _Labelled(tokens, acts.index(example.act), torch.tensor(tags))


def _loss(network: Network, batch: Sequence[_Labelled]) -> Tensor:
    whole, each = network([one.tokens for one in batch])
    acts = torch.tensor([one.act for one in batch], device=whole.device)
    tags = pad_sequence([one.tags for one in batch], True, _UNKNOWN).to(whole.device)
    tagging = cross_entropy(each.transpose(1, 2), tags, ignore_index=_UNKNOWN, reduction="sum")
    known = (tags != _UNKNOWN).sum().clamp(min=1)
    return cross_entropy(whole, acts, label_smoothing=0.03) + 1.5 * tagging / known


def train(prepared: Path, into: Path, *, afresh: bool) -> None:
    examples = [Example(*row) for row in json.loads(lzma.decompress(prepared.read_bytes()))]
    acts = sorted({example.act for example in examples})
    labelled = [_labelled(example, acts) for example in examples]
    print(f"{sum(len(one.tokens.ids) for one in labelled):,} tokens an epoch", file=sys.stderr)
    network = files.load(pretrained_file() if afresh else tuned_file(NETWORK), len(acts), len(TAGS))
    for part in (network.places, network.types, network.norm, *network.layers[:_KEPT_LAYERS]):
        part.requires_grad_(afresh)
    fit(
        network,
        labelled,
        _loss,
        length=lambda one: len(one.tokens.ids),
        epochs=3 if afresh else 1,
        rate=1.5e-4 if afresh else 8e-5,
        batch_size=128 if afresh else 32,
    )
    files.save(network, into, {"acts": acts})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--afresh", action="store_true", help="start from the published MiniLM")
    train(EXAMPLES, tuned_file(NETWORK), afresh=parser.parse_args().afresh)
