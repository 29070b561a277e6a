"""What a reader gathers, and what it says when it cannot."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from typing import Literal

from desktop_chat.importers.reading import limits

DateOrder = Literal["dmy", "mdy", "ymd"]
Row = tuple[str, str, datetime | None]
"""Sender, text and time."""
OWNER = "Me"
"""The sender, where an export does not name its owner."""


class UnreadableError(Exception):
    """Why a file cannot be used, worded to follow the file's name."""


class UnknownFormatError(UnreadableError):
    """The file is no chat export."""


class NearMissError(UnknownFormatError):
    """The file may hold chats, in a form that needs changing first."""


class Skip(StrEnum):
    """Why a record is left out, worded to follow a count."""

    NOTICE = "notices and calls"
    MEDIA = "media or empty"
    DELETED = "deleted"
    FORWARDED = "forwarded"
    BOT = "from bots or tools"
    REACTION = "reactions"
    UNSENT = "not sent"
    REPEATED = "already in another file"
    DAMAGED = "damaged"
    OTHER_FILE = "other files"


_SINGULAR: dict[str, str] = {
    Skip.NOTICE: "notice or call",
    Skip.BOT: "from a bot or tool",
    Skip.REACTION: "reaction",
    Skip.OTHER_FILE: "other file",
}
_FEW_NOTICES = 4
"""Any chat may open with this many, however short it is."""


def describe_skipped(counts: Mapping[str, int]) -> str:
    """The counts by reason as a list in words: "3 deleted, 1 notice or call"."""
    return ", ".join(
        f"{count:,} {_SINGULAR.get(reason, reason) if count == 1 else reason}"
        for reason, count in counts.items()
        if count
    )


@dataclass
class Chat:
    """One conversation, or the part of it that one file holds."""

    app: str
    name: str = ""
    identity: str = ""
    """The app's own id for the chat, which tells two of one name apart."""
    rows: list[Row] = field(default_factory=list)
    in_order: bool = False
    """The rows' order is surer than their times."""
    page: int = 0
    """Its number, where a chat's files run from the newest to the oldest."""
    is_spare: bool = False
    """The poorer of two forms in which an export holds each chat."""


@dataclass
class Reading:
    """The outcome of reading one file."""

    date_order: DateOrder | None = None
    chats: list[Chat] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    attachments: set[str] = field(default_factory=set)
    """Names of the files beside this one that were sent in the chat."""
    only_if_chosen: bool = False
    """An app's other files look like this too, so it is no chat when found in a zip or folder."""
    count: int = 0
    _guessed_notices: int = 0
    _senders: dict[str, str] = field(default_factory=dict)

    def start(self, app: str, name: str = "", identity: str = "") -> Chat:
        self.chats.append(Chat(app, name, identity))
        return self.chats[-1]

    def skip(self, reason: Skip, count: int = 1) -> None:
        self.skipped[reason.value] += count

    def skip_senderless(self, *, is_known_notice: bool) -> None:
        """A dated line with no sender is a notice, or else a sign of another format."""
        self.skip(Skip.NOTICE)
        self._guessed_notices += not is_known_notice

    def skip_stray(self, lines: Iterable[str]) -> None:
        """Lines that continue no message."""
        if count := sum(bool(line.strip()) for line in lines):
            self.skip(Skip.DAMAGED, count)

    def not_understood(self) -> int:
        """How many of the skipped records may be messages that the reader failed to read."""
        guessed = self._guessed_notices if self._guessed_notices > _FEW_NOTICES else 0
        return self.skipped[Skip.DAMAGED.value] + guessed

    def add(self, chat: Chat, sender: str, text: str, time: datetime | None) -> None:
        """Keep a message, unless it has no words or no sender."""
        text, sender = tidy(text).strip(), sender.strip()
        if not text or not sender:
            self.skip(Skip.DAMAGED if text else Skip.MEDIA)
            return
        self.count += 1
        check_count(self.count)
        # One string per sender, not one per message.
        if sender not in self._senders:
            self._senders[sender] = composed(sender)
        chat.rows.append((self._senders[sender], text, time))


def check_count(messages: int) -> None:
    if messages > limits.MAX_MESSAGES:
        raise UnreadableError(
            f"it passes the limit of {limits.MAX_MESSAGES:,} messages. Export a shorter period."
        )


def tidy(text: str) -> str:
    """Plain line ends, no NUL, and no half of a surrogate pair, which UTF-8 cannot hold."""
    text = text.replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        text.encode()
    except UnicodeEncodeError:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def composed(text: str) -> str:
    """One spelling of a name or a prompt, however its accents were stored."""
    return unicodedata.normalize("NFC", tidy(text))


def name_by_speakers(chat: Chat) -> str:
    """Name a chat after its first speakers, who stay the same as it grows."""
    speakers = list(dict.fromkeys(sender for sender, _, _ in chat.rows))
    if len(speakers) <= 2:
        return " & ".join(sorted(speakers))
    return ", ".join(sorted(speakers[:3])) + "…"


def name_by_opening(chat: Chat) -> None:
    """Name an untitled dialogue by a digest: its words would outlive masking and erasing."""
    opening = "\n".join(text for _, text, _ in chat.rows[:2])
    chat.name = f"Dialogue {sha256(opening.encode()).hexdigest()[:6]}"
    # Each is whole in one file, so two that open alike are still two.
    chat.identity = str(id(chat))
