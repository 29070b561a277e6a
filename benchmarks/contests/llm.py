"""SmolLM2 in llama.cpp's server, on the loopback address."""

import contextlib
import http.client
import json
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.contests.gguf_file import converted
from benchmarks.contests.rounds import THREADS, Side

Ask = Callable[..., dict[str, Any]]

SYSTEM = "You are a friendly companion. Reply in one or two short sentences."


def chat_turn(role: str, text: str) -> str:
    return f"<|im_start|>{role}\n{text}<|im_end|>\n"


def prompt_for(text: str) -> str:
    return chat_turn("user", text) + "<|im_start|>assistant\n"


@contextlib.contextmanager
def served(repository: str, quantisation: str, threads: int = THREADS) -> Iterator[Ask]:
    if not shutil.which("llama-server"):
        raise SystemExit("llama-server is not on the PATH. See docs/performance.md.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    model = converted(repository, quantisation)
    options = f"--host 127.0.0.1 --port {port} -t {threads} -c 2048 -np 1 --cache-ram 0 --offline"
    command = ["llama-server", "-m", str(model), *options.split()]

    def ask(path: str, **request: object) -> dict[str, Any]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", path, json.dumps(request))
            answer: dict[str, Any] = json.load(connection.getresponse())
            return answer

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _is_ready(ask):
                if server.poll() is not None:
                    raise SystemExit(f"llama-server could not load {model}.")
                time.sleep(0.2)
            yield ask
        finally:
            server.terminate()


def _is_ready(ask: Ask) -> bool:
    with contextlib.suppress(OSError):
        return "tokens" in ask("/tokenize", content="hello")
    return False


def peer() -> Side:
    """One reply as long as ours, at 4 bits, with all but the new message cached.

    The time is the server's own count, so the peer does not pay for HTTP.
    """
    with served("HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0") as ask:
        ours = yield {}
        while True:
            prompt, times = ask("/tokenize", content=chat_turn("system", SYSTEM))["tokens"], []
            ask("/completion", prompt=prompt, n_predict=1)
            for text, our_reply, counts in ours["transcript"]:
                prompt += ask("/tokenize", content=prompt_for(text))["tokens"]
                # One more token, for the end of the turn, which we write too.
                length = len(ask("/tokenize", content=our_reply)["tokens"]) + 1
                done = ask(
                    "/completion",
                    prompt=prompt,
                    n_predict=length,
                    ignore_eos=True,
                    cache_prompt=True,
                    return_tokens=True,
                )
                prompt += done["tokens"][:-1] + ask("/tokenize", content="<|im_end|>\n")["tokens"]
                times += [done["timings"]["prompt_ms"] + done["timings"]["predicted_ms"]] * counts
            ours = yield {"cost": statistics.median(times)}
