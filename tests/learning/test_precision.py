import math

import pytest
import torch

from desktop_chat.learning.loop import Recipe, Trainer
from desktop_chat.learning.precision import bf16_time_share
from tests.tiny import tiny_dialogues, tiny_generator


def share(in_bf16):
    layer, inputs = torch.nn.Linear(8, 8), torch.randn(4, 8)

    def loss():
        value = layer(inputs).float().square().sum()
        return in_bf16(value) if torch.is_autocast_enabled("cpu") else value

    return bf16_time_share(list(layer.parameters()), loss)


def crash(_):
    raise RuntimeError("could not create a primitive descriptor")


def test_bf16_is_timed_only_where_it_runs_and_is_right():
    assert math.isfinite(share(lambda value: value))
    assert share(crash) == math.inf
    assert share(lambda value: 1.5 * value) == math.inf
    assert share(lambda value: math.nan * value) == math.inf


def test_training_in_bf16_follows_fp32(monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # It needs bf16 in hardware.
    dialogues = tiny_dialogues(tiny_generator())
    plain, mixed = (Trainer(tiny_generator().model, Recipe(rivals=None)) for _ in range(2))
    mixed.mixed = True
    for _ in range(5):
        wanted, got = plain.step(dialogues, 1), mixed.step(dialogues, 1)
        assert got == pytest.approx(wanted, rel=0.02)
        assert got != wanted
