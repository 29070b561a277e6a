"""Recognising a file's format by its content."""

from desktop_chat.importers import detect_json
from desktop_chat.importers.formats import (
    chatterbot,
    discord_package,
    imessage_db,
    imessage_text,
    json_table,
    kakaotalk,
    line,
    messenger_html,
    signal_export,
    sigtop,
    sms,
    tables,
    telegram_html,
    transcript,
    wechat,
    whatsapp,
    whatsapp_web,
)
from desktop_chat.importers.reading import (
    NearMissError,
    Reading,
    Source,
    UnknownFormatError,
    UnreadableError,
    is_json,
    is_office_file,
    unknown_header,
)

_LOOSE_FORMATS = (json_table.APP, transcript.APP)
"""Formats that a stray note or list may happen to fit."""

# The stricter a format's signs, the earlier it is tried: a chat may quote any other format.
_TEXT_FORMATS = (
    (is_json, detect_json.read),
    (sms.recognises, sms.read),
    (telegram_html.recognises, telegram_html.read),
    (messenger_html.recognises, messenger_html.read),
    (whatsapp_web.is_markdown, whatsapp_web.read_markdown),
    (whatsapp_web.is_text, whatsapp_web.read_text),
    (kakaotalk.recognises, kakaotalk.read),
    (sigtop.recognises, sigtop.read),
    (imessage_text.recognises, imessage_text.read),
    (signal_export.recognises, signal_export.read),
    (line.recognises, line.read),
    (whatsapp.opens_with_header, whatsapp.read),
    (wechat.recognises, wechat.read),
    (tables.recognises, tables.read),
    (discord_package.is_csv, discord_package.read_csv),
    (whatsapp.recognises, whatsapp.read),
    (chatterbot.recognises, chatterbot.read),
    (transcript.recognises, transcript.read),
)


def read_file(source: Source, reading: Reading) -> None:
    if source.first_bytes(len(imessage_db.SIGNATURE)) == imessage_db.SIGNATURE:
        imessage_db.read(source, reading)
        return
    head = source.head()
    for recognises, read in _TEXT_FORMATS:
        if recognises(head):
            read(source, reading)
            _check_understood(reading)
            return
    if advice := evident_fault(source):
        raise UnknownFormatError(advice)
    if "<html" in head[:1000].lower():
        raise NearMissError(
            "it is a web page, and only the chats of Telegram, Messenger and Instagram are read "
            "in that form. Export again with the format JSON (in Google Takeout, under “Multiple "
            "formats”)."
        )
    if names := unknown_header(head):
        raise NearMissError(
            f"its first row is {', '.join(names)}, which does not show who said what. "
            "Name the columns sender, text and, if there is one, time."
        )
    raise UnknownFormatError("it is not a chat export that Desktop Chat knows.")


def is_loose(reading: Reading) -> bool:
    return all(chat.app in _LOOSE_FORMATS for chat in reading.chats)


def _check_understood(reading: Reading) -> None:
    """What is left of a file that was mostly not understood would be a wrong history."""
    lost, total = reading.not_understood(), reading.count + reading.skipped.total()
    if 2 * lost > total and reading.chats:
        error = NearMissError if is_loose(reading) else UnreadableError
        raise error(
            f"it resembles the format “{reading.chats[0].app}”, but {lost:,} of its {total:,} "
            "entries show no sender or no date in that format. If it was edited, export it again; "
            "if it is from another app, save it as a table with the columns sender, text and time."
        )


def evident_fault(source: Source) -> str | None:
    """What to say of an unrecognised file, where the cause is plain to see."""
    if is_office_file(source):
        return "it is a spreadsheet or document. Save it as CSV or plain text first."
    if not source.encoding:
        return "it is not a text file."
    start = source.head().lstrip()
    if start.startswith(("```", "//")):
        return f"its first line starts with {start[:3].strip()}. Remove such lines around the data."
    return None if start else "it is empty."
