"""Reading chat exports of any kind: files, zips and folders in, messages out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from desktop_chat.core.records import Message
from desktop_chat.importers.cards import is_card
from desktop_chat.importers.detect import is_loose, read_file
from desktop_chat.importers.merging import merge_chats
from desktop_chat.importers.reading import (
    AmbiguousDatesError,
    DateOrder,
    NearMissError,
    Reading,
    Skip,
    Source,
    UnknownFormatError,
    UnreadableError,
    UnusableFileError,
    check_count,
    check_size,
    describe_skipped,
    file_types,
    files_in,
    is_zip,
    members_of,
    naming,
)

__all__ = ["AmbiguousDatesError", "DateOrder", "Export", "read_exports"]


@dataclass(frozen=True)
class Export:
    messages: list[Message]
    """Conversation by conversation, each oldest first."""
    skipped: dict[str, int]
    """How many records were left out, by reason."""
    formats: tuple[str, ...]
    notes: tuple[str, ...]
    """What the user should be told, such as a damaged file in an otherwise sound zip."""


def read_exports(paths: Iterable[Path | str], *, date_order: DateOrder | None = None) -> Export:
    """Read every path, or raise a UserError that names the one at fault and the cause.

    `date_order` answers an `AmbiguousDatesError`.
    """
    readings: list[Reading] = []
    notes: list[str] = []
    without_messages: list[UnusableFileError] = []
    for path in dict.fromkeys(map(Path, paths)):
        if path.name.endswith((".db-wal", ".db-shm")):
            continue  # Read with their database.
        with naming(str(path)):
            found = _read_path(path, date_order)
            readings += found
            check_count(sum(reading.count for reading in readings))
        if not any(reading.count for reading in found):
            # One of a download's several zips may hold nothing but photos.
            without_messages.append(_nothing_in(path, found))
            notes.append(str(without_messages[-1]))
    if not any(reading.count for reading in readings):
        raise next(iter(without_messages), UnusableFileError("Choose a chat export to read."))

    chats = [chat for reading in readings for chat in reading.chats if chat.rows]
    skipped: Counter[str] = Counter()
    for reading in readings:
        skipped.update(reading.skipped)
        notes += reading.notes
    formats = tuple(dict.fromkeys(chat.app for chat in chats))
    messages = merge_chats(chats, skipped)
    return Export(messages, dict(skipped.most_common()), formats, tuple(notes))


def _read_path(path: Path, date_order: DateOrder | None) -> list[Reading]:
    if path.is_dir():
        return _read_together(files_in(path), date_order, depth=0)
    if path.exists() and not path.is_file():
        raise UnreadableError("it is a pipe or a device. Save the export to a file first.")
    source = Source(path.absolute(), str(path))
    if not is_zip(source):
        check_size(path.stat().st_size)
    try:
        return _read_source(source, date_order, depth=0)
    except UnknownFormatError as error:
        if is_card(path):
            raise UnreadableError(
                "it is a character card, not a chat. Import it as a persona (`persona import`)."
            ) from error
        raise


def _read_source(source: Source, date_order: DateOrder | None, depth: int) -> list[Reading]:
    if is_zip(source):
        with members_of(source, depth + 1) as members:
            return _read_together(members, date_order, depth + 1)
    reading = Reading(date_order)
    read_file(source, reading)
    return [reading]


def _read_together(
    sources: list[Source], date_order: DateOrder | None, depth: int
) -> list[Reading]:
    """Read the files of one zip or folder, leaving out those that were only sent in a chat."""
    results: dict[str, list[Reading] | UnusableFileError | AmbiguousDatesError | None] = {}
    count = 0
    logs: list[tuple[Source, Reading]] = []
    log_folders: set[str] = set()
    # A log is read before the folders beside it, so that what was sent in it is never opened.
    for source in sorted(sources, key=lambda source: source.folder.count("/")):
        if _is_in_media_folder(source, log_folders):
            results[source.label] = None
            continue
        try:
            with naming(source.label):
                found = _read_source(source, date_order, depth)
        except (UnusableFileError, AmbiguousDatesError) as error:
            results[source.label] = error
            continue
        if any(reading.only_if_chosen for reading in found):
            results[source.label] = None
            continue
        results[source.label] = found
        check_count(count := count + sum(reading.count for reading in found))
        if strict := [reading for reading in found if not is_loose(reading)]:
            logs += ((source, reading) for reading in strict)
            log_folders.add(source.folder)

    sent = {(log.folder, name) for log, reading in logs for name in reading.attachments}
    attachment_folders = {folder for folder, _ in sent}

    kept, others, failures = [], Reading(), []
    for source in sources:
        result = results[source.label]
        is_attachment = (source.folder, source.name) in sent
        has_clutter = (logs and depth) or source.folder in attachment_folders
        if result is None or is_attachment or _is_unknown(result, strict=bool(logs)):
            others.skip(Skip.OTHER_FILE)
        elif isinstance(result, AmbiguousDatesError):
            raise result
        elif isinstance(result, UnusableFileError):
            failures.append(result)
        elif has_clutter and all(map(is_loose, result)):
            others.skip(Skip.OTHER_FILE)  # An app's export has notes and lists that are no chats.
        else:
            kept += result
    if failures and not any(reading.count for reading in kept):
        raise failures[0]
    others.notes += (f"{failure} It was left out." for failure in failures)
    return [*kept, others]


def _is_unknown(result: object, *, strict: bool) -> bool:
    """A file that is no chat. Alone in a zip, a near miss still deserves its explanation."""
    cause = result.__cause__ if isinstance(result, Exception) else None
    return isinstance(cause, UnknownFormatError) and (
        strict or not isinstance(cause, NearMissError)
    )


def _is_in_media_folder(source: Source, log_folders: set[str]) -> bool:
    folder = source.folder
    while "/" in folder:
        folder, _, name = folder.rpartition("/")
        if name.lower() in file_types("folders") and folder in log_folders:
            return True
    return False


def _nothing_in(path: Path, readings: list[Reading]) -> UnusableFileError:
    skipped = sum((reading.skipped for reading in readings), Counter[str]())
    if any(reading.chats for reading in readings):
        counts = describe_skipped(dict(skipped.most_common()))
        cause = f"it holds no written messages{f' (left out: {counts})' if counts else ''}."
    else:
        cause = "it holds no chat export that Desktop Chat knows."
    return UnusableFileError(f"Cannot read {path}: {cause}")
