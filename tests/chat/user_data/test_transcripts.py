import csv
import html
import json
import re

import pytest
from markdown_it import MarkdownIt

AWKWARD = [
    "<script>alert(1)</script> & &amp; ![](cat.png) [link](page)",
    "# not a heading\n- nor a list\n1. nor this\n2) nor this\n> nor a quote",
    "underlined\n===\nand\n---",
    "**a** _b_ `c` ~~d~~ \\ back\\",
    "a | b\n--|--\n\n    indented\n```\nfence",
    "שלום 👋🏽 3.5",
]


@pytest.mark.parametrize("text", AWKWARD)
def test_markdown_shows_a_message_as_typed(text, write, command, tmp_path):
    write(text)
    assert command("export", tmp_path / "chat.md").exit_code == 0
    markdown = (tmp_path / "chat.md").read_text(encoding="utf-8")
    page = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    message = re.search(r"</strong> \d\d:\d\d<br />\n(.*)</p>\n$", page, re.DOTALL)[1]
    lines = message.split("<br />\n")
    assert "<" not in "".join(lines)
    assert [html.unescape(line).replace("\xa0", " ").rstrip() for line in lines] == text.split("\n")
    assert set(re.findall(r"<(\w+)", page)) == {"h1", "h2", "p", "strong", "br"}


def test_json_holds_the_chosen_conversation_exactly(write, command, tmp_path):
    chosen = write(*AWKWARD)
    write("a later one")
    command("export", tmp_path / "chat.JSON", "--conversation", chosen)
    transcript = json.loads((tmp_path / "chat.JSON").read_bytes())
    assert [message["text"] for message in transcript["messages"]] == AWKWARD


def test_export_names_what_it_cannot_find(write, command, tmp_path):
    write("hello")
    assert "conversation 77" in command("export", tmp_path / "a.md", "--conversation", 77).stderr
    assert str(tmp_path / "gone") in command("export", tmp_path / "gone" / "a.md").stderr


def test_history_prints_every_conversation_oldest_first(write, command):
    first, second = write("one", "two"), write("three")
    lines = [json.loads(line) for line in command("history", "--json").stdout.splitlines()]
    expected = [(first, "one"), (first, "two"), (second, "three")]
    assert [(line["conversation"], line["text"]) for line in lines] == expected
    assert all(line["sender"] == "You" and line["time"] for line in lines)
    assert command("history", "--json", "--persona", "Theo").stdout == ""


def test_history_sends_the_terminal_no_escape_sequence(write, command):
    write("red \x1b[31m bell \x07")
    assert "red \ufffd[31m bell \ufffd" in command("history", color=True).stdout


def test_a_csv_name_gets_a_table_and_a_format_that_is_not_written_is_refused(
    write, command, tmp_path
):
    write('say "hi",\nthen go', "=1+1")
    assert command("export", tmp_path / "chat.csv").exit_code == 0
    with (tmp_path / "chat.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ['say "hi",\nthen go', "'=1+1"]
    assert ".csv" in command("export", tmp_path / "chat.pdf").stderr
    assert not (tmp_path / "chat.pdf").exists()
