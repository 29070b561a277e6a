"""Plain `Name: text` transcripts, which have no standard and are tried last."""

import re
from collections import Counter
from collections.abc import Iterable

from desktop_chat.importers.reading import Reading, Skip, Source, plain

APP = "Transcript"

_TURN = re.compile(r"\s*+(?P<name>[^:：\n]{1,40})(?::(?:\s|$)|：)")
_NOT_A_NAME = re.compile(r"[<>{}=,;!?/|\"\t]|^[-*#•]|^\d+\W|^\d+$")
_MOST_WORDS = 4


def recognises(head: str) -> bool:
    """A dialogue opens with a turn, or nearly, and turns make up a good part of it."""
    lines = [line for line in head.split("\n") if line.strip()]
    speakers = _speakers(lines)
    turns = [number for number, line in enumerate(lines) if _name(line) in speakers]
    return len(turns) >= 2 and turns[0] < 10 and len(turns) * 8 >= len(lines)


def read(source: Source, reading: Reading) -> None:
    speakers = _speakers(source.lines())
    chat = reading.start(APP)
    sender, lines = "", list[str]()

    def finish_turn() -> None:
        if sender:
            reading.add(chat, sender, "\n".join(lines), None)
        elif "".join(lines).strip():
            reading.skip(Skip.NOTICE)

    for line in source.lines():
        if (name := _name(line)) in speakers:
            finish_turn()
            sender, lines = name, [_TURN.sub("", line, count=1)]
        else:
            lines.append(line)
    finish_turn()


def _name(line: str) -> str:
    turn = _TURN.match(line)
    name = plain(turn["name"]) if turn else ""
    return "" if len(name.split()) > _MOST_WORDS or _NOT_A_NAME.search(name) else name


def _speakers(lines: Iterable[str]) -> set[str]:
    """The prefixes that recur. "Note: bring cash" inside a message does not."""
    counts = Counter(filter(None, map(_name, lines)))
    speakers = {name for name, count in counts.items() if count > 1}
    if len(speakers) == 1 or len(counts) == 2:
        # It takes two to talk, even if one of them speaks only once.
        speakers.update(name for name, _ in counts.most_common(2))
    return speakers
