import json

from click.testing import CliRunner

from desktop_chat.cli.main import cli

LOG = "25/03/2024, 10:00 - Ada: tea?\n25/03/2024, 10:01 - Bo: yes\n"


def test_preview_prints_messages_reports_skips_and_stores_nothing(tmp_path, home):
    path = tmp_path / "chat.txt"
    path.write_text(LOG + "25/03/2024, 10:02 - Bo: <Media omitted>\n")
    result = CliRunner().invoke(cli, ["preview", str(path), "--json"])
    assert json.loads(result.stdout.splitlines()[0]) == {
        "conversation": "Ada & Bo (WhatsApp)",
        "sender": "Ada",
        "text": "tea?",
        "time": "2024-03-25T10:00:00",
    }
    assert "Skipped: 1 media" in result.stderr
    assert "2024-03-25 10:01  Bo: yes" in CliRunner().invoke(cli, ["preview", str(path)]).stdout
    assert not home.exists()
