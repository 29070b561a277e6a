"""Telling what a person typed in WhatsApp from what the app wrote in its place."""

import re

from desktop_chat.importers.reading import MARKS, Skip, file_types, phrases, plain

LRM = "\u200e"
BOT = "Meta AI"

_BRACKETED = re.compile(r"<[^\W\d_][^<>\n]{1,60}>")
_SUFFIX = re.compile(rf"<(?P<words>[^<>\n]{{2,300}})>[{MARKS}]*$")
_ATTACHED = re.compile(r"\s*[^:：]{1,30}[:：]\s*(?P<file>.+\.\w{1,8})\s*")
_ANDROID_FILE = re.compile(
    r"(?P<file>.{1,255}\.(?P<type>\w{1,8})) [(<](?P<words>[^()<>]{2,40})[)>]"
)
_APP_FILE = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\.")
_DOCUMENT = re.compile(r".{1,255}?\.(?P<type>\w{1,8})(?P<pages> • .{1,30})?")
_LOCATION = re.compile(
    r"(?P<label>[^:：\n]{1,24})[:：]\s?https?://(?:maps\.google\.com/\?q=[-\d.,]+|foursquare\.com/v/\w+)"
)
_POLL = re.compile(r"[^\n:：]{1,20}[:：] ?\n.+\n(?:\n?[^\n:：]{1,20}[:：].*\(\D*\d+\D*\)\n?){2,}")


class Bodies:
    """Reads the bodies of one log, and notes which files were sent in it."""

    def __init__(self, ios: bool, *, trust_marks: bool) -> None:
        self.attachments: set[str] = set()
        self._attached_words: set[str] = set()
        self._ios = ios
        self._trust_marks = trust_marks
        self._placeholders = phrases("whatsapp", "deleted", "notices", "omitted")

    def words(self, sender: str, body: str, marked: bool) -> str | Skip:
        """The typed text of a body, or why it has none. `marked`: a mark opened the header."""
        if sender == BOT:
            return Skip.BOT
        body = body.strip()
        if ">" in body[-4:]:
            body = self._without_suffixes(body)
        if self._trust_marks and body.startswith(LRM):
            return placeholder(body) or (Skip.MEDIA if marked else Skip.NOTICE)
        if self._ios and LRM in body:
            caption, _, last = body.rpartition(LRM)
            if (marked and self._trust_marks) or last in phrases("whatsapp", "omitted"):
                body = _caption(caption)
        body = body.lstrip(LRM)
        if body in self._placeholders:
            return placeholder(body) or Skip.NOTICE
        if self._ios and not self._trust_marks and _is_group_notice(sender, body):
            return Skip.NOTICE
        if "<" in body or "(" in body or ":" in body or "•" in body:
            return self._without_media(plain(body.partition("\n")[0]), body)
        return body

    def _without_suffixes(self, body: str) -> str:
        """Without the mark of an edit, and without iOS's `<attached: …>`."""
        for _ in range(2):
            if not (suffix := _SUFFIX.search(body, max(0, len(body) - 320))):
                break
            before, words = body[: suffix.start()], plain(suffix["words"])
            if self._ios and (attached := _ATTACHED.fullmatch(words)):
                self.attachments.add(attached["file"])
                body = _caption(before)
            elif words in phrases("whatsapp", "edited") or (self._ios and before.endswith(LRM)):
                body = before.rstrip(f" {MARKS}")
        return body

    def _without_media(self, first_line: str, body: str) -> str | Skip:
        """Android's placeholders fill the first line, and any caption follows."""
        caption = body.partition("\n")[2]
        if _BRACKETED.fullmatch(first_line) and not self._trust_marks:
            return caption
        if (file := _ANDROID_FILE.fullmatch(first_line)) and self._is_attachment(file, caption):
            self.attachments.add(file["file"])
            repeated, _, rest = caption.partition("\n")
            names = (file["file"], file["file"].rpartition(".")[0])
            return rest if plain(repeated) in names else caption
        if len(body) < 5000:
            whole = plain(body)
            location = _LOCATION.fullmatch(whole.rpartition("\n")[2])
            if location and _is_location(location["label"]):
                return Skip.MEDIA
            if _POLL.fullmatch(whole) or (caption and first_line in phrases("whatsapp", "poll")):
                return Skip.MEDIA
            if " • " in whole and whole in phrases("whatsapp", "document"):
                return Skip.MEDIA
        return body

    def _is_attachment(self, file: re.Match[str], caption: str) -> bool:
        """People type "notes.txt (the new one)" too, so the words must be known as the app's."""
        if _APP_FILE.match(file["file"]) or plain(caption) == file["file"]:
            self._attached_words.add(file["words"])
        return file["words"] in self._attached_words or file["words"] in phrases(
            "whatsapp", "attached"
        )


def placeholder(body: str) -> Skip | None:
    if body in phrases("whatsapp", "deleted"):
        return Skip.DELETED
    return Skip.MEDIA if body in phrases("whatsapp", "omitted") else None


def is_notice(line: str) -> bool:
    """Whether a line that has no sender is worded as one of the app's notices."""
    return LRM in line or line in phrases("whatsapp", "notices", "group", "members")


def _is_group_notice(sender: str, body: str) -> bool:
    """Without its mark, an iOS notice shows only by its wording."""
    if body.startswith(f"{sender} ") and body[len(sender) + 1 :] in phrases("whatsapp", "deeds"):
        return True
    return not body.startswith(("I ", "i ")) and body in phrases("whatsapp", "group")


def _is_location(label: str) -> bool:
    return " " not in label.strip() or label in phrases("whatsapp", "location")


def _caption(text: str) -> str:
    """What stands before an iOS attachment, unless that is only a document's name."""
    text = text.rstrip(f" {MARKS}")
    document = _DOCUMENT.fullmatch(plain(text))
    known = file_types("media") | file_types("documents")
    return "" if document and (document["pages"] or document["type"].lower() in known) else text
