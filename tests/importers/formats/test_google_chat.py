from datetime import UTC, datetime

import pytest
from babel.dates import format_date, format_time


def google_chat(date):
    return {"messages": [{"creator": {"name": "Ada"}, "created_date": date, "text": "hi"}]}


@pytest.mark.parametrize(
    "locale",
    ["en", "en_GB", "es", "pt", "de", "fi", "ru", "pl", "hr", "ja", "ko", "vi", "th", "he"],
)
def test_google_chat_dates_in_the_accounts_language(rows, locale):
    time = datetime(2024, 10, 8, 13, 2, 44)
    date = f"{format_date(time, 'full', locale)} {format_time(time, 'long', UTC, locale)}"
    assert rows(google_chat(date)) == [("Ada", "hi", str(time))]


def test_google_chat_keeps_a_message_with_an_unreadable_date(rows):
    assert rows(google_chat("some day")) == [("Ada", "hi", None)]
