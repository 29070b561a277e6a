"""Every command from start to exit, on small and large inputs: `python -m benchmarks.commands`."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from benchmarks.homes import LARGE, PERSON, SMALL, filled_home, history, write_history, write_table
from desktop_chat.chat.personas import find_persona
from desktop_chat.knowledge.knowledge import Knowledge
from desktop_chat.store.conversations import list_conversations
from desktop_chat.store.database import open_store

COMMANDS = (
    "--help",
    "say 'I made soup for dinner' --new",
    f"say 'I made soup for dinner' --persona {PERSON}",
    "say 'Where did I leave the kettle?'",
    "history",
    "export chat.md --conversation {chat}",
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
    "forget {fact}",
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


def timed(arguments: str, folder: Path) -> str:
    command = [sys.executable, "-m", "desktop_chat", *shlex.split(arguments)]
    with (folder / "output").open("w") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - started
    if status:
        raise SystemExit(f"{arguments} failed: {(folder / 'output').read_text()[-300:]}")
    return f"{elapsed:.2f} s, {usage.ru_maxrss // 1024} MB"


def measure(count: int) -> list[str]:
    with filled_home(count) as folder:
        write_inputs(folder, count)
        with closing(open_store()) as db:
            starter = find_persona(db, None)
            chat, fact = list_conversations(db, starter.id)[0], Knowledge(db).facts(starter)[50]
        return [timed(each.format(chat=chat.id, fact=fact.id), folder) for each in COMMANDS]


def main() -> None:
    for command, small, large in zip(COMMANDS, measure(SMALL), measure(LARGE), strict=True):
        print(f"| `{command}` | {small} | {large} |")


if __name__ == "__main__":
    main()
