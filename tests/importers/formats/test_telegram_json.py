from desktop_chat.importers.exports import read_exports

NOON = 1711368000


def telegram(text, **more):
    return {"type": "message", "date_unixtime": str(NOON), "from": "Ada", "text": text} | more


def test_telegram_keeps_only_peoples_own_words(save):
    messages = [
        {"type": "service", "date": "2024-03-25T10:00:00", "actor": "Ada"},
        telegram(["un", {"type": "bold", "text": "real"}]),
        telegram("news", forwarded_from=None),
        telegram("who am I", **{"from": None}),
        telegram("lost", date_unixtime="soon"),
        "no record",
    ]
    export = read_exports([save({"messages": messages, "name": "Ada"})])
    assert [(m.sender, m.text, m.conversation) for m in export.messages] == [
        ("Ada", "unreal", "Ada (Telegram)"),
        ("Deleted Account", "who am I", "Ada (Telegram)"),
    ]
    assert export.skipped == {"damaged": 2, "notices and calls": 1, "forwarded": 1}


def test_two_chats_of_one_name_stay_apart_and_the_older_comes_first(save):
    chats = [
        {"name": "Sam", "id": 1, "messages": [telegram("newer")]},
        {"name": "Sam", "id": 2, "messages": [telegram("older", date_unixtime=NOON - 9)]},
    ]
    messages = read_exports([save({"chats": {"list": chats}})]).messages
    assert [(m.text, m.conversation) for m in messages] == [
        ("older", "Sam (Telegram)"),
        ("newer", "Sam (Telegram, 2)"),
    ]


def test_half_an_emoji_cannot_poison_the_store(texts):
    assert texts({"messages": [telegram("hi \ud83d")]}) == ["hi \ufffd"]
