"""Run by test_many_processes, alone or as one of several processes."""

import os
import signal
import sys
from pathlib import Path

from desktop_chat.learning.loop import Recipe
from tests.tiny import tiny_dialogues, tiny_generator
from training.replies.run import Run, Stage, join_processes, leads

folder, fatal_shard = Path(sys.argv[1]), int(sys.argv[2])
join_processes()
generator = tiny_generator()
stage, recipe = Stage("only", {}, 8, 8, 150), Recipe(blind_share=0, rivals=None, rotate=False)
run = Run(folder, generator, {"tiny": tiny_dialogues(generator)}, seed=0, recipe=recipe)
for shard, loss in enumerate(run.train(stage)):
    if leads():
        print(loss, flush=True)
    elif shard == fatal_shard:
        os.kill(os.getpid(), signal.SIGKILL)
