import pytest

pytestmark = pytest.mark.usefixtures("piece_size")
AT_NOON = "2024-03-25 12:00:00"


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
