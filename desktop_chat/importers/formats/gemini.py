"""Gemini's MyActivity.json, from Google Takeout: prompts with their answers, newest first."""

import re
from os.path import commonprefix
from typing import Any

from desktop_chat.importers.reading import (
    JsonReader,
    Reading,
    Record,
    Said,
    Skip,
    Source,
    UnreadableError,
    check_count,
    from_iso,
    html_text,
    text_at,
)

_ENGLISH = "Prompted"
_LABEL = re.compile(r"[^:：]{1,40}[:：]|.{1,40}(?=\s)")
_FEWEST_TO_COMPARE = 5


class Gemini(JsonReader):
    app = "Gemini"

    def __init__(self, source: Source, reading: Reading, holder: Record) -> None:
        super().__init__(source, reading, holder)
        self._records: list[Any] = []

    @staticmethod
    def claims(record: Record) -> bool:
        is_activity = {"title", "time"} <= record.keys()
        return is_activity and "Gemini" in f"{record.get('header')} {record.get('products')}"

    def add(self, record: Any) -> None:
        """What marks a prompt is known only once every title has been seen."""
        self._records.append(record)
        check_count(len(self._records))

    def message(self, record: Record) -> Said:
        text = record["text"] if record["role"] == "user" else _answer(record["text"])
        return record["role"], text, from_iso(record["time"])

    def finish(self) -> None:
        self.chat.name = self.app
        label = re.compile(re.escape(self._prompt_label()) + r"(?:\s|$|(?<=[:：]))")
        for record in reversed(self._records):
            title, time = text_at(record, "title").strip(), text_at(record, "time")
            if not title or not self.claims(record):
                self.reading.skip(Skip.NOTICE if title else Skip.DAMAGED)
                continue
            if not (found := label.match(title)):
                self.reading.skip_senderless(is_known_notice=not record.get("safeHtmlItem"))
                continue
            super().add({"role": "user", "text": title[found.end() :], "time": time})
            if answer := record.get("safeHtmlItem"):
                super().add({"role": "assistant", "text": answer, "time": time})

    def _prompt_label(self) -> str:
        """It is in the account's language, and opens the title of every answered record."""
        titled = [record for record in self._records if text_at(record, "title")]
        answered = {text_at(record, "title") for record in titled if record.get("safeHtmlItem")}
        if not answered or any(text_at(one, "title").startswith(_ENGLISH) for one in titled):
            return _ENGLISH
        label = _LABEL.match(commonprefix(list(answered)))  # noqa: RUF071 - titles, not paths
        if not label or (len(answered) < _FEWEST_TO_COMPARE and label[0][-1] not in ":："):
            raise UnreadableError(
                "its titles do not show where each prompt begins. Set the Google account's "
                "language to English, and export it again."
            )
        return label[0]


def _answer(items: list[Record]) -> str:
    return "\n".join(filter(None, (html_text(item["html"]) for item in items)))
