"""The calendar's words, from resources/agenda."""

import functools
import re
import tomllib
from typing import Any

from desktop_chat.core import paths

# Not the `calendar` module's, which follow the system's language once Qt has set the locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = ("January", "February", "March", "April", "May", "June", "July", "August",
          "September", "October", "November", "December")  # fmt: skip


@functools.cache
def vocabulary(section: str) -> dict[str, Any]:
    return dict(tomllib.loads(paths.resource("agenda", "words.toml").read_text("utf-8"))[section])


def plain_date(words: str) -> str:
    """In lower case and digits, with one spelling for each meaning."""
    text = re.sub(r"['’,]", "", words.lower())
    text = re.sub(r"\b([ap])\.m\b\.?", r"\1m", text)
    meanings, pattern = _spellings()
    # Twice, since "day after tmrw" has one spelling inside another.
    for _ in range(2):
        text = pattern.sub(lambda found: meanings[found[0]], text)
    text = re.sub(r"\b([23])0[ -]([1-9]th)", r"\1\2", text)
    return re.sub(r"\ban? (?=minute|hour|day|week\b|month|year)", "1 ", text)


@functools.cache
def _spellings() -> tuple[dict[str, str], re.Pattern[str]]:
    dates, numbers = vocabulary("dates"), vocabulary("numbers")
    meanings = {one: meaning for meaning, spelt in dates.items() for one in spelt.split("|")}
    meanings |= {word: str(at) for at, word in enumerate(numbers["cardinal"].split(), 1)}
    meanings |= {word: f"{at}th" for at, word in enumerate(numbers["ordinal"].split(), 1)}
    meanings |= {"thirty": "30", "thirtieth": "30th"}
    longest_first = sorted(meanings, key=len, reverse=True)
    return meanings, re.compile(rf"\b(?:{'|'.join(longest_first)})\b")
