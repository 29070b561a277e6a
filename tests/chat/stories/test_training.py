import random

import torch

from desktop_chat.models.story.model import StoryConfig, StoryModel, shipped_story_model
from training.babi.evaluate import error_percent, rename
from training.babi.examples import ANSWERS, read_examples
from training.babi.invented import invent
from training.babi.tasks import Question
from training.babi.train import find_patterns, held_out_errors, loss_of, run


def test_a_fresh_network_learns_and_survives_saving(tmp_path):
    torch.manual_seed(0)
    tales = invent(seed=5, count=4)
    model = StoryModel(StoryConfig(find_patterns(tales), ANSWERS, width=32, hops=4))
    examples = list(read_examples(model, 0, tales))
    assert held_out_errors(model, examples)[0] > 50
    optimizer = torch.optim.Adam(model.network.parameters(), 5e-3)
    for _ in range(80):
        optimizer.zero_grad()
        loss_of(run(model, examples), examples).backward()
        optimizer.step()
    model.save(tmp_path)
    assert held_out_errors(StoryModel.load(tmp_path), examples)[0] < 10


def test_padding_changes_no_answer():
    model = shipped_story_model()
    examples = sorted(read_examples(model, 0, invent(seed=5, count=4)), key=lambda e: len(e.rows))
    alone, padded = run(model, examples[:1]), run(model, [examples[0], examples[-1]])
    assert torch.allclose(alone.words[0], padded.words[0], atol=1e-3)


def test_renaming_leaves_no_old_word_and_the_score_counts_mistakes():
    tale = ["Mary went to the garden.", Question("Where is Mary?", "garden", (0,))]
    renamed = rename(tale, random.Random(0), verbs=True)
    assert not any(word in str(renamed) for word in ("Mary", "went", "garden"))
    assert error_percent([renamed, [tale[0], Question("Where is Mary?", "office", (0,))]]) == 50
