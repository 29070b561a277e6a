"""WeChat, as the table that WeClone and its exporters write."""

import re

from desktop_chat.importers.reading import DatedRows, Reading, Skip, Source, find_header, sound_rows

APP = "WeChat"

_COLUMNS = ("type_name", "talker", "text", "room_name", "create_time")
_NEEDED = frozenset(_COLUMNS[:3])
_TEXT_TYPES = ("文本", "text")
_REPLY_TYPE = "引用回复"
_NOTICE_TYPES = ("系统通知", "语音通话", "视频通话", "拍一拍")
_QUOTATION = re.compile(r"^[ \t]*\[引用\].*", re.MULTILINE | re.DOTALL)


def recognises(head: str) -> bool:
    return find_header(head, _COLUMNS, _NEEDED) is not None


def read(source: Source, reading: Reading) -> None:
    header = find_header(source.head(), _COLUMNS, _NEEDED)
    assert header
    rows = DatedRows(reading.start(APP), reading, source.label)
    for cells in sound_rows(source, header, reading):
        kind, text = cells["type_name"].strip().lower(), cells["text"]
        if kind == _REPLY_TYPE:
            text = _QUOTATION.sub("", text)
        elif kind not in _TEXT_TYPES:  # Such a row has words too, but they are the app's.
            reading.skip(Skip.NOTICE if kind in _NOTICE_TYPES else Skip.MEDIA)
            continue
        time, room = cells.get("create_time", ""), cells.get("room_name", "")
        rows.add(cells["talker"], text, time, conversation=room)
    rows.finish()
