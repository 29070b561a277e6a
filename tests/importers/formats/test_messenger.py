from desktop_chat.importers.exports import read_exports

NOON = 1711368000
AT_NOON = "2024-03-25 12:00:00"


def meta(text, minute=0, **more):
    content = text.encode().decode("latin-1")
    sent = (NOON + 60 * minute) * 1000
    return {"sender_name": "Ada Vale", "timestamp_ms": sent, "content": content} | more


def test_messenger_mends_text_and_drops_notices_in_any_language(texts):
    messages = [
        meta("Ada sent me a photo of it.", 5),
        meta("Ada Vale hat einen Anhang geschickt.", 4, share={"link": "x"}),
        meta("Ada named the group Tea.", 3),
        meta("Reacted 😂 to your message ", 2),
        meta("voilà", 1),
    ]
    assert texts({"messages": messages}) == ["voilà", "Ada sent me a photo of it."]


def test_an_instagram_edit_rewords_its_original(rows):
    messages = [meta("see you at nine (edited)", 2), meta("ok", 1), meta("see you at nien")]
    assert rows({"messages": messages})[0] == ("Ada Vale", "see you at nine", AT_NOON)
    assert len(rows({"messages": messages})) == 2


def test_messengers_two_downloads_overlap_without_repeats(save):
    old = {"title": "Ada", "thread_path": "inbox/a_1", "messages": [meta("ok"), meta("ok")]}
    sent = [("ok", NOON), ("new", NOON + 5)]
    encrypted = {
        "threadName": "Ada_7",
        "messages": [{"senderName": "Ada Vale", "text": t, "timestamp": s * 1000} for t, s in sent],
    }
    export = read_exports([save(encrypted, "b"), save(old, "a")])
    assert [m.text for m in export.messages] == ["ok", "ok", "new"]
    assert export.skipped == {"already in another file": 1}
