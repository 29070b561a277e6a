"""The model in a process of its own, where a crash or a lack of memory costs only a reply."""

import contextlib
import multiprocessing
import os
import signal
from multiprocessing.connection import Connection
from pathlib import Path

from desktop_chat.core.errors import UserError
from desktop_chat.core.processes import follow_parent
from desktop_chat.models.larger.records import Draft, Request

TIMEOUT_S = 180


class ModelError(UserError):
    """The model cannot go on. The text is a clause that says why."""


class Runtime:
    """It starts loading at once. One thread at a time may use it."""

    def __init__(self, file: Path) -> None:
        check_file(file)
        context = multiprocessing.get_context("spawn")
        self._pipe, childs_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(file, childs_end), daemon=True)
        self.process.start()
        childs_end.close()
        self._unanswered = 0

    def prepare(self, request: Request) -> None:
        """Have it read the messages into its cache, without waiting."""
        if not self._unanswered:
            self._send(request)

    def write(self, request: Request, timeout_s: float = TIMEOUT_S) -> list[Draft]:
        self._send(request)
        drafts: list[Draft] = []
        while self._unanswered:
            drafts = self._receive(timeout_s)
        return drafts

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()

    def _send(self, request: Request) -> None:
        with contextlib.suppress(OSError):  # If it has ended, `_receive` finds out why.
            self._pipe.send(request)
        self._unanswered += 1

    def _receive(self, timeout_s: float) -> list[Draft]:
        try:
            if not self._pipe.poll(timeout_s):
                raise ModelError("it is too slow on this computer")
            answer: list[Draft] | ModelError = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise ModelError("it stopped, perhaps for lack of memory") from error
        self._unanswered -= 1
        if isinstance(answer, ModelError):
            raise answer
        return answer


def check_file(file: Path) -> None:
    try:
        with file.open("rb") as opened:
            is_gguf = opened.read(4) == b"GGUF"
    except OSError as error:
        raise ModelError(f"{file} is missing or cannot be read") from error
    if not is_gguf:
        raise ModelError(f"{file} is not a GGUF file")


def _serve(file: Path, pipe: Connection) -> None:
    follow_parent()
    # llama.cpp prints to the streams that a command's results use, and may quote a message.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    trouble = f"{file.name} could not be loaded: it is damaged, of an unknown kind, or too large"
    try:
        from desktop_chat.models.larger.llama import Llama

        model = Llama(file)
        # llama.cpp takes these signals for itself, and would outlive them.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        trouble = f"{file.name} cannot write replies, so it may not be a chat model"
        while True:
            pipe.send(model.write(pipe.recv()))
    except Exception:
        with contextlib.suppress(OSError):
            pipe.send(ModelError(trouble))
    os._exit(1)  # llama.cpp's threads would hold up an orderly exit.
