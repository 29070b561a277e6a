"""CSV and TSV with a column each for sender, text and perhaps time, such as two apps write."""

from desktop_chat.importers.formats import discord, kakaotalk
from desktop_chat.importers.reading import DatedRows, Reading, Skip, Source, find_header, sound_rows

APP = "Table"
COLUMNS = ("sender", "text", "date", "time", "conversation")
NEEDED = frozenset({"sender", "text"})


def recognises(head: str) -> bool:
    return find_header(head, COLUMNS, NEEDED) is not None


def read(source: Source, reading: Reading) -> None:
    header = find_header(source.head(), COLUMNS, NEEDED)
    assert header
    app, words = APP, None
    if discord.is_csv_header(header.names):
        app, words = discord.Discord.app, discord.csv_words
    elif kakaotalk.is_csv_header(header.names):
        # Such a header is too plain to name the app, unless it is exactly the Mac's.
        app = kakaotalk.APP if header.names == ["Date", "User", "Message"] else APP
        words = kakaotalk.csv_words
    rows = DatedRows(reading.start(app), reading, source.label)
    for cells in sound_rows(source, header, reading):
        text = words(cells) if words else cells["text"]
        if isinstance(text, Skip):
            reading.skip(text)
        else:
            cells["text"] = text
            rows.add(**cells)
    rows.finish()
