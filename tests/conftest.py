import os

import pytest
from hypothesis import settings

from desktop_chat.store.database import open_store

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a data folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DESKTOP_CHAT_HOME", str(folder))
    return folder


@pytest.fixture
def db(home):
    store = open_store()
    yield store
    store.close()
