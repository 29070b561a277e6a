"""Messages whose times are known only once every date in their file has been seen."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from desktop_chat.importers.reading.chats import Chat, DateOrder, Reading, check_count
from desktop_chat.importers.reading.dates import (
    Stamp,
    from_epoch,
    from_iso,
    read_stamp,
    settle_stamps,
)

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class DatedRows:
    """`chat` takes the rows that name no conversation."""

    def __init__(self, chat: Chat, reading: Reading, label: str) -> None:
        self._app, self._reading, self._label = chat.app, reading, label
        self._chats = {"": chat}
        self._rows: list[tuple[Chat, str, str]] = []
        self._stamps: list[Stamp | datetime | None] = []
        self._written_times: list[bool] = []
        self._senders: dict[str, str] = {}

    def add(
        self,
        sender: str = "",
        text: str = "",
        date: str = "",
        time: str = "",
        conversation: str = "",
    ) -> None:
        """`time` is a clock beside `date`, or else the whole moment."""
        name = conversation.strip()
        if name not in self._chats:
            self._chats[name] = self._reading.start(self._app, name)
        self._rows.append((self._chats[name], self._senders.setdefault(sender, sender), text))
        check_count(len(self._rows))
        date, time = date.strip(), time.strip()
        self._stamps.append(
            read_moment(time) or read_moment(f"{date} {time}".strip()) or read_moment(date)
        )
        self._written_times.append(bool(date or time))

    def finish(self, usual: DateOrder | None = None) -> None:
        times = settle_stamps(self._stamps, self._reading, self._label, usual=usual)
        self._stamps.clear()
        for (chat, sender, text), time in zip(self._rows, times, strict=True):
            self._reading.add(chat, sender, text, time)
        written = zip(self._written_times, times, strict=True)
        if unread := sum(is_written and not time for is_written, time in written):
            self._reading.notes.append(
                f"In {self._label}, the date of {unread:,} of the rows could not be read, so they "
                "have no time. Dates such as 2024-03-14 21:05 always work."
            )


def read_moment(text: str) -> Stamp | datetime | None:
    """A time in any form: ISO, a count since an epoch, or a date as some region writes it."""
    if not (text := text.lstrip("'")):
        return None
    with suppress(ValueError, OverflowError):
        time = from_iso(text)
        if 1800 <= time.year <= 2400 and not (text.isdigit() and len(text) > 8):
            return time
    if not _NUMBER.fullmatch(text):
        return read_stamp(text)
    number = float(text.replace(",", "."))
    if 20_000 < number < 80_000:  # A spreadsheet's count of days.
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    return from_epoch(number) if 1e8 < number < 1e19 else None
