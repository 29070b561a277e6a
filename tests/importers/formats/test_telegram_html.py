import pytest

pytestmark = pytest.mark.usefixtures("piece_size")
AT_NOON = "2024-03-25 12:00:00"


def telegram_page(*messages):
    blocks = "".join(
        f'<div class="message default clearfix" id="m"><div class="body">\n'
        f'<div class="pull_right date details" title="25.03.2024 13:00:0{n} UTC+01:00">13</div>\n'
        f"{markup}</div></div>\n"
        for n, markup in messages
    )
    return f'<html><div class="text bold">\nTea\n</div>{blocks}</html>'


def test_telegram_pages_are_one_chat(save, rows):
    name, text = '<div class="from_name">\n{} </div>'.format, '<div class="text">{}</div>'.format
    forwarded = f'<div class="forwarded body">{name("News")}{text("not mine")}</div>'
    first = telegram_page((0, name("Ada <span>via @gif</span>") + text("a<br>&lt;<b>b</b>")))
    save(first, "messages.html")
    folder = save(telegram_page((1, forwarded), (2, text("more"))), "messages2.html").parent
    assert rows(folder) == [("Ada", "a\n<b", AT_NOON), ("Ada", "more", "2024-03-25 12:00:02")]
