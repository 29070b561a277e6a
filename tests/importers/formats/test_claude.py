from desktop_chat.importers.exports import read_exports


def turn(key, parent, sender, *blocks, text=""):
    return {
        "uuid": key,
        "parent_message_uuid": parent,
        "sender": sender,
        "created_at": "2026-01-02T10:00:00+01:00",
        "text": text,
        "content": [{"type": kind, kind: words} for kind, words in blocks],
    }


TURNS = [
    turn("q", "none", "human", text="well?"),
    turn("a", "q", "assistant", ("text", "first try")),
    turn("b", "q", "assistant", ("thinking", "hm"), ("text", "second try"), text="hm second try"),
]


def test_a_bare_conversation_follows_a_leaf_that_is_named_last(rows):
    assert rows({"chat_messages": TURNS, "current_leaf_message_uuid": "b"}) == [
        ("human", "well?", "2026-01-02 09:00:00"),
        ("assistant", "second try", "2026-01-02 09:00:00"),
    ]


def test_an_accounts_other_files_and_empty_chats_raise_no_alarm(zipped):
    chats = [{"name": "", "chat_messages": []}, {"name": "Tries", "chat_messages": TURNS[:2]}]
    projects = [{"name": "Mine", "description": "x", "creator": {"full_name": "Ada"}}]
    export = read_exports([zipped({"conversations.json": chats, "projects.json": projects})])
    assert [message.conversation for message in export.messages] == ["Tries (Claude)"] * 2
    assert not export.notes
