"""What an export holds, for choosing whom to learn. Nothing is stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from desktop_chat.chat.personas import advice_on_size
from desktop_chat.core.private_details import mask
from desktop_chat.core.records import Message
from desktop_chat.importers.exports import DateOrder, read_exports

SAMPLES = 5


@dataclass(frozen=True, slots=True)
class Speaker:
    name: str
    count: int
    first: datetime | None
    last: datetime | None
    samples: tuple[str, ...]
    advice: str
    """Says so if there are too few messages."""


@dataclass(frozen=True, slots=True)
class Chat:
    name: str
    count: int
    speakers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Survey:
    speakers: tuple[Speaker, ...]
    """Those who wrote most come first."""
    chats: tuple[Chat, ...]
    messages: int
    first: datetime | None
    last: datetime | None
    skipped: Mapping[str, int]
    formats: tuple[str, ...]
    notes: tuple[str, ...] = ()


def survey(files: Sequence[Path], *, date_order: DateOrder | None = None) -> Survey:
    export = read_exports(list(files), date_order=date_order)
    by_sender, by_chat = defaultdict(list), defaultdict(list)
    for message in export.messages:
        by_sender[message.sender].append(message)
        by_chat[message.conversation].append(message.sender)
    speakers = (_speaker(name, messages) for name, messages in by_sender.items())
    chats = (Chat(name, len(by), tuple(dict.fromkeys(by))) for name, by in by_chat.items())
    return Survey(
        tuple(sorted(speakers, key=lambda speaker: -speaker.count)),
        tuple(sorted(chats, key=lambda chat: -chat.count)),
        len(export.messages),
        *_span(export.messages),
        dict(export.skipped),
        export.formats,
        export.notes,
    )


def _speaker(name: str, messages: list[Message]) -> Speaker:
    texts = [message.text for message in messages]
    texts = [text for text in texts if 15 <= len(text) <= 160] or texts
    spread = texts[:: max(1, len(texts) // SAMPLES)][:SAMPLES]
    samples = tuple(mask(text)[:160] for text in spread)
    count = len(messages)
    return Speaker(name, count, *_span(messages), samples, advice_on_size(name, count))


def _span(messages: Sequence[Message]) -> tuple[datetime | None, datetime | None]:
    times = [message.time for message in messages if message.time]
    return min(times, default=None), max(times, default=None)
