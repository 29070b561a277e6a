"""The `desktop-chat` command group."""

import importlib
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from desktop_chat.chat.app import App, explain, explained
from desktop_chat.cli.common import note
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.core.logs import log_failure

# Each command is the function of its own name in a module of this package, imported on demand.
COMMANDS = {
    "say": "say",
    "draft": "draft",
    "history": "history",
    "preview": "preview",
    "train": "train",
    "persona": "persona",
    "facts": "facts",
    "forget": "facts",
    "recall": "recall",
    "teach": "teach",
    "story": "story",
    "serve": "serve",
    "export": "history",
    "backup": "data",
    "restore": "data",
    "erase": "data",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"desktop_chat.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _backing_up_changes():
                return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            log_failure(error)
            if explanation := explain(error):
                raise click.ClickException(explanation) from error
            raise


@contextmanager
def _backing_up_changes() -> Iterator[None]:
    """After a command that wrote to the store, bring the automatic backup up to date."""
    before = _store_time()
    yield
    if _store_time() not in (before, None):
        try:
            with explained(), App() as app:
                app.keep_backup()
        except UserError as error:
            note(f"Warning: no automatic backup was made. {error}")


def _store_time() -> int | None:
    try:
        return paths.store_file().stat().st_mtime_ns
    except OSError:
        return None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="desktop-chat", message="Desktop Chat %(version)s")
def cli() -> None:
    """A private, offline companion. With no command, it opens the window."""


def run() -> int:
    """Run the command in `sys.argv`. Piped text is UTF-8, whatever the system's code page."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding=encoding, errors="replace")
    # Left to itself, click would turn a message such as "???" or "~Oda" into paths on Windows.
    cli.main(prog_name="desktop-chat", windows_expand_args=False)
