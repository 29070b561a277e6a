import unicodedata
from datetime import datetime, timedelta

import pytest
from babel.dates import format_datetime
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.importers.exports import AmbiguousDatesError, read_exports

LRM = "\u200e"


def android(*bodies):
    return "".join(f"25/03/2024, 10:{n:02} - Ada: {body}\n" for n, body in enumerate(bodies))


def dated(*dates):
    return "".join(f"{date}, 10:00 - Ada: hello\n" for date in dates)


@pytest.mark.parametrize(
    "header",
    [
        "3/25/24, 9:05\u202fPM - ",
        "[25/03/2024, 21:05:00] ",
        "25/03/2024 21:05:00: ",
        "25.3.2024 klo 21.05 - ",
        "25/3/24 9:05\u00a0p.\u00a0m. - ",
        "25-03-2024 21:05 - ",
        "25/03/2024 à 21:05 - ",
        "2024-03-25, 9:05 p.m. - ",
        "2024-03-25 21 h 05 - ",
        "25.03.24, 9:05 abends - ",
        "25/03/2024, 9:05 da noite - ",
        "25.03.24 г., 21:05 ч. - ",
        "25.03.2024 ÖS 9:05 - ",
        "2024. 3. 25. 오후 9:05 - ",
        "[2024/3/25 晚上9:05:00] ",
        "2024/03/25 午後9:05 - ",
        "2024年3月25日 21:05 - ",
        "25/3/24, रात 9:05 - ",
        "\u200f٢٥\u200f/٣\u200f/٢٠٢٤، ٩:٠٥ م - ",
        "۱۴۰۳/۱/۶،\u200f ۲۱:۰۵ - ",
        "25/3/67 21:05 น. - ",
        "[25/3/2567 BE 21:05:00] ",
        "21:05, 25/03/2024 - ",
        "[21:05:00 25/3/24] ",
    ],
)
def test_headers_of_every_region(rows, header):
    assert rows(f"{header}Ada: tea: now?\n") == [("Ada", "tea: now?", "2024-03-25 21:05:00")]


@pytest.mark.parametrize("locale", ["en_US", "es_MX", "hi", "ar_EG", "ko", "zh_TW", "zh_HK", "el"])
def test_twelve_hour_clocks_around_noon_and_midnight(rows, locale):
    times = [datetime(2024, 3, 13 + n, hour, 5) for n, hour in enumerate((0, 1, 11, 12, 13, 23))]
    log = "".join(f"{format_datetime(t, 'short', locale=locale)} - Ada: hi\n" for t in times)
    assert [time for _, _, time in rows(log)] == list(map(str, times))


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["01/02/24", "13/02/24"], "2024-02-01"),
        (["01/02/24", "02/13/24"], "2024-01-02"),
        (["05/01/24", "02/02/24"], "2024-01-05"),
        (["01/05/24", "02/02/24"], "2024-01-05"),
        (["05/01/24", "04/01/24", "09/01/24", "02/02/24"], "2024-01-04"),
        (["01.02.24", "03.04.24"], "2024-02-01"),
        (["24/03/14", "24/03/15", "24/03/16"], "2024-03-14"),
    ],
)
def test_date_order_is_settled_by_the_whole_file(rows, dates, first):
    assert rows(dated(*dates))[0][2].startswith(first)


def test_dates_that_read_both_ways_are_asked_about(rows):
    log = dated("01/02/24", "03/04/24")
    with pytest.raises(AmbiguousDatesError, match=r"01/02/24.*--date-order"):
        rows(log)
    assert rows(log, date_order="mdy")[0][2].startswith("2024-01-02")
    assert rows(log, date_order="dmy")[0][2].startswith("2024-02-01")


def test_a_single_unclear_day_follows_the_region_and_says_so(save, monkeypatch):
    monkeypatch.setenv("LC_TIME", "en_GB.UTF-8")
    export = read_exports([save(dated("01/02/24", "01/02/24"))])
    assert export.messages[0].time.month == 2
    assert "1 February 2024" in export.notes[0]


def test_an_impossible_date_is_skipped_and_counted(save):
    export = read_exports([save(dated("25/03/24", "45/45/24", "26/03/24"))])
    assert (len(export.messages), export.skipped) == (2, {"damaged": 1})


@pytest.mark.parametrize(
    "body",
    [
        "<Médias omis>",
        "<Vyombo vya habari vimeachwa>",
        "Ce message a été supprimé.",
        "Bu mesajı sildiniz",
        "Pesan ini dihapus",
        "このメッセージは削除されました。",
        "تم حذف هذه الرسالة",
        "यह मैसेज डिलीट कर दिया गया है.",
        "null",
        "Missed video call",
        "VID-20240325-WA0001.mp4 (faili limeambatishwa)",
        "plan.pdf (fichier joint)\nplan.pdf",
        "posizione: https://maps.google.com/?q=45.1,-9.2",
        "KURA:\nSiku gani?\nCHAGUO: Jumamosi (kura 2)\nCHAGUO: Jumapili (kura 0)",
    ],
)
def test_placeholders_are_left_out(texts, body):
    assert texts(android("hello", body)) == ["hello"]


@pytest.mark.parametrize(
    "body",
    [
        "<3",
        "I left and Bo added salt",
        "it says This message was deleted",
        "notes.txt (the new one)",
        "fine <insert joke here>",
        "meet me here: https://maps.google.com/?q=45.1,-9.2",
        "plan:\n\n26/03/2024 dentist\n[26/03/2024, 09:00:00] Bo: pasted",
        "\u200fשלום\u00a0לך",
    ],
)
def test_typed_text_is_kept_as_typed(texts, body):
    assert texts(android(body, "bye")) == [body, "bye"]


def test_captions_and_edits_keep_their_words(texts):
    log = android("<Media omessi>\nguarda", "ça va <Ce message a été modifié>")
    assert texts(log) == ["guarda", "ça va"]


@pytest.mark.parametrize("quoted", ['"Plan: B"', "„Plan: B“", "« Plan: B »", "‘Plan: B’"])
def test_a_colon_in_a_group_name_makes_no_sender(texts, quoted):
    assert texts(android("hi") + f"25/03/2024, 11:00 - Bo renamed it {quoted}\n") == ["hi"]


def test_ios_marks_show_notices_and_media_in_any_language(rows):
    log = (
        f"[25/03/2024, 10:00:00] Kwaya: {LRM}Ujumbe umefumbwa.\n"
        "[25/03/2024, 10:01:00] ~\u202fAda: habari\n"
        f"{LRM}[25/03/2024, 10:02:00] Bo: tazama {LRM}picha imeachwa\n"
        f"{LRM}[25/03/2024, 10:03:00] Bo: a.pdf • {LRM}kurasa 3 {LRM}<kiambatisho: 01-a.pdf>\n"
        f"[25/03/2024, 10:04:00] Bo: sawa {LRM}<Ujumbe umehaririwa>\n"
    )
    assert [row[:2] for row in rows(log)] == [("Ada", "habari"), ("Bo", "tazama"), ("Bo", "sawa")]


def test_a_chat_keeps_its_name_when_exported_again_under_another(save):
    log = android("one") + "26/03/2024, 10:00 - Bo: two\n"
    first = read_exports([save(log, "WhatsApp Chat with Bo.txt")])
    later = read_exports([save(log + "27/03/2024, 10:00 - Ada: three\n", "copy (1).txt")])
    assert first.messages == later.messages[:2]
    assert first.messages[0].conversation == "Ada & Bo (WhatsApp)"


_LINE = st.text(st.characters(categories=["L", "So"]), min_size=1, max_size=12)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    said=st.lists(
        st.tuples(_LINE, st.lists(_LINE, min_size=1, max_size=3)), min_size=1, max_size=6
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_any_chat_comes_back_as_written(save, rows, said, encoding, line_end):
    start = datetime(2024, 3, 25)
    chat = [
        (
            unicodedata.normalize("NFC", sender),
            "\n".join(lines) + "!",
            str(start + timedelta(hours=9 * n)),
        )
        for n, (sender, lines) in enumerate(said)
    ]
    log = "".join(
        f"{datetime.fromisoformat(time):%m/%d/%y, %I:%M %p} - {sender}: {text}\n"
        for sender, text, time in chat
    )
    assert rows(save(log.replace("\n", line_end), encoding=encoding)) == chat


def test_an_ios_log_that_lost_its_marks(texts):
    said = ["Choir: Ada added you", "Bo: I added you", "Bo: image omitted", "Bo: Bo left"]
    said += ["Ada: <Media omitted>", "Ada: Bo left"]
    log = "".join(f"[25/03/2024, 10:00:00] {line}\n" for line in said)
    assert texts(log) == ["I added you", "Bo left"]


def test_an_unlisted_wording_for_attachments_is_learned_from_the_log(texts):
    log = android("IMG-20240325-WA0001.jpg (faili)\ntazama", "Bo.vcf (faili)", "a.pdf (mpya)")
    assert texts(log) == ["tazama", "a.pdf (mpya)"]


def test_the_apps_assistant_is_a_bot(texts):
    log = "25/03/2024, 10:00 - Ada: ask it\n25/03/2024, 10:01 - Meta AI: Sure!\n\nMore?\n"
    assert texts(log) == ["ask it"]
