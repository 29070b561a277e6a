import sqlite3
from contextlib import closing

import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports
from desktop_chat.importers.reading import sources

AT_NOON = "2024-03-25 12:00:00"


@pytest.fixture(params=[1_000_000, 50], autouse=True)
def piece_size(request, monkeypatch):
    """Every format must read the same when its records straddle the pieces of a large file."""
    monkeypatch.setattr(sources, "CHUNK_CHARACTERS", request.param)


def telegram_page(*messages):
    blocks = "".join(
        f'<div class="message default clearfix" id="m"><div class="body">\n'
        f'<div class="pull_right date details" title="25.03.2024 13:00:0{n} UTC+01:00">13</div>\n'
        f"{markup}</div></div>\n"
        for n, markup in messages
    )
    return f'<html><div class="text bold">\nTea\n</div>{blocks}</html>'


def test_telegram_pages_are_one_chat(save, rows):
    name, text = '<div class="from_name">\n{} </div>'.format, '<div class="text">{}</div>'.format
    forwarded = f'<div class="forwarded body">{name("News")}{text("not mine")}</div>'
    first = telegram_page((0, name("Ada <span>via @gif</span>") + text("a<br>&lt;<b>b</b>")))
    save(first, "messages.html")
    folder = save(telegram_page((1, forwarded), (2, text("more"))), "messages2.html").parent
    assert rows(folder) == [("Ada", "a\n<b", AT_NOON), ("Ada", "more", "2024-03-25 12:00:02")]


def test_sms_joins_emoji_and_one_persons_numbers(save):
    backup = """<?xml version='1.0'?><smses>
    <sms address="+1 202 555 0111" date="1711368000000" type="1" contact_name="Dad"
      body='say "hi" > &#55357;&#56837;&#10;&#0;ok' />
    <sms address="2025550111" date="1711368001000" type="2" body="hi" contact_name="Dad" />
    <sms address="2025550111" date="1711368002000" type="3" body="draft" />
    <sms address="2025550111" date="never" type="1" body="lost" />
    <mms address="2025550111~2025550122" date="1711368003000" msg_box="1" contact_name="Al, Dad">
      <parts><part ct="image/png" text="null" data="AAAA" />
      <part ct="text/plain" text="all" /></parts>
      <addrs><addr address="+12025550111" type="137" /></addrs></mms></smses>"""
    export = read_exports([save(backup)])
    assert [(m.conversation, m.sender, m.text) for m in export.messages] == [
        ("Dad (SMS)", "Dad", 'say "hi" > 😅\nok'),
        ("Dad (SMS)", "Me", "hi"),
        ("Al, Dad (SMS)", "Dad", "all"),
    ]
    assert (export.skipped, export.notes) == ({"not sent": 1, "damaged": 1}, ())


def archived(text):
    data = text.encode()
    width = 0 if len(data) < 128 else 2 if len(data) < 2**15 else 4
    length = {0: b"", 2: b"\x81", 4: b"\x82"}[width] + len(data).to_bytes(width or 1, "little")
    return b"streamtyped NSString\x01\x94\x84\x01\x2b" + length + data + b"\x86\x84"


def test_imessage_reads_archived_text_and_recent_rows_without_touching_the_files(save, rows):
    path = save(b"", "chat.db")
    said = ["é", "é" * 100, "é" * 40_000]
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE handle (id); INSERT INTO handle VALUES ('bo@example.com');
            CREATE TABLE message (text, attributedBody, handle_id, is_from_me, date);
            INSERT INTO message VALUES ('old' || char(65532), NULL, 1, 0, 733060800);"""
        )
        for text in said:
            db.execute("INSERT INTO message VALUES (NULL, ?, 1, 1, 733060800e9)", [archived(text)])
        before = {file: file.read_bytes() for file in path.parent.iterdir()}
        assert rows(path) == [
            ("bo@example.com", "old", AT_NOON),
            *(("Me", t, AT_NOON) for t in said),
        ]
        assert before == {file: file.read_bytes() for file in path.parent.iterdir()}


def test_imessage_exporter_keeps_the_last_wording_and_each_reply_once(rows):
    log = """Mar 25, 2024 12:00:00 PM (Read by you after 1 minute)
Bo
Mar 25, 2024 12:00:00 PM see you at ten
Edited 9 seconds later: see you at two
Tapbacks:
Loved by Me

    Mar 25, 2024  1:00:00 PM
    Me
    fine

Mar 25, 2024 12:30:00 PM
Bo
This message was deleted from the conversation!
oops

Mar 25, 2024 12:40:00 PM Bo named the conversation Tea

Mar 25, 2024  1:00:00 PM
Me
attachments/3/9.heic
fine
This message responded to an earlier message.
"""
    assert rows(log) == [("Bo", "see you at two", AT_NOON), ("Me", "fine", "2024-03-25 13:00:00")]


def test_signal_export_drops_quotes_reactions_and_calls(rows):
    log = (
        "[2024-03-25, 12:00] Me: \n\n> tea?\n\nyes  \n> my own quote  ![a](./media/a (1).png)  \n"
        "(- Bo: 👍 -)\n[2024-03-25, 12:01] Bo: Outgoing call  \n"
    )
    assert rows(log) == [("Me", "yes\n> my own quote", AT_NOON)]


def test_sigtop_tells_its_headers_from_typed_ones(rows):
    log = """Conversation: Bo (+4912345)

From: Bo (work) (+4912345)
Type: incoming
Sent: Mon, 25 Mar 2024 07:00:00 -0500

the letter says

From: the bank

From: You
Type: outgoing
Sent: Mon, 25 Mar 2024 12:00:00 +0000
Edited: 2 versions

| Version: 2
| Sent: Mon, 25 Mar 2024 12:01:00 +0000
|
| > From: Bo (+4912345)
| > the letter says
|
| oh no
|
| Version: 1
| Sent: Mon, 25 Mar 2024 12:00:00 +0000
|
| oh on
"""
    typed = "the letter says\n\nFrom: the bank"
    assert rows(log) == [("Bo (work)", typed, AT_NOON), ("Me", "oh no", AT_NOON)]


@pytest.mark.parametrize(
    ("day", "clock"),
    [
        ("Tue, 03/05/2024", "12:00PM"),
        ("Tue, 05/03/2024", "12:00"),
        ("2024/03/05（火）", "午後0:00"),
        ("2024.03.05 Tuesday", "下午12:00"),
        ("อ. 05/03/2567", "12:00"),
    ],
)
def test_line_reads_each_regions_dates(save, day, clock):
    log = f'[LINE] Bo\nSaved: 2024/04/01 10:00\n\n{day}\n{clock}\tBo\t"on\n2024/03/09\nok"\n'
    export = read_exports([save(f"{log}{clock}\tBo\t[Foto]\n{clock}\t\tBo left.\n")])
    assert [(m.text, str(m.time)) for m in export.messages] == [
        ("on\n2024/03/09\nok", "2024-03-05 12:00:00")
    ]
    assert not export.notes


def test_line_desktop_infers_names_with_spaces(rows):
    said = [
        ("Ada Vale", "tea?"),
        ("Bo", "I am in"),
        ("Ada Vale", "good\nat five"),
        ("Bo", "I know"),
    ]
    log = "".join(f"12:00 {name} {text}\n" for name, text in [*said, ("Ada Vale", "Stickers")])
    assert rows(f"2024.03.25 Monday\n{log}") == [(*row, AT_NOON) for row in said]


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ('sender,text,time\nZoë,"oui, à côté",2024-03-25T13:00:00+01:00\n', "utf-8-sig"),
        ("sep=;\r\nDatum;Uhrzeit;Absender;Nachricht\r\n25.03.24;12:00;Zoë;oui, à côté", "cp1252"),
        ("Our chat\n\nDate\tFrom\tBody\n3/25/2024 12:00 PM\tZoë\toui, à côté\n\t\t\n", "utf-16"),
        ("Timestamp, Author, Message\n1711368000000, Zoë, oui, à côté\n", "utf-8"),
        ("Name|Text|Date\nZoe\u0308|oui, à côté|45376.5\n", "utf-8"),
        ("name;text;date\nZoë;oui, à côté;25 mars 2024 à 12:00\n", "utf-8"),
        ('{"sender": "Zoë", "text": "oui, à côté", "time": "2024-03-25T12:00:00"}\n' * 2, "utf-8"),
    ],
)
def test_tables_as_spreadsheets_and_people_save_them(save, rows, table, encoding):
    assert set(rows(save(table, encoding=encoding))) == {("Zoë", "oui, à côté", AT_NOON)}


def test_an_unreadable_date_in_a_table_is_reported(save):
    export = read_exports([save("sender,text,date\nBo,007,last spring\n")])
    assert [(m.text, m.time) for m in export.messages] == [("007", None)]
    assert "could not be read" in export.notes[0]


def test_an_unclosed_quote_does_not_swallow_the_table(rows):
    with pytest.raises(UserError, match="line 3 is never closed"):
        rows('sender,text\nBo,hi\nAda,"oops\nBo,bye\n')


def test_only_discords_csv_has_notices(texts):
    body = "Bo,25-Mar-24 12:00 PM,Pinned a message.,\nBo,25-Mar-24 12:01 PM,left the group,\n"
    assert texts(f"Author,Date,Content,Attachments\n{body}") == ["left the group"]
    assert len(texts(f"Author,Date,Content,Mood\n{body}")) == 2


def test_transcript_speakers_are_prefixes_that_recur(rows):
    log = "Our call\nDr Bo: rule: be at 10:45\nNote: bring cash\nAda: ok\nDr Bo: good\nAda: :)"
    assert [row[:2] for row in rows(log)] == [
        ("Dr Bo", "rule: be at 10:45\nNote: bring cash"),
        ("Ada", "ok"),
        ("Dr Bo", "good"),
        ("Ada", ":)"),
    ]


def test_chatterbot_statements_stay_text(rows):
    corpus = """conversations:
- - No
  - 18:30
  - Rule: it's this: be kind
- - *waves* hi
  - - on
"""
    assert [row[:2] for row in rows(corpus)] == [
        ("user", "No"),
        ("assistant", "18:30"),
        ("user", "Rule: it's this: be kind"),
        ("user", "*waves* hi"),
        ("assistant", "on"),
    ]


def test_chatterbot_conversations_without_their_key(texts):
    assert texts("categories:\n- tea\n- - Milk?\n  - Please\n") == ["Milk?", "Please"]
