"""The card is simulated, so that these run on any machine."""

import pytest
import torch

from desktop_chat.models import devices


def fail(error):
    raise error


def run(preference, error_on_card=None):
    def train(device):
        tried.append(device.type)
        return fail(error_on_card) if error_on_card and device.type == "cuda" else device.type

    tried, lines = [], []
    assert devices.train_where_possible(preference, train, lines.append) == tried[-1]
    return tried, lines


@pytest.fixture
def card(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(devices, "_try_card", lambda: None)


def test_a_working_card_is_used_unless_the_processor_is_chosen(card):
    assert run("auto") == (["cuda"], [])
    assert run("cpu") == (["cpu"], [])


def test_a_card_without_kernels_is_never_trained_on(card, monkeypatch):
    monkeypatch.setattr(devices, "_try_card", lambda: fail(RuntimeError("no kernel image")))
    line = "PyTorch cannot use this graphics card, so the processor did the training."
    assert run("auto") == (["cpu"], [line])
    assert devices.pick_device("cuda").type == "cpu"


def test_a_full_card_hands_over_to_the_processor(card):
    line = "The graphics card ran out of memory, so the processor did the training."
    assert run("auto", torch.OutOfMemoryError()) == (["cuda", "cpu"], [line])


def test_having_no_card_is_mentioned_only_if_one_was_chosen(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert run("auto") == (["cpu"], [])
    assert len(run("cuda")[1]) == 1
