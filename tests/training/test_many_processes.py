import os
import random
import socket
import subprocess
import sys

import pytest

from tests.tiny import tiny_dialogues, tiny_generator
from training.replies import shards

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback device")


def run(folder, processes, fatal_shard=-1):
    """Each finished shard's loss, with the environment that torchrun gives its processes."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": str(processes)}
    base = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, "-m", "tests.training.tiny_run", str(folder), str(fatal_shard)]
    started = [
        subprocess.Popen(
            command,
            env=base | (group | {"RANK": str(rank)} if processes > 1 else {}),
            stdout=subprocess.PIPE,
        )
        for rank in range(processes)
    ]
    outputs = [process.communicate(timeout=300)[0] for process in started]
    return [float(line) for line in outputs[0].split()]


def test_two_processes_match_one_and_resume_after_a_kill(tmp_path):
    for name in ("one", "two"):
        dialogues = tiny_dialogues(tiny_generator()) * 12
        quarter = sum(dialogue.size for dialogue in dialogues) // 4
        shards.write_shards(tmp_path / name / "only", dialogues, quarter, random.Random(0))
    alone = run(tmp_path / "one", 1)
    before_kill = run(tmp_path / "two", 2, fatal_shard=1)
    resumed = run(tmp_path / "two", 2)
    assert len(before_kill) == len(resumed) == 2
    assert before_kill + resumed == pytest.approx(alone, abs=1e-3)
    assert alone[-1] < alone[0]
