"""Discord's data package, which holds only its owner's messages: a file for each channel."""

from typing import Any

from desktop_chat.importers.formats.discord import Discord
from desktop_chat.importers.reading import (
    OWNER,
    DatedRows,
    Reading,
    Record,
    Skip,
    Source,
    find_header,
    json_beside,
    sound_rows,
    text_at,
)

_COLUMNS = ("date", "contents", "attachments")


class DiscordPackage:
    def __init__(self, source: Source, reading: Reading, holder: Record) -> None:
        self._reading = reading
        channel = json_beside(source, "channel.json")
        is_packaged = channel is not None or source.folder_name.removeprefix("c").isdigit()
        self._owner, names = _account(source) if is_packaged else (OWNER, None)
        key = text_at(channel, "id") or source.folder_name.removeprefix("c") * is_packaged
        name = text_at(names, key) or text_at(channel, "name") or (key and f"Channel {key}")
        self._chat = reading.start(Discord.app, name, key)
        self._rows = DatedRows(self._chat, reading, source.label)

    @staticmethod
    def claims(record: Record) -> bool:
        return {"ID", "Timestamp", "Contents"} <= record.keys()

    def add(self, record: Any) -> None:
        if isinstance(record, dict) and "Contents" in record:
            self._rows.add(self._owner, text_at(record, "Contents"), text_at(record, "Timestamp"))
        else:
            self._reading.skip(Skip.DAMAGED)

    def finish(self) -> None:
        self._rows.finish()
        times = [time for _, _, time in self._chat.rows if time]
        if times and times[0] > times[-1]:  # Newest first, within one second too.
            self._chat.rows.reverse()


def is_csv(head: str) -> bool:
    return find_header(head, _COLUMNS, frozenset(_COLUMNS)) is not None


def read_csv(source: Source, reading: Reading) -> None:
    header = find_header(source.head(), _COLUMNS, frozenset(_COLUMNS))
    assert header
    channel = DiscordPackage(source, reading, {})
    for cells in sound_rows(source, header, reading):
        channel.add({"Timestamp": cells["date"], "Contents": cells["contents"]})
    channel.finish()


def _account(source: Source) -> tuple[str, Any]:
    """The owner's name and the channels' names by id. The folders' own names are translated."""
    key = f"Discord account of {source.folder.rpartition('/')[0]}"
    if key not in source.shared:
        users = (
            json_beside(source, f"{folder}/user.json", levels_up=2)
            for folder in source.folder_names(levels_up=2)
        )
        owner = next((name for user in users if (name := text_at(user, "username"))), OWNER)
        source.shared[key] = owner, json_beside(source, "index.json", levels_up=1)
    return source.shared[key]
