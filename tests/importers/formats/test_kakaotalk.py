import pytest

pytestmark = pytest.mark.usefixtures("piece_size")

KOREAN = "\ufeff보라 님과 카카오톡 대화\r\n저장한 날짜 : 2026-05-04 10:00\r\n\r\n"
ENGLISH = "KakaoTalk Chats with 보라\r\nDate Saved : May 4, 2026\r\n\r\n"
DASHES = "-" * 15


@pytest.mark.parametrize("is_titled", [True, False])
@pytest.mark.parametrize(
    ("title", "log"),
    [
        (
            KOREAN,
            "2026년 5월 2일 오후 12:05\n2026년 5월 2일 오후 12:05, 보라님이 들어왔습니다.\n"
            "2026년 5월 2일 오후 12:05, 보라 : a : b\nc\n"
            "2026년 5월 2일 오후 1:00, 보라 : <사진>\n\n"
            "2026년 5월 3일 오전 12:10\n2026년 5월 3일 오전 12:10, Jin Ho : d\n",
        ),
        (
            ENGLISH,
            "12:05pm, May 2, 2026\n12:05pm, May 2, 2026, 보라 : a : b\nc\n"
            "1:00pm, May 2, 2026, 보라 : <Photo>\n12:10am, May 3, 2026, Jin Ho : (emoticon) d\n",
        ),
        (
            KOREAN,
            "2026년 5월 2일 토요일\n2026. 5. 2. 오후 12:04: 보라님이 들어왔습니다.\n"
            "2026. 5. 2. 오후 12:05, 보라 : a : b\nc\n\n2026년 5월 3일 일요일\n"
            "2026. 5. 3. 오전 12:10, Jin Ho : d\n2026. 5. 3. 오전 1:10, 보라 : 사진 2장\n",
        ),
        (
            ENGLISH,
            "Saturday, May 2, 2026\nMay 2, 2026, 12:05 PM, 보라 : a : b\nc\n"
            "May 2, 2026, 1:00 PM, 보라 : photo\n\nSunday, May 3, 2026\n"
            "May 3, 2026, 12:10\u202fAM, Jin Ho : d\n",
        ),
        (
            KOREAN,
            f"{DASHES} 2026년 5월 2일 토요일 {DASHES}\n[보라] [오후 12:05] a : b\nc\n"
            f"미나님이 나갔습니다.\n{DASHES} 2026년 5월 3일 일요일 {DASHES}\n"
            "[Jin Ho] [오전 12:10] d\n[보라] [오전 1:00] 삭제된 메시지입니다.\n",
        ),
    ],
    ids=["android-ko", "android-en", "ios-ko", "ios-en", "windows-ko"],
)
def test_every_layout_gives_the_same_chat(rows, title, log, is_titled):
    assert rows(title * is_titled + log) == [
        ("보라", "a : b\nc", "2026-05-02 12:05:00"),
        ("Jin Ho", "d", "2026-05-03 00:10:00"),
    ]


def test_a_bare_word_is_typed_text_where_placeholders_have_brackets(texts):
    assert texts(f"{ENGLISH}1:00pm, May 2, 2026, Bo : photo\n") == ["photo"]


def test_a_korean_whatsapp_log_is_still_whatsapp(rows):
    assert rows("2026. 5. 2. 오후 1:00 - 보라: 시간 : 여덟 시\n")[0][:2] == (
        "보라",
        "시간 : 여덟 시",
    )


@pytest.mark.parametrize("header", ["Date,User,Message", "DATE,USER,MESSAGE,Notes"])
def test_the_macs_table_loses_notices_and_placeholders(texts, header):
    said = ["Bo invited Cy.", "(Photo)", "(Emoticon) ", "Cy invited me.", "photo"]
    table = "".join(f'2026-05-02 10:00:00,"Bo","{text}"\n' for text in said)
    assert texts(f"{header}\n{table}") == said[3:]
