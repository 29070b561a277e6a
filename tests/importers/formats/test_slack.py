import pytest

from desktop_chat.importers.exports import read_exports

NOON = 1711368000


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
