"""Every command from start to exit, on small and large inputs: `python -m benchmarks.commands`."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.contests.rounds import seconds
from benchmarks.homes import LARGE, PERSON, SMALL, filled_home, history, write_history, write_table

COMMANDS = (
    "--help",
    "export chat.md",
    "say 'I made soup for dinner' --new",
    f"say 'I made soup for dinner' --persona {PERSON}",
    "say 'Where did I leave the kettle?'",
    "history",
    "preview export.csv",
    "facts",
    "facts --export facts.ttl",
    f"recall 'Who lost their dog?' --persona {PERSON}",
    "story stories.txt",
    "persona new Pia --fact 'I keep bees.'",
    "persona list",
    "teach replies.csv --persona Pia",
    "say 'I made soup for dinner' --persona Pia",
    "persona rename Pia Pihla",
    f"persona export {PERSON} robin.persona",
    "backup backup.zip",
    "forget 50",
    f"persona delete {PERSON} --yes",
    "persona import robin.persona",
    "restore backup.zip",
    "erase --yes",
    f"train export.csv --speaker {PERSON} --me Me --max-seconds 0",
)
SLOWEST = ("persona new", "teach", "forget", "erase", "train")
"""With the commands that prepare for them."""
STORY = (
    "Mary went to the garden.\nJohn took the milk.\nJohn went to the office.\nWhere is the milk?\n"
)


def write_inputs(folder: Path, count: int) -> None:
    """For every 50 messages in the export, there are five replies to teach and one story."""
    write_history(folder / "export.csv", count)
    texts = [text for _, _, text in history(count // 5)]
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    write_table(folder / "replies.csv", ("prompt", "reply"), pairs)
    (folder / "stories.txt").write_text("\n".join([STORY] * (count // 50)), encoding="utf-8")


def run(arguments: str, folder: Path) -> None:
    command = [sys.executable, "-m", "desktop_chat", *shlex.split(arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{arguments} failed: {done.stderr}")


def timed(arguments: str, folder: Path) -> str:
    before = os.times()
    elapsed = seconds(run, arguments, folder)
    after = os.times()
    work = after.children_user + after.children_system
    return f"{elapsed:.1f} s ({work - before.children_user - before.children_system:.1f} of CPU)"


def measure(commands: Sequence[str], count: int) -> list[str]:
    with filled_home(count) as folder:
        write_inputs(folder, count)
        return [timed(each, folder) for each in commands]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowest", action="store_true", help="only those, on large inputs")
    commands, counts = list(COMMANDS), [SMALL, LARGE]
    if parser.parse_args().slowest:
        commands, counts = [each for each in COMMANDS if each.startswith(SLOWEST)], [LARGE]
    columns = [measure(commands, count) for count in counts]
    for command, *times in zip(commands, *columns, strict=True):
        print(f"| `{command}` | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
