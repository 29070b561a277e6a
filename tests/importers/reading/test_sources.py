from desktop_chat.importers.reading import sources

LOG = "25/03/2024, 10:00 - Ada: tea?\n25/03/2024, 10:01 - Bo: yes\n"


def test_accents_after_a_long_plain_start_survive(texts, monkeypatch):
    monkeypatch.setattr(sources, "_SAMPLE_BYTES", len(LOG))
    assert texts(LOG + "25/03/2024, 10:02 - Bo: café ☕\n")[-1] == "café ☕"
