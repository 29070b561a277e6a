"""SillyTavern's chats in JSON Lines, the form in which Character.AI's are often saved too."""

import re
from datetime import datetime
from typing import Any

from desktop_chat.importers.reading import (
    JsonReader,
    Record,
    Said,
    Skip,
    Stamp,
    read_moment,
    stamp_time,
    text_at,
)

_LETTERED_CLOCK = re.compile(r" ?@ ?(\d\d?)h ?(\d\d?)m ?(\d\d?)s.*")
_APP_NAMES = ("System", "SillyTavern System")


class SillyTavern(JsonReader):
    app = "SillyTavern"

    @staticmethod
    def claims(record: Record) -> bool:
        return _is_heading(record) or {"name", "mes"} <= record.keys()

    def add(self, record: Any) -> None:
        if not _is_heading(record):
            super().add(record)

    def message(self, record: Record) -> Said:
        # A message that the user hid from the model is a "system" message too, but has no type.
        is_apps = record["name"] in _APP_NAMES or text_at(record, "extra", "type")
        if record.get("is_system") and is_apps:
            return Skip.NOTICE
        text = record["mes"]["message"] if isinstance(record["mes"], dict) else record["mes"]
        return record["name"], text or "", _time(str(record.get("send_date") or ""))

    def finish(self) -> None:
        # Some times are local and some UTC, so only the file's order is sure.
        self.chat.in_order = True
        began = next((time for _, _, time in self.chat.rows if time), None)
        self.chat.identity = str(began or id(self.chat))


def _is_heading(record: Any) -> bool:
    if not isinstance(record, dict) or "mes" in record:
        return False
    return {"user_name", "character_name"} <= record.keys() or "chat_metadata" in record


def _time(text: str) -> datetime | None:
    text = _LETTERED_CLOCK.sub(lambda clock: " {}:{:0>2}:{:0>2}".format(*clock.groups()), text)
    moment = read_moment(text)
    return stamp_time(text) if isinstance(moment, Stamp) else moment
