"""From an export's messages to those that should join a persona's history."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from desktop_chat.chat.discretion import as_seen
from desktop_chat.chat.voices.records import VoiceRequest
from desktop_chat.core.errors import UserError
from desktop_chat.core.private_details import MASK, mask_chat
from desktop_chat.core.records import Message, Role, SavedMessage
from desktop_chat.store.messages import UNSPACED

_NAMES_SHOWN = 12

_Key = tuple[object, str]


def cast_roles(
    request: VoiceRequest, senders: Counter[str], known: dict[str, Role]
) -> dict[str, Role]:
    """Who is the persona and who the user, among the export's and earlier imports' senders."""
    names = [*(name for name, _ in senders.most_common()), *known]
    where = ", ".join(file.name for file in request.files) or f"the history of {request.name}"
    persona = {name for wanted in request.speakers for name in _matches(wanted, names, where)}
    user = {name for wanted in request.me for name in _matches(wanted, names, where)}
    roles: dict[str, Role] = {name: role for name, role in known.items() if role != "other"}
    if speaker_is_user(
        request
    ):  # Whoever an earlier import took for the user is someone else after all.
        roles.update({name: "other" for name, role in known.items() if role == "user"})
    roles.update(dict.fromkeys(user, "user"))
    roles.update(dict.fromkeys(persona, "persona"))
    return roles


def speaker_is_user(request: VoiceRequest) -> bool:
    return not set(map(_plain, request.speakers)).isdisjoint(map(_plain, request.me))


def _matches(wanted: str, names: Sequence[str], where: str) -> list[str]:
    if found := [name for name in names if name == wanted] or [
        name for name in names if _plain(name) == _plain(wanted)
    ]:
        return found
    choices = ", ".join(f'"{name}"' for name in list(dict.fromkeys(names))[:_NAMES_SHOWN])
    raise UserError(f'Nobody called "{wanted}" wrote in {where}. Its speakers include {choices}.')


def _plain(name: str) -> str:
    """A name as someone would type it: no case, invisible marks or special spaces."""
    seen = "".join(each for each in name if unicodedata.category(each) not in ("Cf", "Cc"))
    return " ".join(unicodedata.normalize("NFKC", seen).casefold().split())


def without_left_out(messages: Iterable[Message], request: VoiceRequest) -> list[Message]:
    chats = set(request.left_out_chats)
    phrases = [_phrase_pattern(phrase) for phrase in request.left_out_words if phrase.strip()]
    words = re.compile("|".join(phrases), re.IGNORECASE) if phrases else None

    def is_kept(message: Message) -> bool:
        if message.conversation in chats:
            return False
        if words and words.search(unicodedata.normalize("NFC", message.text)):
            return False
        if message.time is None:
            return True
        day = message.time.date()
        return (request.since or day) <= day <= (request.until or day) and not any(
            first <= day <= last for first, last in request.left_out_dates
        )

    return list(filter(is_kept, messages))


def _phrase_pattern(phrase: str) -> str:
    words = unicodedata.normalize("NFC", phrase).split()
    pattern = re.sub("['’]", "['’]", r"\s+".join(map(re.escape, words)))
    return pattern if UNSPACED.search(phrase) else rf"(?<!\w){pattern}(?!\w)"


def only_new(
    messages: Sequence[Message],
    stored: Sequence[SavedMessage],
    is_erased: Callable[[str], bool],
    *,
    masked: bool,
) -> list[Message]:
    """The messages to add, as they are to be stored.

    Chats and contacts get renamed between exports and some apps drop the seconds, so a message is
    known by its minute and its text, each as many times as it was sent.
    """
    messages = [
        message if (text := as_seen(message.text)) == message.text else replace(message, text=text)
        for message in messages
    ]
    left = Counter(map(_key, stored))
    unknown = []
    for message, text in zip(messages, masked_texts(messages), strict=True):
        hidden = message if text == message.text else replace(message, text=text)
        if not (stored and _take(left, [_key(hidden), _key(message)])):
            unknown.append((message, hidden))
    # An earlier release, or an export that began elsewhere, may have masked a message otherwise.
    otherwise = defaultdict(list)
    for when, text in +left:
        if MASK in text:
            otherwise[when].append(text)
    fresh = []
    for message, hidden in unknown:
        when = _key(message)[0] if otherwise else None
        alike = (
            (when, text)
            for text in otherwise.get(when, ())
            if (message.time or hidden is not message) and _is_masked_form(text, message.text)
        )
        if not _take(left, alike) and not is_erased(message.text):
            fresh.append(hidden if masked else message)
    return fresh


def masked_texts(messages: Sequence[Message]) -> list[str]:
    """Each message's text, masked in the light of its own chat."""
    chats = defaultdict(list)
    for message in messages:
        chats[message.conversation].append(message.text)
    masked = {chat: iter(mask_chat(texts)) for chat, texts in chats.items()}
    return [next(masked[message.conversation]) for message in messages]


def _take(left: Counter[_Key], keys: Iterable[_Key]) -> bool:
    """Count off the first of the keys that has a stored message left."""
    for key in keys:
        if left[key]:
            left[key] -= 1
            return True
    return False


def _is_masked_form(stored: str, text: str) -> bool:
    first, *middle, last = stored.split(MASK)
    return text.startswith(first) and text.endswith(last) and all(part in text for part in middle)


def _key(message: Message | SavedMessage) -> _Key:
    time, text = message.time, as_seen(message.text)  # Earlier releases stored emoji as codes.
    return (time.replace(second=0, microsecond=0) if time else message.sender), text
