"""Answers that quote the imported history: "remember when we…?" and "what do you call me?"."""

import re
from collections import Counter

from sqlite_utils import Database

from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.imitation.manner import in_manner
from desktop_chat.core.private_details import has_private_details
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.knowledge.recall.index import message_index
from desktop_chat.knowledge.recall.question import common_words, content_words, stems
from desktop_chat.knowledge.recall.search import Recall
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.store.search import get_messages

MAX_QUOTE_CHARACTERS = 280
MIN_FIT = 0.9
"""Of a message's likeness in meaning to the event, plus the share of the event's words it has."""

_CONSIDERED = 8
_NAME_MESSAGES = 5000
_MIN_NAME_USES = 3


def reminisce(db: Database, persona: Persona, message: SavedMessage) -> Proposal | None:
    wording = _Wording(persona, message)
    if imitation.find("what_you_call_me", message.text):
        name, uses = _name_for_user(db, persona)
        return wording.say("called", uses[-3:], name=name) if name else None
    sure = imitation.find("remember_event", message.text)
    cue = sure or imitation.find("remember_anything", message.text)
    event = message.text[cue.end() :].strip(" ,?!.") if cue else ""
    if not cue or not content_words(event) or not _asks(message.text, cue):
        return None
    if found := _find_event(db, persona, event):
        best = found[0]
        when = wording.pick("dated" if best.time else "undated").format(time=best.time)
        who = best.sender if best.role == "other" else wording.pick(best.role)
        return wording.say("found", found, when=when, who=who, text=_quote(best.text, event))
    return wording.say("not_found", []) if sure else None


def dated(message: SavedMessage) -> str:
    day = f", {message.time.day} {message.time:%B %Y}" if message.time else ""
    return f"{message.sender}{day}: {message.text[:MAX_QUOTE_CHARACTERS]}"


def _asks(text: str, cue: re.Match[str]) -> bool:
    """False for "I remember when…" and "I can't recall the time…"."""
    return not re.search(r"\bi\b(?!.*\b(you|u)\b)[^.?!,]*$", text[: cue.start()], re.IGNORECASE)


def _find_event(db: Database, persona: Persona, event: str) -> list[SavedMessage]:
    found = Recall(db).search(persona.id, event, _CONSIDERED, imported_only=True)
    found = [each for each in found if not has_private_details(each.text)]
    vectors = shared_encoder().encode([event, *(each.text for each in found)])
    wanted = stems(event)
    fits = {}
    for message, likeness in zip(found, vectors[1:] @ vectors[0], strict=True):
        held = content_words(message.text)
        share = sum(any(word.startswith(stem) for word in held) for stem in wanted) / len(wanted)
        # The encoder finds any two texts alike in a script that it does not know.
        fits[message] = share + (likeness * 1.25 if "".join(wanted).isascii() else 0.4)
    return sorted((each for each in found if fits[each] >= MIN_FIT), key=lambda m: -fits[m])[:3]


def _quote(text: str, event: str) -> str:
    """The message on one line; of a long one, the part from the sentence that matches best."""
    text = " ".join(text.split())
    if len(text) <= MAX_QUOTE_CHARACTERS:
        return text
    words = set(content_words(event))
    best = max(re.split(r"(?<=[.!?]) ", text), key=lambda s: len(words & set(content_words(s))))
    start = text.index(best)
    end = start + MAX_QUOTE_CHARACTERS
    part = text[start:] if end >= len(text) else text[start:end].rsplit(" ", 1)[0] + "…"
    return "…" * (start > 0) + part


def _name_for_user(db: Database, persona: Persona) -> tuple[str, list[SavedMessage]]:
    """The word that the person most often addresses the user by, and the messages that do.

    Failing that, the user's first name in the export. It is worked out when asked and never saved,
    so erasing those messages erases it too.
    """
    index = message_index(db, persona.id)
    messages = get_messages(db, index.ids[index.imported][-_NAME_MESSAGES:])
    has_user = any(each.role == "user" for each in messages)
    addressing = re.compile(
        rf"(?:{imitation.pattern('address').pattern},? |, )(?:my )?(?P<name>[^\W\d_]{{2,}})"
        r"(?= ?(?:[^\w\s'’]|x*$))",
        re.IGNORECASE | re.MULTILINE,
    )
    uses: dict[str, list[SavedMessage]] = {}
    spellings: Counter[str] = Counter()
    to_user = False
    for message in messages:
        if message.role != "persona":
            to_user = message.role == "user" or not has_user
        elif to_user and not has_private_details(message.text):
            for name in {found["name"] for found in addressing.finditer(message.text)}:
                if name.lower() not in common_words() and not imitation.find("no_name", name):
                    uses.setdefault(name.lower(), []).append(message)
                    spellings[name] += 1
    everything = Counter(re.findall(r"\w+", " ".join(each.text for each in messages).lower()))
    for name, _ in spellings.most_common():
        # A name is mostly used to address; "thanks, dinner!" does not make "dinner" one.
        if len(uses[name.lower()]) >= max(_MIN_NAME_USES, everything[name.lower()] / 4):
            return name, uses[name.lower()]
    sender = next((each.sender for each in reversed(messages) if each.role == "user"), "")
    name = sender.partition(" ")[0]
    is_name = name.istitle() and name.isalpha() and name.lower() not in common_words()
    return name * is_name, []


class _Wording:
    def __init__(self, persona: Persona, message: SavedMessage) -> None:
        language = "ru" if re.search("[а-яё]", message.text, re.IGNORECASE) else "en"
        self._replies = imitation.phrases()["replies"][language]
        self._persona = persona
        self._turn = message.id // 2

    def pick(self, kind: str) -> str:
        return self._replies[kind][self._turn % len(self._replies[kind])]

    def say(self, kind: str, evidence: list[SavedMessage], **fields: str) -> Proposal:
        text = in_manner(self._persona, self.pick(kind).format(**fields), sign_off=False)
        return Proposal(text, Why("memory", tuple(map(dated, evidence))))
