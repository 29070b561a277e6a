import socket
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from desktop_chat.server.access import HOST, change_access
from desktop_chat.ui.endpoint.panel import EndpointPanel, KeysDialog
from desktop_chat.ui.settings import open_settings


def say(ui, url, key, text):
    def ask():
        direct = openai.DefaultHttpxClient(trust_env=False)
        with openai.OpenAI(base_url=url, api_key=key, max_retries=0, http_client=direct) as client:
            messages = [{"role": "user", "content": text}]
            return client.chat.completions.create(model="Mira", messages=messages)

    with ThreadPoolExecutor(1) as elsewhere:
        asked = elsewhere.submit(ask)
        ui.wait_until(asked.done)
    ui.settle()
    return asked.result()


def open_panel(ui):
    open_settings(ui.window, ui.window.services)
    ui.settle()
    return ui.window.findChild(EndpointPanel)


def test_the_switch_serves_until_it_is_turned_off(launch):
    change_access(port=0)
    ui = launch()
    panel = open_panel(ui)
    assert not panel.switch.isChecked() and not ui.window.services.endpoint.url
    panel.switch.click()
    ui = launch()
    panel = open_panel(ui)
    panel.keys.click()
    shown = ui.window.findChild(KeysDialog)
    url, key = shown.address.text(), shown.key.text()
    say(ui, url, key, "I made soup")
    assert ui.window.sidebar.conversations.model().rowCount() == 1

    ui.window.services.endpoint.renew("owner")
    ui.settle()
    assert shown.key.text() != key
    with pytest.raises(openai.AuthenticationError):
        say(ui, url, key, "Hello")
    panel.switch.click()
    ui.settle()
    socket.create_server((HOST, int(url.split(":")[2].removesuffix("/v1")))).close()


def test_a_port_in_use_is_named_and_the_window_works(launch):
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        change_access(port=port, in_window=True)
        ui = launch()
    assert f"port {port}" in ui.banner
    assert ui.window.view.persona
