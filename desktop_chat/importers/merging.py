"""From the chats of many files to one list of messages."""

from collections import Counter
from datetime import datetime

from desktop_chat.core.records import Message
from desktop_chat.importers.reading import Chat, Row, Skip, composed, name_by_speakers


def merge_chats(parts: list[Chat], skipped: Counter[str]) -> list[Message]:
    """Join each chat's parts, sort them, and name each chat differently. Empties the parts."""
    for part in parts:
        part.name = " ".join(composed(part.name).split()) or name_by_speakers(part)
    _trim_spares(parts, skipped)
    groups: dict[tuple[str, str], dict[str, list[Chat]]] = {}
    for part in sorted(parts, key=lambda part: -part.page):
        namesakes = groups.setdefault((part.app, part.name), {})
        # A part without an id, as in Messenger's encrypted download, joins its namesake.
        if part.identity and "" in namesakes:
            namesakes[part.identity] = namesakes.pop("")
        namesakes.setdefault(part.identity or next(iter(namesakes), ""), []).append(part)
    joined = {
        id(same[0]): _join(same, skipped) for group in groups.values() for same in group.values()
    }
    chats = sorted((joined[id(part)] for part in parts if id(part) in joined), key=_first_time)

    messages: list[Message] = []
    taken: Counter[str] = Counter()
    for chat in chats:
        name = f"{chat.name} ({chat.app})"
        taken[name] += 1
        if taken[name] > 1:  # The oldest keeps the plain name, so later exports change none.
            name = f"{chat.name} ({chat.app}, {taken[name]})"
        chat.rows.reverse()
        while chat.rows:
            sender, text, time = chat.rows.pop()
            if time and time.microsecond:
                time = time.replace(microsecond=0)
            messages.append(Message(sender, text, time, name))
    return messages


def _trim_spares(parts: list[Chat], skipped: Counter[str]) -> None:
    """A spare joins the chat that has most of its messages, less the period that both cover."""
    spares = [part for part in parts if part.is_spare]
    wanted = {_outline(row) for spare in spares for row in spare.rows}
    holders = {
        outline: number
        for number, part in enumerate(parts if spares else ())
        if not part.is_spare
        for row in part.rows
        if (outline := _outline(row)) in wanted
    }
    for spare in spares:
        votes = Counter(holders[key] for key in map(_outline, spare.rows) if key in holders)
        for number, shared in votes.most_common(1):
            chat = parts[number]
            minutes = [_minute(row) for row in chat.rows if row[2]]
            first, last = min(minutes, default=datetime.min), max(minutes, default=datetime.min)
            outside = [row for row in spare.rows if not first <= _minute(row) <= last]
            repeated = len(spare.rows) - len(outside)
            if 2 * shared > repeated and 2 * shared > min(len(spare.rows), len(chat.rows)):
                skipped[Skip.REPEATED.value] += repeated
                spare.app, spare.name, spare.identity = chat.app, chat.name, chat.identity
                spare.rows = outside


def _minute(row: Row) -> datetime:
    return row[2].replace(second=0, microsecond=0) if row[2] else datetime.min


def _outline(row: Row) -> tuple[str, datetime, str]:
    """What two forms of one message share: they differ in seconds and in markup."""
    return row[0], _minute(row), "".join(filter(str.isalnum, row[1][:80]))[:20]


def _join(parts: list[Chat], skipped: Counter[str]) -> Chat:
    """Two files may overlap. A message is kept as often as any one file repeats it."""
    chat = parts[0]
    seen = Counter(chat.rows) if len(parts) > 1 else Counter()
    for part in parts[1:]:
        here: Counter[Row] = Counter()
        for row in part.rows:
            here[row] += 1
            if row[2] and here[row] <= seen[row]:
                skipped[Skip.REPEATED.value] += 1
            else:
                chat.rows.append(row)
        for row, count in here.items():
            seen[row] = max(count, seen[row])
        part.rows = []
    if not chat.in_order:
        _sort(chat.rows)
    return chat


def _sort(rows: list[Row]) -> None:
    """Oldest first, stably. A message with no time stays after the one before it."""
    latest = datetime.min

    def key(row: Row) -> datetime:
        nonlocal latest
        latest = row[2] or latest
        return latest

    rows.sort(key=key)


def _first_time(chat: Chat) -> datetime:
    return next((time for _, _, time in chat.rows if time), datetime.max)
