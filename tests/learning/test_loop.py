import random

import pytest
import torch

from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.loop import Recipe, Trainer, measure
from desktop_chat.models.reply.network import target_replies
from tests.tiny import tiny_dialogues, tiny_generator

EXACT = Recipe(blind_share=0, rivals=None, rotate=False)


def test_training_learns_the_conversations():
    generator = tiny_generator()
    dialogues, trainer = tiny_dialogues(generator), Trainer(generator.model, Recipe(rivals=32))
    before, _ = measure(generator.model, dialogues)
    for _ in range(40):
        trainer.step(dialogues, 6)
    assert measure(generator.model, dialogues)[0] < before / 2


def test_a_resumed_run_repeats_an_unbroken_one(tmp_path):
    recipe, dialogues = Recipe(dropout=0.1, rivals=32), tiny_dialogues(tiny_generator())
    first = Trainer(tiny_generator().model, recipe)
    for _ in range(3):
        first.step(dialogues, 1)
    first.save(tmp_path / "checkpoint", {"place": 3})
    second = Trainer(tiny_generator(seed=1).model, recipe)
    assert second.restore(tmp_path / "checkpoint") == {"place": 3}
    losses = [[trainer.step(dialogues, 1)[0] for _ in range(3)] for trainer in (first, second)]
    assert losses[0] == pytest.approx(losses[1])


def test_running_out_of_memory_splits_the_batch_and_learns_the_same():
    dialogues = tiny_dialogues(tiny_generator())
    roomy, cramped = (Trainer(tiny_generator().model, EXACT) for _ in range(2))

    def fail_on_large_batches(model, arguments):
        if len(arguments[0]) > 1:
            raise torch.OutOfMemoryError

    cramped.model.register_forward_pre_hook(fail_on_large_batches)
    for _ in range(3):
        assert cramped.step(dialogues, 1) == pytest.approx(roomy.step(dialogues, 1), abs=1e-4)


def test_batches_hold_each_dialogue_once():
    dialogues = tiny_dialogues(tiny_generator()) * 5
    batches = make_batches(dialogues, batch_tokens=100, rng=random.Random(0))
    assert len(batches) > 3
    assert sorted(one for batch in batches for one in batch) == sorted(dialogues)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_agrees_with_the_cpu():
    dialogues = tiny_dialogues(tiny_generator())
    cpu, cuda = (Trainer(tiny_generator().model.to(where), EXACT) for where in ("cpu", "cuda"))
    scores = [each.model(dialogues, target_replies(dialogues)).cpu() for each in (cpu, cuda)]
    assert torch.allclose(*scores, atol=0.01)
    for _ in range(5):
        assert cuda.step(dialogues, 1) == pytest.approx(cpu.step(dialogues, 1), rel=0.02)
