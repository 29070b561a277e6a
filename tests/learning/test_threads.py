import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only there does torch use GNU's OpenMP")
def test_torchs_waiting_threads_soon_give_up_their_cores(pytestconfig):
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    shown = subprocess.run(
        [sys.executable, "-c", "import desktop_chat.models.devices"],
        env=environment | {"OMP_DISPLAY_ENV": "verbose"},
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
    )
    assert "GOMP_SPINCOUNT = '1000'" in shown.stderr
