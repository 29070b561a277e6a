#!/usr/bin/env python3
"""Set up .venv if need be, then start Desktop Chat. Needs only the standard library.

python3 run.py                open the window
python3 run.py test [ARG]     run the tests
python3 run.py bundle         build the stand-alone app in dist/
python3 run.py setup [EXTRA]  only set up, with these extras from pyproject.toml
python3 run.py COMMAND ...    run a desktop-chat command
"""

from __future__ import annotations

import csv
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
OLDEST_PYTHON = (3, 11)
TORCH_WHEELS = "https://download.pytorch.org/whl"
FETCH_ENCODER = """
from desktop_chat.core.errors import UserError
from desktop_chat.models.encoders.files import encoder_folder
try:
    encoder_folder()
except UserError as error:
    raise SystemExit(error)
"""
INSTALL_COMMANDS = {"apt-get": "apt-get install", "dnf": "dnf install", "pacman": "pacman -S"}


def main(arguments: list[str]) -> NoReturn:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Desktop Chat needs Python {}.{} or newer.".format(*OLDEST_PYTHON))
    action, rest = arguments[0] if arguments else None, arguments[1:]
    if action == "setup":
        set_up(rest)
        sys.exit()
    if action == "test":
        set_up(["test"])
        check_qt_libraries("offscreen")
        os.chdir(ROOT)
        become("-m", "pytest", *rest)
    if action == "bundle":
        set_up(["bundle"])
        check_qt_libraries("xcb")
        become(str(ROOT / "packaging" / "build.py"), *rest)
    set_up([])
    if action is None:
        wayland = "WAYLAND_DISPLAY" in os.environ
        check_qt_libraries(os.environ.get("QT_QPA_PLATFORM") or ("wayland" if wayland else "xcb"))
    # -P, or a file such as random.py in the user's current folder would be imported.
    become("-P", "-m", "desktop_chat", *arguments)


def set_up(extras: list[str]) -> None:
    """Install what is missing. With nothing to do it starts no process and needs no network."""
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    wanted = hashlib.sha256(f"{ROOT}{project}".encode()).hexdigest()
    stamps = [VENV / f"installed-{part}" for part in ["app", *extras]]
    if Path(PYTHON).exists() and all(s.exists() and s.read_text() == wanted for s in stamps):
        return
    if not Path(PYTHON).exists() or not succeeds(PYTHON, "-c", "import pip"):
        step(
            "Making .venv",
            [sys.executable, "-m", "venv", "--clear", str(VENV)],
            "On Debian and Ubuntu, first run: sudo apt-get install python3-venv",
        )
    install_torch(re.findall(r'"(torch==[\d.]+)"', project)[0])
    target = f".[{','.join(extras)}]" if extras else "."
    step("Installing Desktop Chat", [*PIP_INSTALL, "--editable", target])
    step("Fetching the sentence encoder", [PYTHON, "-c", FETCH_ENCODER])
    for stamp in stamps:
        stamp.write_text(wanted)


def install_torch(pin: str) -> None:
    """The plain pin means CUDA on Linux and the CPU elsewhere. Get the other where it fits."""
    has_nvidia_card = succeeds("nvidia-smi", "--list-gpus")
    install = [*PIP_INSTALL, "--no-deps"]
    if sys.platform == "win32" and has_nvidia_card:
        step("Installing PyTorch for CUDA", [*install, pin, "--index-url", f"{TORCH_WHEELS}/cu130"])
    elif sys.platform == "linux" and not has_nvidia_card:
        install.append(f"{pin}+cpu")
        if pip_cannot_find(f"{pin}+cpu"):
            install += ["--index-url", f"{TORCH_WHEELS}/cpu"]
        step("Installing PyTorch for the CPU", install)


def pip_cannot_find(requirement: str) -> bool:
    """Whether it is neither installed nor in a source that pip is already set to use."""
    command = [*PIP_INSTALL, "--no-deps", "--dry-run", requirement]
    attempt = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return b"No matching distribution" in attempt.stderr


def check_qt_libraries(platform: str) -> None:
    """On Linux, stop with the command that installs whatever Qt needs and the system lacks."""
    if sys.platform != "linux" or not shutil.which("ldd"):
        return
    patterns = ["lib/libQt6Widgets.so.6", "lib/libQt6Network.so.6", f"plugins/*/libq{platform}.so"]
    files = [str(f) for p in patterns for f in VENV.glob(f"lib/*/site-packages/PySide6/Qt/{p}")]
    report = subprocess.run(["ldd", *files], capture_output=True, text=True).stdout
    if missing := sorted(set(re.findall(r"(\S+) => not found", report))):
        manager = next(filter(shutil.which, INSTALL_COMMANDS), None)
        sys.exit(missing_libraries_advice(missing, manager))


def missing_libraries_advice(libraries: list[str], manager: str | None) -> str:
    problem = f"The window needs system libraries that are missing: {', '.join(libraries)}."
    with (ROOT / "packaging" / "qt-system-packages.csv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["library"] in libraries]
    if not manager or not rows:
        return f"{problem}\nInstall the packages that provide them, then run this again."
    packages = " ".join(sorted({row[manager] for row in rows}))
    command = f"sudo {INSTALL_COMMANDS[manager]} {packages}"
    return f"{problem}\nInstall them, then run this again:\n  {command}"


def step(title: str, command: list[str], advice: str = "Mend that, then run this again.") -> None:
    """Run one step of the set-up, leaving standard input and output to the app."""
    print(f"{title}...", file=sys.stderr, flush=True)
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(f"{title} failed, for the reason above. {advice}")


def succeeds(*command: str) -> bool:
    if not shutil.which(command[0]):
        return False
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def become(*arguments: str) -> NoReturn:
    if sys.platform == "win32":  # There, exec hands the console back before the program ends.
        sys.exit(subprocess.run([PYTHON, *arguments]).returncode)
    os.execv(PYTHON, [PYTHON, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
