"""Use a built bundle with an empty environment: `python packaging/smoke_test.py [FOLDER]`."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
EXPORT = ROOT / "tests" / "fixtures" / "whatsapp.txt"
TIMEOUT_S = 300
# No program runs on Windows without these.
_WINDOWS_VARIABLES = ("SYSTEMROOT", "TEMP", "USERNAME") if sys.platform == "win32" else ()


class App:
    """The program, with a data folder of its own."""

    def __init__(self, program: Path, scratch: Path) -> None:
        self.program, self.scratch, self.home = program.resolve(), scratch, scratch / "home"
        self.environment = {name: os.environ[name] for name in _WINDOWS_VARIABLES}
        self.environment["DESKTOP_CHAT_HOME"] = str(self.home)

    def run(self, *arguments: str | Path, lines: str = "") -> list[dict[str, Any]]:
        output = subprocess.check_output(
            [self.program, *arguments, "--json"],
            input=lines.encode(),
            cwd=self.scratch,
            env=self.environment,
            timeout=TIMEOUT_S,
        )
        return [json.loads(line) for line in output.splitlines()]

    def open_window(self) -> subprocess.Popen[bytes]:
        environment = {**self.environment, "QT_QPA_PLATFORM": "offscreen"}
        program = self.program.with_stem("Desktop Chat") if os.name == "nt" else self.program
        return subprocess.Popen([program], cwd=self.scratch, env=environment)


def smoke_test(folder: Path) -> None:
    program = folder / ("desktop-chat.exe" if sys.platform == "win32" else "desktop-chat")
    chatting = (chats_and_remembers, is_taught, reads_a_story, serves)
    for check in (opens_one_window, *chatting, learns_a_voice):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            app = App(program, Path(scratch))
            check(app)
            log = app.home / "failures.log"
            assert not log.exists(), log.read_text()
        print(f"ok: {check.__name__.replace('_', ' ')}", flush=True)


def opens_one_window(app: App) -> None:
    first = app.open_window()
    try:
        deadline = time.monotonic() + TIMEOUT_S
        while not any(app.home.glob("backups/*.sqlite")):
            assert first.poll() is None and time.monotonic() < deadline, "no window opened"
            time.sleep(0.2)
        assert app.open_window().wait(TIMEOUT_S) == 0
        assert first.poll() is None, "the window closed by itself"
    finally:
        first.kill()
        first.wait()


def chats_and_remembers(app: App) -> None:
    replies = app.run("say", lines="I live in Bergen\nThe bus was late again this morning 🙄\n")
    assert replies[1]["source"] in ("model", "written"), replies
    app.run("backup", "backup.zip")
    app.run("erase", "--yes")
    app.run("restore", "backup.zip")
    (answer,) = app.run("say", "Where do I live?")
    assert "Bergen" in answer["reply"], answer


def is_taught(app: App) -> None:
    lesson = "- - Quel gâteau préfères-tu ?\n  - Le gâteau à la crème, évidemment.\n"
    (app.scratch / "lesson.yml").write_text(f"conversations:\n{lesson}", encoding="cp1252")
    app.run("teach", "lesson.yml")
    (answer,) = app.run("say", "Quel gâteau préfères-tu ?")
    assert "crème" in answer["reply"], answer


def reads_a_story(app: App) -> None:
    (app.scratch / "story.txt").write_text("Runa went to the garden.\nWhere is Runa?\n")
    (answer,) = app.run("story", "story.txt")
    assert answer["answer"] == "garden", answer


def serves(app: App) -> None:
    command = [str(app.program), "serve", "--port", "0", "--json"]
    asked = {"model": "Mira", "messages": [{"role": "user", "content": "Hello"}]}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=app.environment) as server:
        try:
            assert server.stdout
            first = json.loads(server.stdout.readline())
            key = {"Authorization": f"Bearer {first['guest_key']}"}
            request = urllib.request.Request(
                f"{first['url']}/chat/completions", json.dumps(asked).encode(), key
            )
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(request, timeout=TIMEOUT_S) as answer:
                assert json.load(answer)["choices"][0]["message"]["content"]
        finally:
            server.kill()


def learns_a_voice(app: App) -> None:
    result = app.run("train", EXPORT, "--speaker", "Runa", "--max-seconds", "3")[-1]
    assert result["perplexity_after"] < result["perplexity_before"], result
    (answer,) = app.run("say", "The picnic got rained off", "--persona", "Runa")
    assert answer["source"] in ("model", "written", "history"), answer


if __name__ == "__main__":
    smoke_test(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist" / "desktop-chat")
