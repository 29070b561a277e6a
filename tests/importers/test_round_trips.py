"""Any chat, written as an app writes it and saved in any common way, comes back as it was."""

import csv
import html
import io
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_chat.core.errors import UserError

QUICK = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])

_PIECES = st.sampled_from(
    ["tea", "é", "보라", "面", "🦊", "7", " : ", ", ", '"', "&", "<", "]", "*"]
)
_LINE = st.lists(_PIECES, max_size=5).map(lambda pieces: f"so{''.join(pieces)}!")
_TEXT = st.lists(_LINE, min_size=1, max_size=3).map("\n".join)
_SENDER = st.sampled_from(["Ada", "Zoë O'Neil", "보라", "Bo & Co 🦊"])
_GAP = st.integers(1, 3000).map(lambda minutes: timedelta(minutes=minutes))


@st.composite
def chats(draw):
    time, chat = datetime(2025, 12, 30, 23, 58), []
    for sender, text, gap in draw(
        st.lists(st.tuples(_SENDER, _TEXT, _GAP), min_size=1, max_size=5)
    ):
        chat.append((sender, text, time := time + gap))
    return chat


def table(header, rows):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header.split(), *rows])
    return out.getvalue()


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def whatsapp_web_text(chat):
    said = (f"[{t:%m/%d/%y, %I:%M:%S %p}] {who}: {text}\n" for who, text, t in chat)
    return "Messages and calls are end-to-end encrypted.\n" + "".join(said)


def whatsapp_web_markdown(chat):
    said = (f"---\n\n## {t:%d %B %Y}\n\n[{t:%H:%M}] **{who}:** {text}\n\n" for who, text, t in chat)
    return "# WhatsApp Chat Export: Us\n\n" + "".join(said)


def kakaotalk_phone(chat):
    said = (
        f"{t.year}년 {t.month}월 {t.day}일 {'오후' if t.hour > 11 else '오전'} {t:%I:%M}, "
        f"{who} : {text}\n"
        for who, text, t in chat
    )
    return "카카오톡 대화\n저장한 날짜 : 2026년\n\n" + "".join(said)


def kakaotalk_windows(chat):
    rule = "-" * 15
    said = (
        f"{rule} {t:%A, %B %d, %Y} {rule}\n[{who}] [{t:%I:%M %p}] {text}\n" for who, text, t in chat
    )
    return "KakaoTalk Chats\nDate Saved : 2026\n\n" + "".join(said)


def kakaotalk_mac(chat):
    return table("Date User Message", [(t, who, text) for who, text, t in chat])


def wechat(chat):
    rows = [("文本", who, text, f"{t:%Y/%m/%d %H:%M}") for who, text, t in chat]
    return table("type_name talker msg CreateTime", rows)


def meta_page(chat):
    said = (
        f'<div class="_a6-g"><h2 class="_a6-h">{html.escape(who)}</h2><div class="_a6-p"><div>'
        + html.escape(text).replace("\n", "<br>")
        + f'</div></div><div class="_a6-o">{t:%b %d, %Y %I:%M %p}</div></div>\n'
        for who, text, t in reversed(chat)
    )
    return f"<html><body>{''.join(said)}</body></html>"


def sillytavern(chat):
    said = (
        {"name": who, "mes": text, "send_date": f"{t:%B %d, %Y %I:%M%p}"} for who, text, t in chat
    )
    return lines({"user_name": "Ada", "character_name": "Bo"}, *said)


def signal(chat):
    records = [{"backupTimeMs": "1"}]
    for who, text, t in chat:
        sent = str(int(t.replace(tzinfo=UTC).timestamp()) * 1000)
        item = {"authorId": who, "dateSent": sent, "standardMessage": {"text": {"body": text}}}
        records.append({"recipient": {"id": who, "contact": {"profileGivenName": who}}})
        records.append({"chatItem": {"chatId": "1", **item}})
    return lines(*records)


def discord(chat):
    return json.dumps([{"ID": 1, "Timestamp": str(t), "Contents": x} for _, x, t in chat[::-1]])


def claude(chat):
    said = [{"uuid": "", "sender": "human", "created_at": f"{t}Z", "text": x} for _, x, t in chat]
    return json.dumps([{"name": "Us", "chat_messages": said}], indent=1)


def gemini(chat):
    said = [{"header": "Gemini", "title": f"Prompted {x}", "time": f"{t}Z"} for _, x, t in chat]
    return json.dumps(said[::-1], indent=1)


ONE_SENDER = {discord: "Me", claude: "human", gemini: "user"}
WRITERS = [
    *(whatsapp_web_text, whatsapp_web_markdown, kakaotalk_phone, kakaotalk_windows),
    *(kakaotalk_mac, wechat, meta_page, sillytavern, signal, *ONE_SENDER),
]


@pytest.mark.parametrize("write", WRITERS)
@QUICK
@given(
    chat=chats(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_any_chat_comes_back_as_written(save, rows, write, chat, encoding, line_end):
    expected = [(ONE_SENDER.get(write, who), text, str(time)) for who, text, time in chat]
    assert rows(save(write(chat).replace("\n", line_end), encoding=encoding)) == expected


@pytest.mark.parametrize("write", WRITERS)
@QUICK
@given(chat=chats(), start=st.integers(0, 1000), length=st.integers(1, 200))
def test_a_file_with_a_piece_missing_is_read_or_refused(rows, write, chat, start, length):
    whole = write(chat)
    at = start * len(whole) // 1000
    with suppress(UserError):
        assert all(sender and text for sender, text, _ in rows(whole[:at] + whole[at + length :]))
