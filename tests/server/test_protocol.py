import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from click.testing import CliRunner

from desktop_chat.chat.larger.model import larger_model
from desktop_chat.chat.personas.manage import create_persona
from desktop_chat.chat.user_data.folder import erase_everything
from desktop_chat.cli.main import cli
from desktop_chat.core.settings import MODEL_VARIABLE
from desktop_chat.server import guard
from desktop_chat.server.access import access_file, change_access, load_access

HELLO = [{"role": "user", "content": "Hello"}]


def test_each_persona_is_a_model(owner, db):
    create_persona(db, "Åse / 大介")
    assert [model.id for model in owner.models.list()][::3] == ["Mira", "Åse / 大介"]
    assert owner.models.retrieve("åse / 大介").id == "Åse / 大介"


def test_a_stream_is_the_saved_reply(owner, saved):
    parts = [{"type": "text", "text": "I had pancakes"}, {"type": "image_url", "image_url": {}}]
    with owner.chat.completions.stream(
        model="Mira",
        messages=[{"role": "user", "content": parts}],
        stream_options={"include_usage": True},
    ) as stream:
        whole = stream.get_final_completion()
    assert saved() == [["I had pancakes"]]
    assert saved("persona") == [[whole.choices[0].message.content]]
    assert (whole.choices[0].finish_reason, whole.usage.prompt_tokens) == ("stop", 3)


def test_bad_requests_are_refused_in_openais_shape_and_save_nothing(owner, saved):
    reply = {"role": "assistant", "content": "Hi"}
    cases = [
        ({"model": "gpt-4"}, 404, "model_not_found"),
        ({"messages": []}, 400, "invalid_value"),
        ({"messages": [{"role": "user", "content": 7}]}, 400, "invalid_value"),
        ({"messages": [{"role": "robot", "content": "Hi"}]}, 400, "invalid_value"),
        ({"messages": [*HELLO, {"role": "user", "content": " "}]}, 400, "invalid_message"),
        ({"messages": [*HELLO, reply]}, 400, "invalid_message"),
        ({"messages": [{"role": "system", "content": "Be kind"}]}, 400, "invalid_message"),
        ({"messages": [{"role": "user", "content": "a" * 20_001}]}, 400, "invalid_message"),
        ({"messages": [{"role": "user", "content": "a" * 10**6}]}, 413, "request_too_large"),
        ({"n": 2}, 400, "invalid_value"),
        ({"extra_headers": {"Authorization": "Bearer wrong"}}, 401, "invalid_api_key"),
        ({"extra_headers": {"Authorization": openai.omit}}, 401, "invalid_api_key"),
        ({"extra_headers": {"Host": "localhost.example.com"}}, 403, "foreign_host"),
        ({"extra_headers": {"Origin": "https://example.com"}}, 403, "foreign_origin"),
        ({"extra_headers": {"Origin": "null"}}, 403, "foreign_origin"),
    ]
    for change, status, code in cases:
        with pytest.raises(openai.APIStatusError) as raised:
            owner.chat.completions.create(**{"model": "Mira", "messages": HELLO, **change})
        assert (raised.value.status_code, raised.value.code) == (status, code)
        assert set(raised.value.body) == {"message", "type", "param", "code"}
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000):
        with pytest.raises(openai.BadRequestError):
            owner.post("/chat/completions", cast_to=object, content=body)
    with pytest.raises(openai.NotFoundError) as raised:
        owner.embeddings.create(model="Mira", input="Hello")
    assert raised.value.type == "invalid_request_error"
    assert saved() == []


def test_a_page_from_this_computer_may_read_the_answer(owner):
    origin = {"Origin": "http://localhost:3000"}
    answer = owner.models.with_raw_response.list(extra_headers=origin)
    assert answer.headers["access-control-allow-origin"] == origin["Origin"]


def test_each_key_has_a_rate_of_its_own(owner, guests, monkeypatch):
    monkeypatch.setitem(guard.REQUESTS_A_MINUTE, "guest", 2)
    guest = guests().client
    guest.models.list(), guest.models.list()
    with pytest.raises(openai.RateLimitError) as raised:
        guest.models.list()
    assert 0 < int(raised.value.response.headers["retry-after"]) <= 60
    assert owner.models.list().data


def test_a_request_sent_many_times_at_once_is_saved_once(mine, saved):
    with ThreadPoolExecutor(3) as senders:
        assert all(senders.map(mine().send, HELLO * 3))
    assert saved() == [["Hello"]]
    assert list(map(len, saved("persona"))) == [1]


def test_a_renewed_key_stops_at_once_and_the_other_stays(owner, guests, connect):
    guest = guests().client
    printed = CliRunner().invoke(cli, ["serve", "--renew", "guest", "--json"]).stdout
    with pytest.raises(openai.AuthenticationError):
        guest.models.list()
    assert connect(json.loads(printed)["guest_key"]).models.list().data
    assert owner.models.list().data


def test_a_port_in_use_is_named(owner):
    port = str(owner.base_url.port)
    result = CliRunner().invoke(cli, ["serve", "--port", port])
    assert result.exit_code == 1
    assert f"port {port}" in result.stderr


@pytest.mark.parametrize("spoilt", ['{"key": "", "guest_key": ""}', "[]", '{"key": 1}', "{"])
def test_a_spoilt_file_gives_no_key(spoilt):
    change_access()
    access_file().write_text(spoilt)
    assert load_access() is None


def test_the_keys_go_when_everything_is_erased():
    change_access()
    erase_everything()
    assert not access_file().exists()


def test_the_command_says_where_it_listens_and_keeps_its_keys(pytestconfig):
    access = change_access()
    command = [sys.executable, "-m", "desktop_chat", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=pytestconfig.rootpath) as server:
        try:
            first = json.loads(server.stdout.readline())
            direct = openai.DefaultHttpxClient(trust_env=False)
            with openai.OpenAI(base_url=first["url"], api_key=access.key, http_client=direct) as me:
                assert me.models.list().data
        finally:
            server.terminate()
    assert first["url"].startswith("http://127.0.0.1:")
    assert (first["key"], first["guest_key"]) == (access.key, access.guest_key)
    if os.name == "posix":
        assert server.returncode == 0
        assert access_file().stat().st_mode & 0o777 == 0o600


def test_a_failure_of_the_larger_model_is_kept_for_the_user_to_hear(
    guests, mine, monkeypatch, tmp_path
):
    monkeypatch.setenv(MODEL_VARIABLE, str(tmp_path / "gone.gguf"))
    try:
        for chat in (guests(), mine()):
            assert "gone.gguf" not in chat.say("The bus was late again this morning")
        assert "gone.gguf is missing" in larger_model.take_notice()
    finally:
        larger_model.stop()
