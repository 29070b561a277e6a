import pytest


@pytest.mark.parametrize(
    "date",
    [
        "March 25, 2024 12:00pm",
        "2024-3-25@12h00m00s",
        "2024-3-25 @12h 00m 00s 120ms",
        "2024-03-25T12:00:00.000Z",
        1711368000000,
    ],
)
def test_each_kind_of_date_and_hidden_messages(rows, json_lines, date):
    log = json_lines(
        {"user_name": "Ada", "character_name": "Pip"},
        {"name": "Pip", "send_date": date, "mes": {"message": "ahoy"}, "swipes": ["no", "ahoy"]},
        {"name": "Ada", "send_date": date, "mes": "hidden", "is_system": True},
        {"name": "SillyTavern System", "send_date": date, "mes": "Help", "is_system": True},
        {"name": "Pip", "send_date": date, "mes": ""},
    )
    noon = "2024-03-25 12:00:00"
    assert rows(log) == [("Pip", "ahoy", noon), ("Ada", "hidden", noon)]
