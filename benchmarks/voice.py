"""From a 10,000-message export to the first reply, with default settings, by the real commands.

Needs the corpora in DESKTOP_CHAT_DATA, and Linux for the figure on memory.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from training.voices.speakers import PARTNER, chitchat_speakers

MESSAGES = 10_000


def main() -> None:
    speaker = chitchat_speakers(MESSAGES, 0)[0]
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export.txt")
        replace(speaker, history=speaker.history[:MESSAGES]).write_export(export)
        environment = os.environ | {"DESKTOP_CHAT_HOME": str(Path(folder, "home"))}

        def run(*arguments: str) -> dict:
            command = [sys.executable, "-m", "desktop_chat", *arguments, "--json"]
            return json.loads(subprocess.check_output(command, env=environment))

        started = time.monotonic()
        trained = run("train", str(export), "--speaker", speaker.name, "--me", PARTNER)
        run("say", "I had such a long day", "--persona", trained["persona"])
        seconds = round(time.monotonic() - started, 1)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    print(json.dumps(trained | {"file_to_reply_s": seconds, "peak_mb": peak_mb}))


if __name__ == "__main__":
    main()
