import json
from datetime import UTC, datetime

import pytest
from babel.dates import format_date, format_time

from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports
from desktop_chat.importers.reading import json_stream

NOON = 1711368000
AT_NOON = "2024-03-25 12:00:00"


def telegram(text, **more):
    return {"type": "message", "date_unixtime": str(NOON), "from": "Ada", "text": text} | more


def meta(text, minute=0, **more):
    content = text.encode().decode("latin-1")
    sent = (NOON + 60 * minute) * 1000
    return {"sender_name": "Ada Vale", "timestamp_ms": sent, "content": content} | more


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


@pytest.mark.parametrize("chunk", [1, 7, 64])
def test_records_may_straddle_the_pieces_read(texts, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "CHUNK_CHARACTERS", chunk)
    said = [f'"😀" \\ {n}' for n in range(20)]
    assert texts({"id": 1234567.5, "messages": list(map(telegram, said)), "x": None}) == said


def test_a_document_with_a_record_on_each_line_keeps_its_title(save):
    lines = ",\n".join(json.dumps(telegram(text)) for text in "abcd")
    export = read_exports([save(f'{{"name": "Bo", "messages": [\n{lines}\n]}}')])
    assert (export.messages[0].conversation, export.skipped) == ("Bo (Telegram)", {})


def test_cut_off_json_is_refused_with_its_line(rows):
    with pytest.raises(UserError, match=r"export: .*cut short at line 5"):
        rows('{\n"messages": [\n{\n"type": "message",\n"text": "hel')


def test_half_an_emoji_cannot_poison_the_store(texts):
    assert texts({"messages": [telegram("hi \ud83d")]}) == ["hi \ufffd"]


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


def test_discord_prefers_nicknames_and_drops_bots(rows):
    def said(author, kind="Default"):
        time = "2024-03-25T14:00:00.5+02:00"
        return {"type": kind, "timestamp": time, "content": "hi", "author": author}

    messages = [
        said({"name": "ada1", "nickname": "Ada"}),
        said({"name": "bo"}, "Reply"),
        said({"name": "bo"}, "Call"),
        said({"name": "dice", "isBot": True}),
    ]
    assert rows({"messages": messages}) == [("Ada", "hi", AT_NOON), ("bo", "hi", AT_NOON)]


@pytest.mark.parametrize("nested", [False, True])
def test_slack_names_people_and_makes_markup_plain(zipped, nested):
    text = "<@U2> <!here> see <https://a.example|this> in <#C1> &amp;lt;"
    path = zipped(
        {
            "w/org_users.json": [
                {"id": "U1", "real_name": "Ada Vale", "profile": {"display_name": ""}},
                {"id": "U2", "real_name": "Bo Lind", "profile": {"display_name": "bo"}},
            ],
            "w/channels.json": [{"id": "C1", "name": "tea"}],
            "w/dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
            "w/canvases.json": [{"name": "Plan", "text": "no chat"}],
            "w/D1/2024-03-25.json": [{"user": "U1", "text": text, "ts": f"{NOON}.0002"}],
        }
    )
    (message,) = read_exports([zipped({"a.zip": path.read_bytes()}) if nested else path]).messages
    assert (message.sender, message.text) == ("Ada Vale", "@bo @here see this in #tea &lt;")
    assert message.conversation == "Ada Vale & bo (Slack)"


def google_chat(date):
    return {"messages": [{"creator": {"name": "Ada"}, "created_date": date, "text": "hi"}]}


@pytest.mark.parametrize(
    "locale",
    ["en", "en_GB", "es", "pt", "de", "fi", "ru", "pl", "hr", "ja", "ko", "vi", "th", "he"],
)
def test_google_chat_dates_in_the_accounts_language(rows, locale):
    time = datetime(2024, 10, 8, 13, 2, 44)
    date = f"{format_date(time, 'full', locale)} {format_time(time, 'long', UTC, locale)}"
    assert rows(google_chat(date)) == [("Ada", "hi", str(time))]


def test_google_chat_keeps_a_message_with_an_unreadable_date(rows):
    assert rows(google_chat("some day")) == [("Ada", "hi", None)]


def test_chatgpt_follows_the_chosen_branch_or_else_the_newest(texts):
    def node(parent, role, text, second):
        content = {"content_type": "text", "parts": [text]}
        message = {"author": {"role": role}, "content": content, "create_time": NOON + second}
        return {"parent": parent, "message": message}

    mapping = {
        "new": node("q", "assistant", "second try", 2),
        "old": node("q", "assistant", "first try", 1),
        "q": node("root", "user", "well?", 0),
        "root": {"parent": None, "message": None},
    }
    assert texts([{"mapping": mapping, "current_node": "old"}]) == ["well?", "first try"]
    assert texts([{"mapping": mapping}]) == ["well?", "second try"]
    mapping["root"]["parent"] = "old"
    assert texts([{"mapping": mapping, "current_node": "old"}]) == ["well?", "first try"]


def test_json_lines_survive_a_damaged_line_and_match_an_array(save, rows):
    dialogues = [
        {"messages": [{"role": "system", "content": "x"}, {"role": "user", "content": "hi"}]},
        {"conversations": [{"from": "gpt", "value": "yo"}]},
        {"messages": [{"role": "user", "content": [{"type": "text", "text": "hi"}]}]},
    ]
    path = save("\n".join(['{"messages": [{"ro', *map(json.dumps, dialogues)]), "lines")
    assert rows(path) == [("user", "hi", None), ("gpt", "yo", None), ("user", "hi", None)]
    assert read_exports([path]).skipped["damaged"] == 1
    assert rows(dialogues) == rows(path)
