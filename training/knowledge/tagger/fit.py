"""Fine-tune the fact tagger on a file of examples.

python -m training.knowledge.tagger.fit runs/knowledge/examples.xz resources/encoders/facts.onnx
"""

import argparse
import json
import lzma
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from desktop_chat.knowledge.english.splitting import WORD
from desktop_chat.models import fact_tagger
from desktop_chat.models.encoders.fine_tuned import Tokens
from training.encoders import files
from training.encoders.fitting import fit
from training.encoders.network import Network
from training.encoders.pretrained import pretrained_file
from training.knowledge.tagger.examples import FIRST_OR_SECOND, UNKNOWN

_WEIGHTS = {"span": 2.0, "relation": 2.0, "meaning": 4.0, "ends": 4.0}
"""Against the other heads' 1. The whole message has one label where its words have many."""


class Prepared(NamedTuple):
    tokens: Tokens
    whole: list[int]
    words: Tensor
    """(words, heads + 2): the labels, the subject's place, and the place of the word's token."""


def read_examples(file: Path) -> tuple[dict[str, Any], list[Prepared]]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        heads, *rows = map(json.loads, lines)
    tokens = fact_tagger.tokens_of([fact_tagger.Passage(*row[:2]) for row in rows])
    found = []
    for (_, text, whole, words), its_tokens in zip(rows, tokens, strict=True):
        places = fact_tagger.first_tokens(its_tokens, [m.start() for m in WORD.finditer(text)])
        labels = [
            [*word[:-1], UNKNOWN if word[-1] is None else at + word[-1], places[at]]
            for at, word in enumerate(words)
        ]
        table = np.array(labels or [[UNKNOWN] * (len(heads["words"]) + 1) + [0]])
        found.append(Prepared(its_tokens, whole, torch.from_numpy(table)))
    return heads, found


def loss(heads: dict[str, Any], network: Network, batch: Sequence[Prepared]) -> Tensor:
    text, tokens = network([one.tokens for one in batch])
    wanted = pad_sequence([one.words for one in batch], True, UNKNOWN).to(text.device)
    places = wanted[..., -1]
    outputs = tokens.take_along_dim(places.clamp(min=0)[..., None], 1)
    subjects = fact_tagger.subject_scores(outputs).float().masked_fill(places[:, None] < 0, -1e4)
    by_word = fact_tagger.by_head(outputs, heads["words"]) | {"subject": subjects}
    whole = torch.tensor([one.whole for one in batch], device=text.device)
    parts = [
        _WEIGHTS.get(head, 1.0) * _summed(logits, labels[..., at])
        for scores, labels in ((by_word, wanted), (fact_tagger.by_head(text, heads["text"]), whole))
        for at, (head, logits) in enumerate(scores.items())
    ]
    return torch.stack(parts).sum() / (len(batch) * 10)


def _summed(logits: Tensor, wanted: Tensor) -> Tensor:
    logs = logits.log_softmax(-1)
    exact = logs.take_along_dim(wanted.clamp(min=0)[..., None], -1)[..., 0]
    either = logs[..., :2].logsumexp(-1)
    return -(exact * (wanted >= 0) + either * (wanted == FIRST_OR_SECOND)).sum()


def main(
    examples: Path, out: Path, epochs: int, rate: float, batch_size: int, start_from: Path | None
) -> None:
    heads, prepared = read_examples(examples)
    text, words = (sum(map(len, heads[part].values())) for part in ("text", "words"))
    network = files.load(start_from or pretrained_file(), text, words + fact_tagger.POINTER_OUTPUTS)
    fit(
        network,
        prepared,
        partial(loss, heads),
        length=lambda one: len(one.tokens.ids),
        epochs=epochs,
        rate=rate,
        batch_size=batch_size,
    )
    files.save(network, out, heads, dither=start_from is not None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--batch-size", type=int, default=256)
    parser.add_argument("--start-from", type=Path, help="A network to go on from.")
    main(**vars(parser.parse_args()))
