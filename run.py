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
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
PIP_INSTALL = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
# These follow from the wheels that exist for the pinned torch.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_MACOS, OLDEST_GLIBC = (14,), (2, 28)
OLDEST_CARD, OLDEST_DRIVER = (7, 5), (580,)
LONGEST_WINDOWS_FOLDER = 60
"""With torch's longest file name below it, a longer one passes Windows' limit of 260."""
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
    if problem := python_problem() or system_problem():
        sys.exit(problem)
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


def python_problem() -> str | None:
    version = tuple(sys.version_info[:2])
    if not OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        this = "{}.{}".format(*version)
    elif sys.implementation.name != "cpython":
        this = sys.implementation.name
    elif sys.maxsize < 2**32:
        this = "a 32-bit one"
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        this = "a free-threaded one"
    else:
        return None
    wanted = "{}.{} to {}.{}".format(*OLDEST_PYTHON, *NEWEST_PYTHON)
    return (
        f"Desktop Chat needs the standard 64-bit Python {wanted}, and this is {this}. "
        "Install one from python.org or your package manager, and run this with it."
    )


def system_problem() -> str | None:
    machine = platform.machine()
    if sys.platform == "darwin":
        if machine != "arm64":
            return (
                "PyTorch, which Desktop Chat needs, no longer runs on Intel Macs. If this Mac has "
                "Apple silicon, this Python is an Intel one: install Python for Apple silicon."
            )
        if numbers((macos := platform.mac_ver()[0]) or "99") < OLDEST_MACOS:
            return f"Desktop Chat needs macOS {OLDEST_MACOS[0]} or newer, and this is {macos}."
    elif sys.platform == "win32":
        if "arm" in sysconfig.get_platform():
            return (
                "PyTorch, which Desktop Chat needs, is not offered for ARM Python on Windows. "
                "Install Python for x64, which Windows 11 can emulate, and run this with it."
            )
    elif sys.platform != "linux" or machine not in ("x86_64", "aarch64"):
        return (
            "Desktop Chat needs Windows, macOS, or Linux on x86-64 or ARM64, and this is "
            f"{sys.platform} on {machine}."
        )
    elif (libc := platform.libc_ver())[0] != "glibc" or numbers(libc[1]) < OLDEST_GLIBC:
        return "Desktop Chat needs a Linux with glibc {}.{} or newer, and this has {}.".format(
            *OLDEST_GLIBC, " ".join(libc).strip() or "another C library"
        )
    return None


def folder_problem() -> str | None:
    if os.pathsep in str(ROOT):
        return f'Python cannot be set up in {ROOT}, since that path has a "{os.pathsep}". Move it.'
    if not os.access(VENV if VENV.exists() else ROOT, os.W_OK):
        return f"Set-up must write to {ROOT}, and may not. Move it to a folder of your own."
    if sys.platform == "win32" and len(str(ROOT)) > LONGEST_WINDOWS_FOLDER and not has_long_paths():
        return (
            f"The path {ROOT} is too long for Windows to install PyTorch below it. Move the folder "
            f"to a path of {LONGEST_WINDOWS_FOLDER} characters at most, such as C:\\desktop-chat, "
            "or turn on long paths in Windows' settings."
        )
    return None


def has_long_paths() -> bool:
    key = r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
    return "0x1" in output_of("reg", "query", key, "/v", "LongPathsEnabled")


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def set_up(extras: list[str]) -> None:
    """Install what is missing. With nothing to do it starts no process and needs no network."""
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    wanted = hashlib.sha256(f"{ROOT}{project}".encode()).hexdigest()
    stamps = [VENV / f"installed-{part}" for part in ["app", *extras]]
    if Path(PYTHON).exists() and all(s.exists() and s.read_text() == wanted for s in stamps):
        return
    if problem := folder_problem():
        sys.exit(problem)
    # A set-up that never finished may have been left by a Python that cannot work.
    its_python = output_of(PYTHON, "-c", "import pip, sys; print(sys.version)")
    if not its_python or (not stamps[0].exists() and its_python != sys.version):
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
    has_nvidia_card = has_usable_card()
    install = [*PIP_INSTALL, "--no-deps"]
    if sys.platform == "win32" and has_nvidia_card:
        step("Installing PyTorch for CUDA", [*install, pin, "--index-url", f"{TORCH_WHEELS}/cu130"])
    elif sys.platform == "linux" and not has_nvidia_card:
        install.append(f"{pin}+cpu")
        if pip_cannot_find(f"{pin}+cpu"):
            install += ["--index-url", f"{TORCH_WHEELS}/cpu"]
        step("Installing PyTorch for the CPU", install)


def has_usable_card() -> bool:
    if not output_of("nvidia-smi", "--list-gpus"):
        return False
    # A driver too old for this question is too old for torch as well.
    cards = output_of("nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv")
    for card, driver in re.findall(r"([\d.]+), ([\d.]+)", cards):
        if numbers(card) >= OLDEST_CARD and numbers(driver) >= OLDEST_DRIVER:
            return True
    print(
        "This NVIDIA card or its driver is too old for PyTorch, so the processor will train.",
        file=sys.stderr,
    )
    return False


def pip_cannot_find(requirement: str) -> bool:
    """Whether it is neither installed nor in a source that pip is already set to use."""
    command = [*PIP_INSTALL, "--no-deps", "--dry-run", requirement]
    attempt = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return b"No matching distribution" in attempt.stderr


def check_qt_libraries(plugin: str) -> None:
    """On Linux, stop with the command that installs whatever Qt needs and the system lacks."""
    if sys.platform != "linux" or not shutil.which("ldd"):
        return
    patterns = ["lib/libQt6Widgets.so.6", "lib/libQt6Network.so.6", f"plugins/*/libq{plugin}.so"]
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


def output_of(*command: str) -> str:
    """Nothing if the program is missing or fails."""
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def become(*arguments: str) -> NoReturn:
    if sys.platform == "win32":  # There, exec hands the console back before the program ends.
        sys.exit(subprocess.run([PYTHON, *arguments]).returncode)
    os.execv(PYTHON, [PYTHON, *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
