import pytest

from desktop_chat.core.errors import UserError
from desktop_chat.importers.exports import read_exports

pytestmark = pytest.mark.usefixtures("piece_size")
AT_NOON = "2024-03-25 12:00:00"


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ('sender,text,time\nZoë,"oui, à côté",2024-03-25T13:00:00+01:00\n', "utf-8-sig"),
        ("sep=;\r\nDatum;Uhrzeit;Absender;Nachricht\r\n25.03.24;12:00;Zoë;oui, à côté", "cp1252"),
        ("Our chat\n\nDate\tFrom\tBody\n3/25/2024 12:00 PM\tZoë\toui, à côté\n\t\t\n", "utf-16"),
        ("Timestamp, Author, Message\n1711368000000, Zoë, oui, à côté\n", "utf-8"),
        ("Name|Text|Date\nZoe\u0308|oui, à côté|45376.5\n", "utf-8"),
        ("name;text;date\nZoë;oui, à côté;25 mars 2024 à 12:00\n", "utf-8"),
        ('{"sender": "Zoë", "text": "oui, à côté", "time": "2024-03-25T12:00:00"}\n' * 2, "utf-8"),
    ],
)
def test_tables_as_spreadsheets_and_people_save_them(save, rows, table, encoding):
    assert set(rows(save(table, encoding=encoding))) == {("Zoë", "oui, à côté", AT_NOON)}


def test_an_unreadable_date_in_a_table_is_reported(save):
    export = read_exports([save("sender,text,date\nBo,007,last spring\n")])
    assert [(m.text, m.time) for m in export.messages] == [("007", None)]
    assert "could not be read" in export.notes[0]


def test_an_unclosed_quote_does_not_swallow_the_table(rows):
    with pytest.raises(UserError, match="line 3 is never closed"):
        rows('sender,text\nBo,hi\nAda,"oops\nBo,bye\n')


def test_only_discords_csv_has_notices(texts):
    body = "Bo,25-Mar-24 12:00 PM,Pinned a message.,\nBo,25-Mar-24 12:01 PM,left the group,\n"
    assert texts(f"Author,Date,Content,Attachments\n{body}") == ["left the group"]
    assert len(texts(f"Author,Date,Content,Mood\n{body}")) == 2
