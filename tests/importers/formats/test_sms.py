import pytest

from desktop_chat.importers.exports import read_exports

pytestmark = pytest.mark.usefixtures("piece_size")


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
