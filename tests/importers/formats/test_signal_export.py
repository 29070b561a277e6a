import pytest

pytestmark = pytest.mark.usefixtures("piece_size")
AT_NOON = "2024-03-25 12:00:00"


def test_signal_export_drops_quotes_reactions_and_calls(rows):
    log = (
        "[2024-03-25, 12:00] Me: \n\n> tea?\n\nyes  \n> my own quote  ![a](./media/a (1).png)  \n"
        "(- Bo: 👍 -)\n[2024-03-25, 12:01] Bo: Outgoing call  \n"
    )
    assert rows(log) == [("Me", "yes\n> my own quote", AT_NOON)]


def test_a_folder_with_both_forms_gives_each_message_once(save, rows, json_lines):
    said = [("Bo", "lunch?"), ("Me", "yes"), ("Me", "yes"), ("Bo", "Missed voice call")]
    records = [
        {"date": f"2024-03-25T12:00:0{at}.250000", "sender": who, "body": text, "quote": ""}
        for at, (who, text) in enumerate(said)
    ]
    log = "".join(
        f"[2024-03-25 12:00:0{at}] {who}: {text}  \n" for at, (who, text) in enumerate(said)
    )
    log += "[2024-03-25 12:01:00] Bo: [😀](../exported_stickers/a1/3.webp)  \n"
    log += "[2024-03-25 12:02:00] Bo: (attachment not exported)  \n"
    data, chat = save(json_lines(*records), "Bo/data.json"), save(log, "Bo/chat.md")
    assert [row[:2] for row in rows(chat)] == said[:3]
    assert rows(chat.parents[1]) == rows(chat) == rows(data)
