import json
import os
import subprocess
import sys

import pytest

KILLS = int(os.environ.get("DESKTOP_CHAT_KILLS", "12"))


@pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has loaded torch")
def test_a_kill_at_any_moment_loses_no_answered_message(tmp_path, pytestconfig):
    # Thread pools do not survive a fork.
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    command = [sys.executable, "-m", "tests.promises.kills", str(KILLS), tmp_path]
    output = subprocess.check_output(command, env=environment, cwd=pytestconfig.rootpath, text=True)
    print(output)
    assert sum(json.loads(line)["kills"] for line in output.splitlines()) == KILLS
