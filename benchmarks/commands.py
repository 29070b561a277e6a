"""Every command from start to exit, on small and large inputs: `python -m benchmarks.commands`."""

import shlex
import subprocess
import sys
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


def measure(count: int) -> list[float]:
    with filled_home(count) as folder:
        write_inputs(folder, count)
        return [seconds(run, each, folder) for each in COMMANDS]


def main() -> None:
    for command, small, large in zip(COMMANDS, measure(SMALL), measure(LARGE), strict=True):
        print(f"| `{command}` | {small:.1f} s | {large:.1f} s |")


if __name__ == "__main__":
    main()
