import pytest

from desktop_chat.importers.exports import read_exports

pytestmark = pytest.mark.usefixtures("piece_size")
AT_NOON = "2024-03-25 12:00:00"


@pytest.mark.parametrize(
    ("day", "clock"),
    [
        ("Tue, 03/05/2024", "12:00PM"),
        ("Tue, 05/03/2024", "12:00"),
        ("2024/03/05（火）", "午後0:00"),
        ("2024.03.05 Tuesday", "下午12:00"),
        ("อ. 05/03/2567", "12:00"),
    ],
)
def test_line_reads_each_regions_dates(save, day, clock):
    log = f'[LINE] Bo\nSaved: 2024/04/01 10:00\n\n{day}\n{clock}\tBo\t"on\n2024/03/09\nok"\n'
    export = read_exports([save(f"{log}{clock}\tBo\t[Foto]\n{clock}\t\tBo left.\n")])
    assert [(m.text, str(m.time)) for m in export.messages] == [
        ("on\n2024/03/09\nok", "2024-03-05 12:00:00")
    ]
    assert not export.notes


def test_line_desktop_infers_names_with_spaces(rows):
    said = [
        ("Ada Vale", "tea?"),
        ("Bo", "I am in"),
        ("Ada Vale", "good\nat five"),
        ("Bo", "I know"),
    ]
    log = "".join(f"12:00 {name} {text}\n" for name, text in [*said, ("Ada Vale", "Stickers")])
    assert rows(f"2024.03.25 Monday\n{log}") == [(*row, AT_NOON) for row in said]
