"""run.py's decisions, with the programs that it starts replaced by a record of them."""

import re
import subprocess

import pytest

import run

PIN = "torch==9.9.9"


@pytest.fixture
def steps(monkeypatch):
    commands = []
    monkeypatch.setattr(run, "step", lambda title, command, *_: commands.append(command))
    return commands


@pytest.mark.parametrize(
    ("system", "has_card", "pip_sees_it", "expected"),
    [
        ("linux", False, True, [[f"{PIN}+cpu"]]),
        ("linux", False, False, [[f"{PIN}+cpu", "--index-url", f"{run.TORCH_WHEELS}/cpu"]]),
        ("linux", True, False, []),
        ("win32", True, False, [[PIN, "--index-url", f"{run.TORCH_WHEELS}/cu130"]]),
        ("win32", False, False, []),
        ("darwin", False, False, []),
    ],
)
def test_cuda_comes_only_with_a_card(system, has_card, pip_sees_it, expected, steps, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run.sys, "platform", system)
        patch.setattr(run, "succeeds", lambda *_: has_card)
        patch.setattr(run, "pip_cannot_find", lambda _: not pip_sees_it)
        run.install_torch(PIN)
    assert [command[command.index("--no-deps") + 1 :] for command in steps] == expected


def test_set_up_runs_again_only_when_something_changed(steps, tmp_path, monkeypatch):
    project = tmp_path / "pyproject.toml"
    project.write_text(f'dependencies = ["{PIN}"]')
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", str(project))
    monkeypatch.setattr(run, "succeeds", lambda *_: True)
    for extras in ([], [], ["test"], ["test"], []):
        run.set_up(extras)
    project.write_text(f'dependencies = ["{PIN}", "click"]')
    run.set_up([])
    assert [command[-1] for command in steps if "--editable" in command] == [".", ".[test]", "."]


@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt-get", "sudo apt-get install libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install libglvnd-egl xcb-util-cursor"),
        (None, "libEGL.so.1, libxcb-cursor.so.0"),
    ],
)
def test_missing_qt_libraries_are_named_by_their_packages(manager, advice, monkeypatch):
    report = "\tlibxcb-cursor.so.0 => not found\n\tlibc.so.6 => /lib\n\tlibEGL.so.1 => not found\n"
    ldd = subprocess.CompletedProcess([], 0, report)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=re.escape(advice)):
        patch.setattr(run.sys, "platform", "linux")
        patch.setattr(run.shutil, "which", lambda program: program in ("ldd", manager))
        patch.setattr(run.subprocess, "run", lambda *_, **__: ldd)
        run.check_qt_libraries("xcb")
