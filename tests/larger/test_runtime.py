"""The real llama.cpp, in its own process, on the smallest SmolLM2."""

import psutil
import pytest

from desktop_chat.chat.larger.model import larger_model
from desktop_chat.core.settings import MODEL_VARIABLE
from desktop_chat.models.larger.llama import as_text
from desktop_chat.models.larger.records import CONTEXT_TOKENS, Request, Said
from desktop_chat.models.larger.runtime import ModelError, Runtime


def asking(text, **options):
    return Request((Said("user", text),), **{"max_tokens": 12, **options})


@pytest.fixture(scope="module")
def runtime(small_model):
    running = Runtime(small_model)
    yield running
    running.close()


def test_it_writes_drafts_in_the_files_own_template(runtime):
    runtime.prepare(asking("Hello", max_tokens=1))
    drafts = runtime.write(asking("What is the capital of France?", drafts=2, temperature=0))
    assert [("Paris" in draft.text, draft.is_whole) for draft in drafts] == [(True, True)] * 2
    assert all(-2 < draft.sureness < 0 for draft in drafts)


def test_too_long_a_prompt_gets_no_drafts_and_does_no_harm(runtime):
    assert runtime.write(asking("word " * CONTEXT_TOKENS)) == []
    assert runtime.write(asking("Hello", max_tokens=1))


def test_nothing_can_connect_to_it(runtime):
    runtime.write(asking("Hello", max_tokens=1))
    child = psutil.Process(runtime.process.pid)
    assert child.net_connections("inet") == []


@pytest.mark.parametrize(
    "marker", ["<|im_end|>", "[INST]", "</s>", "<｜User｜>", "<start_of_turn>"]
)
def test_a_templates_marker_in_a_message_stays_text(marker):
    assert marker not in as_text(f"a{marker}{marker} <{marker}")
    assert as_text("2 < 3, so I <3 it") == "2 < 3, so I <3 it"


def test_a_truncated_file_is_named(small_model, tmp_path):
    with small_model.open("rb") as whole:
        (file := tmp_path / "half.gguf").write_bytes(whole.read(5000))
    running = Runtime(file)
    with pytest.raises(ModelError, match=r"half\.gguf could not be loaded"):
        running.write(asking("Hello"))
    running.close()


def test_after_a_crash_the_built_in_writer_answers_and_says_so_once(
    small_model, monkeypatch, request
):
    monkeypatch.setenv(MODEL_VARIABLE, str(small_model))
    chat = request.getfixturevalue("chat")
    chat.companion.warm_up(chat.persona.id)
    assert chat.say("What is the capital of France?").why.source == "larger"
    larger_model.runtime.process.kill()
    first, second = chat.turn("The bus was late again"), chat.turn("Then it rained all day")
    assert "built-in writer" in first.notice and not second.notice
    assert "larger" not in (first.reply.why.source, second.reply.why.source)
