import pytest

from desktop_chat.importers.exports import read_exports


def sent(number, text):
    return {"ID": number, "Timestamp": f"2026-02-01 10:00:0{number // 2}", "Contents": text}


@pytest.mark.parametrize("top", ["", "package/"])
def test_folders_in_any_language_give_the_owner_and_the_channels(zipped, top):
    members = {
        "Konto/user.json": {"username": "fern"},
        "Nachrichten/index.json": {"1": "Direct Message with bo", "2": None},
        "Nachrichten/c1/channel.json": {"id": "1"},
        "Nachrichten/c1/messages.json": [sent(3, "third"), sent(2, "second"), sent(1, "first")],
        "Nachrichten/2/channel.json": {"id": "2", "name": "general"},
        "Nachrichten/2/messages.csv": "ID,Timestamp,Contents,Attachments\n"
        "4,2026-02-02 10:00:00+00:00,older layout,\n",
        "Nachrichten/c3/messages.json": [],
        "Aktivität/events.json": '{"event_type": "open"}\n' * 1100,
    }
    export = read_exports([zipped({top + name: data for name, data in members.items()})])
    assert [(m.conversation, m.sender, m.text) for m in export.messages] == [
        *(("Direct Message with bo (Discord)", "fern", t) for t in ("first", "second", "third")),
        ("general (Discord)", "fern", "older layout"),
    ]
    assert not export.notes


def test_without_the_account_the_sender_is_me(zipped, rows):
    package = zipped({"Messages/c1/messages.json": [sent(1, "hi")]})
    assert rows(package) == rows([sent(1, "hi")]) == [("Me", "hi", "2026-02-01 10:00:00")]
