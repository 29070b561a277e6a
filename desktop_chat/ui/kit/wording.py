"""Dates, times and counts as people say them."""

from datetime import date, datetime

from PySide6.QtCore import QDate, QLocale, QTime


def day_name(day: date) -> str:
    days_ago = (date.today() - day).days
    if days_ago in (0, 1):
        return ("Today", "Yesterday")[days_ago]
    pattern = "dddd" if 0 < days_ago < 7 else "d MMM yyyy"
    return QLocale().toString(QDate(day.year, day.month, day.day), pattern)


def clock(time: datetime) -> str:
    pattern = QLocale().timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "")
    return QLocale().toString(QTime(time.hour, time.minute), pattern)


def moment(time: datetime | None) -> str:
    return f"{day_name(time.date())}, {clock(time)}" if time else "Undated"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(shown: int, total: int, one: str, many: str = "") -> str:
    """How many items a list holds, and whether it was cut."""
    amount = count(total, one, many)
    return amount if shown == total else f"{shown:,} of {amount}. Search to find the rest."
