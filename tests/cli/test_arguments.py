import os
import sys
from types import SimpleNamespace

import click
import pytest

from desktop_chat.cli import main


def test_windows_leaves_a_message_as_typed(monkeypatch, tmp_path):
    (tmp_path / "abc").touch()
    monkeypatch.chdir(tmp_path)
    heard = []
    echo = click.Command(
        "echo", params=[click.Argument(["text"])], callback=lambda text: heard.append(text)
    )
    monkeypatch.setattr(main, "cli", echo)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["desktop-chat", "???"])
    with pytest.raises(SystemExit):
        main.run()
    assert heard == ["???"]
