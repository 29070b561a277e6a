import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.contests.gguf_file import converted
from desktop_chat.chat.app import App
from desktop_chat.chat.larger import model
from desktop_chat.core.settings import MODEL_VARIABLE
from desktop_chat.models.larger import downloading
from desktop_chat.models.larger.records import Draft
from training.trial import Trial


@pytest.fixture(autouse=True)
def stopped(monkeypatch):
    monkeypatch.delenv(MODEL_VARIABLE, raising=False)
    yield
    model.larger_model.stop()


@pytest.fixture(scope="session")
def small_model():
    return converted("HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0")


@pytest.fixture
def chat():
    with App() as app:
        yield Trial(app, None)


class Scripted:
    """In a runtime's place, it writes `drafts` and keeps what it was asked."""

    def __init__(self):
        self.drafts, self.requests = ["Oh no, I am sorry to hear that."], []

    def write(self, request):
        self.requests.append(request)
        return [Draft(text, True) for text in self.drafts]

    def close(self):
        pass

    @property
    def prompt(self):
        return "\n".join(said.text for said in self.requests[-1].messages)


@pytest.fixture
def scripted(monkeypatch):
    runtime = Scripted()
    monkeypatch.setenv(MODEL_VARIABLE, "scripted.gguf")
    monkeypatch.setattr(model, "Runtime", lambda file: runtime)
    return runtime


class _Publisher(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._begin(200, len(self.server.content))

    def do_GET(self):
        start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        self.server.starts.append(start)
        start *= self.server.takes_ranges
        self._begin(206 if start else 200, len(self.server.content) - start)
        self.wfile.write(self.server.content[start : self.server.breaks_at])

    def _begin(self, status, length):
        self.send_response(status)
        self.send_header("ETag", f'"{self.server.digest}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    """A server on loopback in the hub's place, and a folder in the cache's."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Publisher)
    server.content = b"GGUF" + random.Random(0).randbytes(600_000)
    server.digest = hashlib.sha256(server.content).hexdigest()
    server.starts, server.takes_ranges, server.breaks_at = [], True, None
    url = f"http://127.0.0.1:{server.server_port}/model"
    monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda *names: url)
    monkeypatch.setattr(downloading, "FILE_NAME", str(tmp_path / "cache" / "model.gguf"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
