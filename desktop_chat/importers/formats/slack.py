"""A Slack workspace export: one folder per conversation, one file per day."""

import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from desktop_chat.importers.reading import (
    RECORD_ERRORS,
    JsonReader,
    Record,
    Said,
    Skip,
    from_epoch,
    json_beside,
    text_at,
)

_WRITTEN_SUBTYPES = (None, "thread_broadcast", "file_share", "me_message")
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")


class Slack(JsonReader):
    app = "Slack"

    @staticmethod
    def claims(record: Record) -> bool:
        return "ts" in record and not record.keys().isdisjoint(("user", "subtype", "bot_id"))

    def message(self, record: Record) -> Said:
        if record.get("bot_id") or record.get("user") == "USLACKBOT":
            return Skip.BOT
        if record.get("subtype") not in _WRITTEN_SUBTYPES:
            return Skip.NOTICE
        user = str(record["user"])
        if user not in self._names and (name := _name(record.get("user_profile"))):
            self._names[user] = name
        text = _MARKUP.sub(self._plain_text, record.get("text") or "")
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        return self._names.get(user, user), text, from_epoch(record["ts"])

    def finish(self) -> None:
        if _DAY_FILE.fullmatch(self.source.name):
            folder = self.chat.identity = self.source.folder_name
            self.chat.name = self._names.get(folder, folder)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The names of users and channels by id, read once for all of an export's days."""
        key = f"Slack names in {self.source.folder.rpartition('/')[0]}"
        if key not in self.source.shared:
            lists = ("org_users.json", "users.json", "channels.json", "groups.json")
            entries = [entry for name in lists for entry in self._list(name)]
            names = {text_at(entry, "id"): _name(entry) for entry in entries}
            for direct in self._list("dms.json"):  # Their folders are named by id.
                with suppress(*RECORD_ERRORS):
                    members = (names.get(member, member) for member in direct["members"])
                    names[direct["id"]] = " & ".join(sorted(members))
            self.source.shared[key] = {id_: name for id_, name in names.items() if name}
        return self.source.shared[key]

    def _list(self, name: str) -> list[Any]:
        listing = json_beside(self.source, name, levels_up=1)
        return listing if isinstance(listing, list) else []

    def _plain_text(self, markup: re.Match[str]) -> str:
        target, label = markup.groups()
        sign, name = target[0], target[1:]
        if sign == "@":
            return "@" + self._names.get(name, label or name)
        if sign == "#":
            return "#" + (label or self._names.get(name, name))
        return label or (f"@{name}" if sign == "!" else target)


def _name(entry: Any) -> str:
    paths = (
        ("display_name",),
        ("profile", "display_name"),
        ("real_name",),
        ("profile", "real_name"),
        ("name",),
    )
    return next((name for path in paths if (name := text_at(entry, *path).strip())), "")
