"""A person's own forms of everyday words, such as "u", "ya" and "dunno"."""

import functools
import re
import tomllib
from typing import NamedTuple

from desktop_chat.core import paths

_MIN_USES = 3
_SENTENCE_START = re.compile(r"(?:^|[.!?]\s|\n)\s*$")


class _Word(NamedTuple):
    plain: re.Pattern[str]
    forms: dict[str, re.Pattern[str]]


def find_spellings(text: str) -> dict[str, str]:
    """For each of the table's words, the form that the text has most, if not the plain one."""
    found = {}
    for name, (plain, forms) in _table().items():
        uses = {form: len(pattern.findall(text)) for form, pattern in forms.items()}
        best = max(uses, key=uses.__getitem__)
        if uses[best] >= max(_MIN_USES, len(plain.findall(text)) + 1):
            found[name] = best
    return found


def respelled(text: str, spellings: dict[str, str]) -> str:
    """Only the table's forms are used, whatever a persona file may say."""
    for name, (plain, forms) in _table().items():
        if (form := spellings.get(name)) in list(forms):
            text = plain.sub(functools.partial(_in_its_place, form), text)
    return text


def _in_its_place(form: str, found: re.Match[str]) -> str:
    """A capital in the middle of a sentence is part of a name or a title, which stays."""
    if found[0][0].islower():
        return form
    if _SENTENCE_START.search(found.string[: found.start()]):
        return form[0].upper() + form[1:]
    return form if found[0].startswith(("I ", "I'")) else found[0]


@functools.cache
def _table() -> dict[str, _Word]:
    def pattern(where: str, words: str) -> re.Pattern[str]:
        whole = rf"(?<![\w'’./@-])(?:{words})(?![\w'’/@-]|\.\w)"
        return re.compile(where.replace("_", whole), re.IGNORECASE | re.MULTILINE)

    entries = tomllib.loads(paths.resource("voices", "spellings.toml").read_text("utf-8"))
    return {
        name: _Word(
            pattern(entry.get("where", "_"), entry.get("plain", name)),
            {form: pattern(entry.get("where", "_"), form) for form in entry["forms"]},
        )
        for name, entry in entries.items()
    }
