"""CSV and TSV with a column each for sender, text and perhaps time. Discord's CSV is one."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from desktop_chat.importers.formats import discord
from desktop_chat.importers.reading.chats import Chat, Reading, Skip, check_count
from desktop_chat.importers.reading.columns import find_header, read_rows
from desktop_chat.importers.reading.dates import (
    Stamp,
    from_epoch,
    from_iso,
    read_stamp,
    settle_stamps,
)
from desktop_chat.importers.reading.sources import Source

APP = "Table"
COLUMNS = ("sender", "text", "date", "time", "conversation")
NEEDED = frozenset({"sender", "text"})

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def recognises(head: str) -> bool:
    return find_header(head, COLUMNS, NEEDED) is not None


def read(source: Source, reading: Reading) -> None:
    header = find_header(source.head(), COLUMNS, NEEDED)
    assert header
    is_discord = discord.is_csv_header(header.names)
    table = Table(discord.Discord.app if is_discord else APP, reading, source.label)
    for cells in read_rows(source, header):
        if cells is None:
            reading.skip(Skip.DAMAGED)
        elif is_discord and discord.is_csv_notice(cells["text"]):
            reading.skip(Skip.NOTICE)
        else:
            table.add(cells)
    table.finish()


class Table:
    """Gathers rows, whose times are known only once every date has been seen."""

    def __init__(self, app: str, reading: Reading, label: str) -> None:
        self._app, self._reading, self._label = app, reading, label
        self._chats: dict[str, Chat] = {"": reading.start(app)}
        self._rows: list[tuple[Chat, str, str]] = []
        self._stamps: list[Stamp | datetime | None] = []
        self._written_times: list[bool] = []
        self._senders: dict[str, str] = {}

    def add(self, cells: dict[str, str]) -> None:
        name = cells.get("conversation", "").strip()
        if name not in self._chats:
            self._chats[name] = self._reading.start(self._app, name)
        sender = cells.get("sender", "")
        sender = self._senders.setdefault(sender, sender)
        self._rows.append((self._chats[name], sender, cells.get("text", "")))
        check_count(len(self._rows))
        date, time = cells.get("date", "").strip(), cells.get("time", "").strip()
        # The time column holds a clock beside a date column, or else the whole moment.
        self._stamps.append(
            _read_cell(time) or _read_cell(f"{date} {time}".strip()) or _read_cell(date)
        )
        self._written_times.append(bool(date or time))

    def finish(self) -> None:
        times = settle_stamps(self._stamps, self._reading, self._label)
        self._stamps.clear()
        for (chat, sender, text), time in zip(self._rows, times, strict=True):
            self._reading.add(chat, sender, text, time)
        written = zip(self._written_times, times, strict=True)
        if unread := sum(is_written and not time for is_written, time in written):
            self._reading.notes.append(
                f"In {self._label}, the date of {unread:,} of the rows could not be read, so they "
                "have no time. Dates such as 2024-03-14 21:05 always work."
            )


def _read_cell(text: str) -> Stamp | datetime | None:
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
