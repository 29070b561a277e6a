"""JSON records that are the rows of a table, such as the output of `preview --json`."""

from typing import Any

from desktop_chat.importers.formats import tables
from desktop_chat.importers.reading import (
    DatedRows,
    Reading,
    Record,
    Skip,
    Source,
    find_columns,
    text_at,
)

APP = "JSON records"


class JsonTable:
    def __init__(self, source: Source, reading: Reading, holder: Record) -> None:
        self.reading = reading
        self._table = DatedRows(reading.start(APP), reading, source.label)

    @staticmethod
    def claims(record: Record) -> bool:
        keys = [key for key, value in record.items() if not isinstance(value, dict | list)]
        return find_columns(tuple(keys), tables.COLUMNS).keys() >= tables.NEEDED

    def add(self, record: Any) -> None:
        if isinstance(record, dict):
            keys = tuple(record)
            columns = find_columns(keys, tables.COLUMNS)
            self._table.add(**{kind: text_at(record, keys[at]) for kind, at in columns.items()})
        else:
            self.reading.skip(Skip.DAMAGED)

    def finish(self) -> None:
        self._table.finish()
