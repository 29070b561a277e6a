"""Sequences of unequal length, laid end to end so that no layer computes on padding."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor, nn

State = tuple[Tensor, Tensor]

_KEEP_SHARE = 0.6
_MIN_SAVED_STEPS = 64


def flatten(sequences: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """All items (total,) and each sequence's length (sequences,)."""
    items = torch.tensor(list(chain.from_iterable(sequences)), dtype=torch.long, device=device)
    return items, torch.tensor(list(map(len, sequences)), dtype=torch.long, device=device)


def grid_places(rows: Tensor, row_count: int) -> tuple[Tensor, int]:
    """Where items go in a flattened (row_count, width) grid, and its width. `rows` is sorted."""
    counts = torch.bincount(rows, minlength=row_count)
    width = int(counts.max())
    columns = torch.arange(len(rows), device=rows.device) - (counts.cumsum(0) - counts)[rows]
    return rows * width + columns, width


def to_grid(items: Tensor, places: Tensor, shape: tuple[int, int]) -> Tensor:
    """(total, ...) to (*shape, ...), with zeros in the gaps."""
    empty = items.new_zeros(shape[0] * shape[1], *items.shape[1:])
    return empty.index_copy(0, places, items).unflatten(0, shape)


def fused(lstm: nn.LSTM, inputs: Tensor, state: State | None = None) -> tuple[Tensor, State]:
    """Call the LSTM. On CUDA it stays out of autocast, which would run cuDNN in fp16, whatever
    type was asked for, and so lose small gradients."""
    if not inputs.is_cuda:
        return lstm(inputs, state)
    with torch.autocast("cuda", enabled=False):
        return lstm(inputs.float(), state and (state[0].float(), state[1].float()))


def run_lstm(lstm: nn.LSTM, inputs: Tensor, lengths: Tensor, state: State | None = None) -> Tensor:
    """(total, input) to (total, hidden). `state` is a pair of (sequences, hidden).

    A packed sequence would skip the CPU's fused kernel, and one padded block would be mostly
    padding. So the fused kernel runs on a few blocks of time, each without the sequences that
    have ended.
    """
    starts = lengths.cumsum(0) - lengths
    lengths, order = lengths.sort(descending=True, stable=True)
    starts = starts[order]
    carried = state and (state[0][order][None], state[1][order][None])
    sources, real, sizes = [], [], []
    for rows, begin, end in _blocks(lengths.tolist()):
        steps = torch.arange(begin, end, device=inputs.device)[:, None]
        real.append((steps < lengths[:rows]).flatten())
        sources.append((starts[:rows] + steps.minimum(lengths[:rows] - 1)).flatten())
        sizes.append((end - begin, rows))
    source = torch.cat(sources)
    blocks = inputs.index_select(0, source).split([len(part) for part in sources])
    outputs = []
    for block, (duration, rows) in zip(blocks, sizes, strict=True):
        carried = carried and (carried[0][:, :rows].contiguous(), carried[1][:, :rows].contiguous())
        output, carried = fused(lstm, block.unflatten(0, (duration, rows)), carried)
        outputs.append(output.flatten(0, 1))
    kept = torch.cat(real).nonzero()[:, 0]
    return torch.cat(outputs).index_select(0, kept[source[kept].argsort()])


def _blocks(lengths: list[int]) -> list[tuple[int, int, int]]:
    """(rows, first step, last step + 1) of each block, for lengths in falling order."""
    blocks, rows, begin = [], len(lengths), 0
    while begin < lengths[0]:
        end = lengths[int(rows * _KEEP_SHARE)]
        remaining = sum(length > end for length in lengths)
        if (rows - remaining) * (lengths[0] - end) < _MIN_SAVED_STEPS:
            end = lengths[0]
        blocks.append((rows, begin, end))
        rows, begin = remaining, end
    return blocks
