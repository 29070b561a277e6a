"""Parse a million messages in each of the largest formats: `python -m benchmarks.importing`.

The target is 30 s and 1 GB. Each export is read in a fresh process, whose peak memory is reported.
"""

import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path

import click

from desktop_chat.cli.common import emit, json_option
from desktop_chat.importers.exports import read_exports

Said = tuple[str, str, datetime]
_WORDS = "the a you I we kettle train later ok so café really tomorrow garden yes what 😀 привет"


def _whatsapp(sender: str, text: str, sent: datetime) -> str:
    return f"{sent:%d/%m/%Y, %H:%M} - {sender}: {text}\n"


def _telegram(sender: str, text: str, sent: datetime) -> str:
    record = {
        "id": 1,
        "type": "message",
        "date": f"{sent:%Y-%m-%dT%H:%M:%S}",
        "date_unixtime": f"{sent.timestamp():.0f}",
        "from": sender,
        "from_id": "user1",
        "text": text,
        "text_entities": [{"type": "plain", "text": text}],
    }
    return json.dumps(record, ensure_ascii=False) + ",\n"


def _telegram_html(sender: str, text: str, sent: datetime) -> str:
    return (
        '<div class="message default clearfix" id="message1">\n<div class="body">\n'
        f'<div class="pull_right date details" title="{sent:%d.%m.%Y %H:%M:%S} UTC+01:00">'
        f'</div>\n<div class="from_name">\n{sender}\n</div>\n'
        f'<div class="text">\n{text}\n</div></div></div>\n'
    )


def _messenger(sender: str, text: str, sent: datetime) -> str:
    content = text.encode().decode("latin-1")
    record = {
        "sender_name": sender,
        "timestamp_ms": int(sent.timestamp() * 1000),
        "content": content,
    }
    return json.dumps(record) + ",\n"


def _sms(sender: str, text: str, sent: datetime) -> str:
    return (
        f'<sms protocol="0" address="+12025550111" date="{sent.timestamp():.0f}000" '
        f'type="{1 + (sender == "Ada")}" subject="null" body="{text}" toa="null" sc_toa="null" '
        'service_center="null" read="1" status="-1" locked="0" contact_name="Bo" />\n'
    )


def _table(sender: str, text: str, sent: datetime) -> str:
    return f"{sent:%d/%m/%Y %H:%M},{sender},{text}\n"


_FORMATS: dict[str, tuple[str, Callable[[str, str, datetime], str], str]] = {
    "whatsapp": ("", _whatsapp, ""),
    "telegram": ('{"name": "Bo", "messages": [\n', _telegram, '{"type": "unsupported"}]}'),
    "telegram-html": ("<html><body>\n", _telegram_html, "</body></html>"),
    "messenger": ('{"title": "Bo", "messages": [\n', _messenger, '{"is_unsent": true}]}'),
    "sms": ("<smses>\n", _sms, "</smses>"),
    "table": ("time,sender,text\n", _table, ""),
}


def _chat(count: int) -> Iterator[Said]:
    rng = random.Random(0)
    words = _WORDS.split()
    sent = datetime(2015, 1, 13, tzinfo=UTC)
    for _ in range(count):
        sent += timedelta(seconds=rng.randrange(500))
        yield rng.choice(("Ada", "Bo")), " ".join(rng.choices(words, k=rng.randint(1, 16))), sent


def _read(path: Path) -> dict[str, float]:
    started, cpu_started = time.perf_counter(), time.process_time()
    messages = len(read_exports([path]).messages)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "messages": messages,
        "seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(time.process_time() - cpu_started, 1),
        "peak_mb": peak // (2**20 if sys.platform == "darwin" else 2**10),
    }


def measure(name: str, count: int) -> dict[str, float]:
    opening, record, closing = _FORMATS[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export")
        with path.open("w", encoding="utf-8") as export:
            export.write(opening)
            export.writelines(record(*said) for said in _chat(count))
            export.write(closing)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            result = process.submit(_read, path).result()
        return result | {"file_mb": path.stat().st_size // 2**20}


@click.command()
@click.argument("formats", nargs=-1, type=click.Choice(list(_FORMATS)))
@click.option("--messages", default=1_000_000, show_default=True)
@json_option
def main(formats: tuple[str, ...], messages: int, as_json: bool) -> None:
    """Time the reading of FORMATS; by default WhatsApp's and Telegram's."""
    for name in formats or ("whatsapp", "telegram"):
        result = measure(name, messages)
        emit(
            as_json,
            {"format": name, **result},
            f"{name}: {result['messages']:,} messages ({result['file_mb']} MB) in "
            f"{result['seconds']} s ({result['cpu_seconds']} s of CPU), "
            f"{result['peak_mb']} MB at most",
        )


if __name__ == "__main__":
    main()
