import pytest

pytestmark = pytest.mark.usefixtures("piece_size")


def test_transcript_speakers_are_prefixes_that_recur(rows):
    log = "Our call\nDr Bo: rule: be at 10:45\nNote: bring cash\nAda: ok\nDr Bo: good\nAda: :)"
    assert [row[:2] for row in rows(log)] == [
        ("Dr Bo", "rule: be at 10:45\nNote: bring cash"),
        ("Ada", "ok"),
        ("Dr Bo", "good"),
        ("Ada", ":)"),
    ]
