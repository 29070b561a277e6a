import pytest

pytestmark = pytest.mark.usefixtures("piece_size")
AT_NOON = "2024-03-25 12:00:00"


def test_sigtop_tells_its_headers_from_typed_ones(rows):
    log = """Conversation: Bo (+4912345)

From: Bo (work) (+4912345)
Type: incoming
Sent: Mon, 25 Mar 2024 07:00:00 -0500

the letter says

From: the bank

From: You
Type: outgoing
Sent: Mon, 25 Mar 2024 12:00:00 +0000
Edited: 2 versions

| Version: 2
| Sent: Mon, 25 Mar 2024 12:01:00 +0000
|
| > From: Bo (+4912345)
| > the letter says
|
| oh no
|
| Version: 1
| Sent: Mon, 25 Mar 2024 12:00:00 +0000
|
| oh on
"""
    typed = "the letter says\n\nFrom: the bank"
    assert rows(log) == [("Bo (work)", typed, AT_NOON), ("Me", "oh no", AT_NOON)]
