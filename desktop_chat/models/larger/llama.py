"""llama.cpp in this process. The app imports this only in the child that `runtime` starts."""

import contextlib
import os
import re
import socket
import tempfile
from pathlib import Path
from typing import Any

import psutil
import xllamacpp

from desktop_chat.models.larger.records import CONTEXT_TOKENS, MAX_DRAFTS, Draft, Request

_ADDRESS = "unused.sock"
_MARKER_START = re.compile(r"[<\[](?=\S+[>\]])")
_MAX_THREADS = 8


class Llama:
    def __init__(self, file: Path) -> None:
        params = xllamacpp.CommonParams()
        params.model.path = str(file.resolve())
        params.n_ctx, params.n_parallel, params.kv_unified = CONTEXT_TOKENS, MAX_DRAFTS, True
        params.n_ubatch = 128
        params.cache_ram_mib = 0
        # On a processor, four drafts take a sixth less time without it.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # The weights are rearranged as they load, so a mapped file would hold them twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        cores = min(psutil.cpu_count(logical=False) or 1, _MAX_THREADS)
        threads = int(os.environ.get("OMP_NUM_THREADS", cores))
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
        params.verbosity, params.warmup, params.offline = -1, False, True
        self._server = _unreachable_server(params)

    def write(self, request: Request) -> list[Draft]:
        """There are none if the messages are too long for the model."""
        answer = self._server.handle_chat_completions(
            {
                "messages": [
                    {"role": role, "content": as_text(text)} for role, text in request.messages
                ],
                "n": request.drafts,
                "max_tokens": request.max_tokens,
                "temperature": request.temperature,
                "min_p": 0.1,
                "seed": request.seed,
                **({"logprobs": True, "top_logprobs": 1} if request.drafts > 1 else {}),
                "chat_template_kwargs": {"enable_thinking": False},
            }
        )
        error = answer.get("error", answer)
        if error.get("type") == "exceed_context_size_error":
            return []
        return list(map(_draft, answer["choices"]))


def _draft(choice: dict[str, Any]) -> Draft:
    tokens = (choice.get("logprobs") or {}).get("content") or []
    sureness = sum(token["logprob"] for token in tokens) / max(len(tokens), 1)
    return Draft(choice["message"]["content"] or "", choice["finish_reason"] == "stop", sureness)


def as_text(message: str) -> str:
    """Break up control tokens such as <|im_end|>, which llama.cpp would obey in a message too."""
    return _MARKER_START.sub(r"\g<0> ", message)


def _unreachable_server(params: xllamacpp.CommonParams) -> xllamacpp.Server:
    """xllamacpp insists on an address, and crashes without one, though we call it directly.

    It gets a socket file in an owner-only folder. Once the model has loaded, the file is
    removed and the socket is shut.
    """
    params.hostnames = [_ADDRESS]  # A relative name, since a socket's path must be short.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
    ):
        server = xllamacpp.Server(params)
    for connection in psutil.Process().net_connections("all"):
        if connection.laddr == _ADDRESS:
            listener = socket.socket(fileno=connection.fd)
            with contextlib.suppress(OSError):  # macOS cannot shut a socket that only listens.
                listener.shutdown(socket.SHUT_RDWR)
            listener.detach()
    return server
