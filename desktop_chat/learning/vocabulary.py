"""Growing the model's vocabulary from a person's own words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from desktop_chat.models.reply import Generator

MAX_NEW_SUBWORDS = 3000
MIN_COUNT = 4
MAX_TEXTS = 50_000

_UNTAUGHT_SHARE = 1e-5
_COMMON_WORDS = 1000


class Usage(NamedTuple):
    """How a history uses the grown vocabulary."""

    counts: Tensor
    """(vocabulary,)"""
    unfamiliar: Tensor
    """(vocabulary,): the subwords that start afresh."""
    new_share: float


@torch.no_grad()
def grow_vocabulary(generator: Generator, texts: Sequence[str]) -> Usage:
    """Add the texts' common subwords, each started from the two that it joins.

    That fails for emoji and other scripts. Pretraining saw their bytes rarely or never, so those
    rows are all alike and all improbable: they start afresh, as likely as they are common.
    """
    model, texts, known = generator.model, texts[-MAX_TEXTS:], len(generator.subwords)
    subwords, parents = generator.subwords.grown(texts, most=MAX_NEW_SUBWORDS, min_count=MIN_COUNT)
    generator.subwords = subwords
    model.add_subwords(parents)
    used = [token for tokens in subwords.encode(texts) for token in tokens]
    counts = torch.tensor(used, device=model.device).bincount(minlength=len(subwords))
    shares, shipped_shares = counts / len(used), model.word_bias[:known].softmax(0)
    foreign = [not subwords.decode([row]).isascii() for row in range(len(subwords))]
    unfamiliar = torch.tensor(foreign, device=model.device) & (counts > 0)
    unfamiliar[:known] &= shipped_shares < _UNTAUGHT_SHARE

    noise = torch.randn(model.embeddings.shape, generator=torch.Generator().manual_seed(0))
    for row, (left, right) in enumerate(parents, known):
        # Words that are spelled alike start alike.
        noise[row] = (noise[row] + noise[left] + noise[right]) / 3**0.5
    common = model.embeddings[shipped_shares.topk(min(known, _COMMON_WORDS)).indices]
    fresh = common.mean(0) + noise.to(model.device) * common.std(0) / 2
    model.embeddings[unfamiliar] = fresh[unfamiliar]
    model.word_bias[unfamiliar] = shares[unfamiliar].log() + model.word_bias[:known].logsumexp(0)
    return Usage(counts, unfamiliar, shares[known:].sum().item())
