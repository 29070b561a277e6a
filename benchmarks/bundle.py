"""Time the built bundle from launch to its window and to a first reply from the model.

Needs Linux and xdotool: `xvfb-run -a python -m benchmarks.bundle [PROGRAM]`.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from desktop_chat.store.files.connection import connect

RUNS = 3
TIMEOUT_S = 60
MESSAGE = "The bus was late again"


def launch(program: str, home: Path) -> tuple[float, float]:
    """Seconds to a visible window, and to the reply to a message that is typed at once."""
    started = time.monotonic()
    with subprocess.Popen([program], env={**os.environ, "DESKTOP_CHAT_HOME": str(home)}) as app:
        try:
            search = ["xdotool", "search", "--onlyvisible", "--pid", str(app.pid)]
            while not (found := subprocess.run(search, capture_output=True).stdout.split()):
                _wait(started)
            window_s = time.monotonic() - started
            subprocess.run(["xdotool", "windowfocus", found[-1], "sleep", "0.3"], check=True)
            subprocess.run(["xdotool", "type", f"{MESSAGE}\r"], check=True)
            while not _has_reply(home / "store.sqlite"):
                _wait(started)
            return window_s, time.monotonic() - started
        finally:
            app.kill()


def _has_reply(store: Path) -> bool:
    if not store.exists() or not store.stat().st_size:
        return False
    with closing(connect(store)) as db:
        whys = [row["why"] or "" for row in db.table("messages").rows]
        return any("model" in why or "written" in why for why in whys)


def _wait(started: float) -> None:
    if time.monotonic() - started > TIMEOUT_S:
        raise TimeoutError("The bundle showed no window, or gave no reply from the model.")
    time.sleep(0.03)


def main(program: str = "dist/desktop-chat/desktop-chat") -> None:
    runs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as home:
            runs.append(launch(program, Path(home)))
    window_s, reply_s = (round(statistics.median(column), 2) for column in zip(*runs, strict=True))
    print(json.dumps({"window_s": window_s, "first_reply_s": reply_s}))


if __name__ == "__main__":
    main(*sys.argv[1:])
