"""The prompts that a chat app sends for itself, such as for a title. None is a turn."""

import json
import re
import textwrap
from collections.abc import Sequence

from desktop_chat.chat.built_in import detects
from desktop_chat.chat.remote.matching import TELLING_WORDS
from desktop_chat.chat.remote.transcript import Transcript
from desktop_chat.chat.taught import sentences
from desktop_chat.core.records import Persona
from desktop_chat.store.messages import TITLE_CHARACTERS

_SUMMARY_CHARACTERS = 600
_READ_CHARACTERS = 600
_READ_SENTENCES = 3
_USERS_LINE = re.compile(r"(?im)^\W{0,4}(?:user|human)\W{0,4}[:>][ \t]*(\S.*)")
_ASSISTANTS_LINE = re.compile(r"(?im)^\W{0,4}(?:assistant|ai)\W{0,4}[:>]")
_SET_APART = re.compile(r"""(?::\s+|")([^"\n]{3,})""")
_TITLE_KEY = re.compile(r"""["']title["']\s*:""")


def is_chore(transcript: Transcript, quoted: Sequence[str] = ()) -> bool:
    """`quoted` is the user's recent messages that the last one holds."""
    if not transcript.awaits_reply:
        return True
    text = transcript.exchanges[-1].message
    if _USERS_LINE.search(text) and _ASSISTANTS_LINE.search(text):
        return True
    if not transcript.waiting and any(_sets_apart(text, each) for each in quoted):
        return True
    return detects("chore", _orders(transcript))


def do_chore(
    persona: Persona, transcript: Transcript, quoted: Sequence[str] = (), *, as_json: bool = False
) -> str:
    """A title or a summary, made of the user's own words in the request."""
    messages = [each.message for each in transcript.exchanges if each.message]
    orders = [each for each in _orders(transcript) if detects("chore", [each])]
    prompt = "\n".join([*transcript.instructions, *messages[-1:]])
    if transcript.awaits_reply and (quoted or any(each in messages[-1] for each in orders)):
        last = messages.pop()
        messages = messages or _USERS_LINE.findall(last) or sorted(quoted, key=last.index)
        messages = messages or _SET_APART.findall(last)[:1]
    elif transcript.awaits_reply:
        messages = _USERS_LINE.findall(messages[-1]) or messages
    if orders and messages and detects("summary_chore", orders[:1]):
        key, text = "summary", _shorten(f"The user said: {' / '.join(messages)}")
    else:
        key, text = "title", _shorten("".join(messages[:1]), TITLE_CHARACTERS)
    text = text or f"A chat with {persona.name}"
    wants_json = as_json or _TITLE_KEY.search(prompt)
    return json.dumps({key: text}, ensure_ascii=False) if wants_json else text


def _orders(transcript: Transcript) -> list[str]:
    """The sentences where a prompt would say what it wants: at its start and its end.

    A system prompt comes with every turn of a chat, so it counts only where there is no chat.
    """
    prompts = [transcript.exchanges[-1].message] if transcript.awaits_reply else []
    if not (transcript.awaits_reply and transcript.waiting):
        prompts += transcript.instructions[-2:]
    found = []
    for prompt in prompts:
        found += sentences(prompt[:_READ_CHARACTERS])[:_READ_SENTENCES]
        found += sentences(prompt[-_READ_CHARACTERS:])[-_READ_SENTENCES:]
    # An order often shares a line with what it is about: "Name this chat: I got a dog".
    heads = (each.partition(": ")[0] for each in found)
    return list(dict.fromkeys([*found, *(head for head in heads if head.count(" ") > 1)]))


def _sets_apart(text: str, message: str) -> bool:
    """Whether the text holds the message as a template would, in quotes or after a label."""
    before, _, after = text.partition(message)
    is_marked = before.rstrip().endswith((":", '"', "“", ">", "`", "：", "---"))
    is_whole = not re.match(r" *\w", after)
    return is_marked and is_whole and len(message.split()) >= TELLING_WORDS


def _shorten(text: str, width: int = _SUMMARY_CHARACTERS) -> str:
    short = textwrap.shorten(text[: 2 * width], width, placeholder="…")
    return text[: width - 1] + short if short == "…" else short
