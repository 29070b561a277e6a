"""Answers from the imported history that the reader cannot give.

They are "what do you call me?", and "remember when…?" in a script that the reader does not know.
"""

import re
from collections import Counter

from sqlite_utils import Database

from desktop_chat.chat.discretion import may_quote
from desktop_chat.chat.imitation import limits as imitation
from desktop_chat.chat.imitation.manner import in_manner
from desktop_chat.core.private_details import has_private_details
from desktop_chat.core.records import Persona, Proposal, SavedMessage, Why
from desktop_chat.core.text import is_latin
from desktop_chat.knowledge.answers import dated, excerpt
from desktop_chat.knowledge.recall import Recall, common_words, content_words, message_index, stems
from desktop_chat.store.messages import get_messages

MIN_SHARE = 0.5
"""Of the event's words, which a message must have."""

_CONSIDERED = 8
_NAME_MESSAGES = 5000
_MIN_NAME_USES = 3


def reminisce(db: Database, persona: Persona, message: SavedMessage) -> Proposal | None:
    wording = _Wording(persona, message)
    if imitation.find("what_you_call_me", message.text):
        name, uses = _name_for_user(db, persona)
        return wording.say("called", uses[-3:], name=name) if name else None
    if is_latin(message.text):
        return None
    sure = imitation.find("remember_event", message.text)
    cue = sure or imitation.find("remember_anything", message.text)
    event = message.text[cue.end() :].strip(" ,?!.") if cue else ""
    if not cue or not content_words(event):
        return None
    if found := _find_event(db, persona, event):
        best = found[0]
        when = wording.pick("dated" if best.time else "undated").format(time=best.time)
        who = best.sender if best.role == "other" else wording.pick(best.role)
        return wording.say("found", found, when=when, who=who, text=_quote(best.text, event))
    return wording.say("not_found", []) if sure else None


def _find_event(db: Database, persona: Persona, event: str) -> list[SavedMessage]:
    wanted = stems(event)
    told = Recall(db).told(persona.id, event, _CONSIDERED)
    found = [each.message for each in told if each.is_imported and may_quote(db, each)]
    shares = {each: len(wanted & stems(each.text)) / len(wanted) for each in found}
    return sorted((m for m in found if shares[m] >= MIN_SHARE), key=lambda m: -shares[m])[:3]


def _quote(text: str, event: str) -> str:
    """The part of the message where the event's words begin."""
    text = " ".join(text.split())
    start = min(at for stem in stems(event) if (at := text.lower().find(stem)) >= 0)
    return excerpt(text, start, start + 1)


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
