import pytest

from desktop_chat.importers.exports import read_exports

pytestmark = pytest.mark.usefixtures("piece_size")

NOTICE = "Messages and calls are end-to-end encrypted. Only you two can read them.\n"
TEXT = (
    f"{NOTICE}[3/4/26, 9:00:10 AM] - Ada added Bo\n"
    "[3/4/26, 9:01:20 AM] Ada: is the *oven* on\n"
    "[3/4/26, 9:01:50 AM] You: yes\n"
    "[3/5/26, 6:30:05 PM] Bo: map.v2.png (file attached) this way\n"
)
MARKDOWN = (
    "# WhatsApp Chat Export: Bakers\nExport date: 6 March 2026\n\n"
    "---\n\n_Some history may be missing._\n\n---\n\n## 4 March 2026\n\n"
    "[09:00] __Ada added Bo__\n\n[09:01] **Ada:** is the **oven** on\n\n"
    "[09:01] **You:**\n> _Ada: is the\noven on_\nyes\n\n"
    "---\n\n## 5 March 2026\n\n[18:30] **Bo:** [Image](media/map (1).png) this way\n"
)


def test_the_text_file_is_always_month_first(rows):
    assert rows(TEXT, date_order="dmy") == [
        ("Ada", "is the *oven* on", "2026-03-04 09:01:20"),
        ("You", "yes", "2026-03-04 09:01:50"),
        ("Bo", "this way", "2026-03-05 18:30:05"),
    ]


def test_the_markdown_alone(rows):
    assert rows(MARKDOWN) == [
        ("Ada", "is the **oven** on", "2026-03-04 09:01:00"),
        ("You", "yes", "2026-03-04 09:01:00"),
        ("Bo", "this way", "2026-03-05 18:30:00"),
    ]


def test_both_files_give_each_message_once_with_its_seconds(save, zipped, rows):
    assert rows(zipped({"chat.md": MARKDOWN, "chat.txt": TEXT})) == rows(TEXT)
    export = read_exports([save(MARKDOWN, "chat.md"), save(TEXT, "chat.txt")])
    assert [message.time.second for message in export.messages] == [20, 50, 5]


def test_another_chats_markdown_is_kept(zipped, texts):
    other = MARKDOWN.replace("Ada", "Cy").replace("Bo", "Di")
    assert len(texts(zipped({"chat.md": other, "chat.txt": TEXT}))) == 6


@pytest.mark.parametrize(
    ("in_text", "in_markdown"),
    [
        ("<video message omitted>", "[Video message]"),
        ("<AI message>", "[album message]"),
        ("GIF attached", "[GIF](media/a.mp4)"),
        ("image (file attached)", "[Contact card]"),
        ("[Forwarded many times] buy now", "[Forwarded] buy now"),
        ("Poll: When?\n    - now \n    - later", "**Poll: When?**\n- now \n- later"),
        ("Live location: 1.5, -2.25 - https://maps.example/?q=1", "[Location]"),
        ("1 contact shared", "[Contact: Cy]"),
        ("This message was deleted", "_You deleted this message_"),
    ],
)
def test_what_the_app_wrote_is_left_out(texts, in_text, in_markdown):
    assert len(texts(f"{TEXT}[3/5/26, 7:00:00 PM] Bo: {in_text}\n")) == 3
    assert len(texts(f"{MARKDOWN}\n[19:00] **Bo:** {in_markdown}\n")) == 3


@pytest.mark.parametrize(
    "typed", ["Poll: who is in?", "Location: my place", "list\n---\n## shopping", "> _hm_ ok", "<3"]
)
def test_typed_text_that_looks_like_the_apps_is_kept(texts, typed):
    assert texts(f"{TEXT}[3/5/26, 7:00:00 PM] Bo: {typed}\n")[-1] == typed
    assert texts(f"{MARKDOWN}\n[19:00] **Bo:** {typed}\n")[-1] == typed
