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
        patch.setattr(run, "has_usable_card", lambda: has_card)
        patch.setattr(run, "pip_cannot_find", lambda _: not pip_sees_it)
        run.install_torch(PIN)
    assert [command[command.index("--no-deps") + 1 :] for command in steps] == expected


def test_set_up_runs_again_only_when_something_changed(steps, tmp_path, monkeypatch):
    project = tmp_path / "pyproject.toml"
    project.write_text(f'dependencies = ["{PIN}"]')
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", str(project))
    monkeypatch.setattr(run, "output_of", lambda *_: run.sys.version)
    monkeypatch.setattr(run, "install_torch", lambda _: None)
    monkeypatch.setattr(run, "has_long_paths", lambda: True)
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


@pytest.mark.parametrize(
    ("cards", "is_usable"),
    [
        ("8.6, 580.65.06", True),
        ("6.1, 580.65\n12.0, 580.65", True),
        ("6.1, 580.6", False),
        ("8.9, 550.54", False),
        ("[N/A], 470.1", False),
    ],
)
def test_an_old_card_or_driver_gets_one_line_and_no_cuda(cards, is_usable, monkeypatch, capsys):
    monkeypatch.setattr(run, "output_of", lambda *_: f"compute_cap, driver_version\n{cards}")
    assert run.has_usable_card() == is_usable
    assert len(capsys.readouterr().err.splitlines()) == (not is_usable)


@pytest.mark.parametrize(
    ("python", "system", "machine", "release", "words"),
    [
        ((3, 10), "linux", "x86_64", "2.36", "3.11 to 3.14, and this is 3.10"),
        ((3, 15), "linux", "x86_64", "2.36", "this is 3.15"),
        ((3, 14), "linux", "x86_64", "2.17", "glibc 2.28 or newer"),
        ((3, 14), "linux", "armv7l", "2.36", "linux on armv7l"),
        ((3, 11), "darwin", "x86_64", "15.1", "Intel"),
        ((3, 11), "darwin", "arm64", "13.6.1", "macOS 14 or newer"),
        ((3, 11), "win32", "arm64", "", "Python for x64"),
        ((3, 14), "linux", "aarch64", "2.39", None),
        ((3, 11), "darwin", "arm64", "26.0", None),
        ((3, 11), "win32", "amd64", "", None),
    ],
)
def test_what_cannot_work_is_refused_before_set_up(
    python, system, machine, release, words, monkeypatch
):
    set_ups = []
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=words):
        patch.setattr(run, "set_up", set_ups.append)
        patch.setattr(run.sysconfig, "get_config_var", lambda _: None)
        patch.setattr(run.sysconfig, "get_platform", lambda: f"{system}-{machine}")
        patch.setattr(run.platform, "machine", lambda: machine)
        patch.setattr(run.platform, "mac_ver", lambda: (release,))
        patch.setattr(run.platform, "libc_ver", lambda: ("glibc", release))
        patch.setattr(run.sys, "version_info", python)
        patch.setattr(run.sys, "platform", system)
        run.main(["setup"])
    assert bool(set_ups) == (words is None)


@pytest.mark.parametrize(("setting", "is_refused"), [("0x0", True), ("0x1", False)])
def test_a_long_path_needs_windows_long_paths(setting, is_refused, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run, "ROOT", tmp_path / ("deep" * 16))
        patch.setattr(run, "VENV", tmp_path)
        patch.setattr(run, "output_of", lambda *_: f"LongPathsEnabled REG_DWORD {setting}")
        patch.setattr(run.sys, "platform", "win32")
        problem = run.folder_problem()
    assert ("too long" in (problem or "")) == is_refused
