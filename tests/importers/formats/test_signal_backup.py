from desktop_chat.importers.exports import read_exports

NOON = 1711368000


def item(chat, author, minute, text=None, **more):
    said = {"standardMessage": {"text": {"body": text}}} if text else {}
    sent = str((NOON + 60 * minute) * 1000)
    return {"chatItem": {"chatId": chat, "authorId": author, "dateSent": sent, **said, **more}}


def test_interleaved_chats_are_parted_and_named(save, json_lines):
    nicknamed = {"nickname": {"given": "Bee"}, "systemGivenName": "Beatrix"}
    log = json_lines(
        {"version": "1", "backupTimeMs": "1"},
        {"account": {"givenName": "Ada"}},
        {"recipient": {"id": "1", "self": {}}},
        {"recipient": {"id": "2", "contact": nicknamed}},
        {"recipient": {"id": "3", "contact": {"e164": "15550100"}}},
        {"recipient": {"id": "4", "group": {"snapshot": {"title": {"title": "Choir"}}}}},
        {"chat": {"id": "1", "recipientId": "4"}},
        {"chat": {"id": "2", "recipientId": "2"}},
        item("1", "3", 0, "altos?"),
        item("2", "2", 1, "psst"),
        item("1", "1", 9, "here", outgoing={}, revisions=[item("1", "1", 2, "her")["chatItem"]]),
        item("2", "2", 3, poll={"question": "when"}),
        item("2", "2", 4, remoteDeletedMessage={}),
    )
    save(log, "files/ab/forwarded-backup")
    export = read_exports([save(log, "main.jsonl").parent])
    assert [(m.conversation, m.sender, m.text, m.time.minute) for m in export.messages] == [
        ("Choir (Signal)", "15550100", "altos?", 0),
        ("Choir (Signal)", "Ada", "here", 2),
        ("Bee (Signal)", "Bee", "psst", 1),
    ]
    assert export.skipped == {"media or empty": 1, "deleted": 1, "other files": 1}
