"""A learned person's case, spelling and punctuation, for ready-made replies."""

import json
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import TypeVar

from desktop_chat.chat.imitation.habits import Habits
from desktop_chat.chat.imitation.spellings import find_spellings, respelled
from desktop_chat.core import paths
from desktop_chat.core.files import replacing
from desktop_chat.core.private_details import MASK
from desktop_chat.core.records import Persona
from desktop_chat.learning.versions import make_folder

MANNER_FILE = "manner.json"

_MIN_CASES = 5
_MIN_SIGN_OFF_SHARE = 0.1
_MAX_SIGN_OFF = 8
_MAX_LENGTH = 200
_RARELY = 0.03
_CASES_FOR_RARELY = 50
_FEW_COMMAS = 0.02
"""To a word."""
_I = re.compile(r"\b[Ii]\b(?![.-]\w)")
# Left out: "we're", "I'll" and others that are different words without their apostrophe.
_CONTRACTION = re.compile(
    r"\b(I(?=['’]?[mv])|(?:do|does|did|is|was|are|ca|have|could|would)n|that|there|what|you(?=['’]?re))"
    r"(['’]?)(m|ve|t|s|re)\b",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] ))[^\W\d_]+\b")
_QUOTED = re.compile(r"(\"[^\"]*\"|“[^”]*”|«[^»]*»)")
_SIGN_OFF = re.compile(
    r"(?: ?(?:[:;=]-?[)DPp]|\){1,3}|[^\w\s\x00-\x7f\u2000-\u206f]+)| [xX]{1,3})$"
)


@dataclass(frozen=True, slots=True)
class Manner:
    lower_case: bool = False
    lower_i: bool = False
    no_full_stop: bool = False
    no_apostrophes: bool = False
    sign_off: str = ""
    """The emoji, smiley or kisses that most often end a message."""
    sign_off_share: float = 0.0
    no_exclaiming: bool = False
    no_commas: bool = False
    spellings: dict[str, str] = field(default_factory=dict)
    habits: Habits = field(default_factory=Habits)


_Record = TypeVar("_Record", Manner, Habits)


def find_manner(texts: Sequence[str]) -> Manner:
    texts = [text for text in texts if text and MASK not in text]
    starts = [text[0].islower() for text in texts if text[0].lower() != text[0].upper()]
    ends = [text[-1] != "." for text in texts if text[-1].isalnum() or re.search(r"\w\.$", text)]
    everything = "\n".join(texts)
    contractions = [not apostrophe for _, apostrophe, _ in _CONTRACTION.findall(everything)]
    sign_offs = Counter(
        found[0]
        for text in texts
        if "(" not in text and (found := _SIGN_OFF.search(text[-_MAX_SIGN_OFF:]))
        if not unicodedata.category(found[0][-1]).startswith(("Po", "Pf", "Sc"))
    )
    sign_off, count = next(iter(sign_offs.most_common(1)), ("", 0))
    share = count / len(texts) if count >= _MIN_CASES else 0
    exclaimed, is_plenty = sum("!" in text for text in texts), len(texts) >= _CASES_FOR_RARELY
    return Manner(
        _mostly(starts),
        _mostly([letter == "i" for letter in _I.findall(everything)]),
        _mostly(ends),
        _mostly(contractions),
        *((sign_off, round(share, 2)) if share >= _MIN_SIGN_OFF_SHARE else ("", 0.0)),
        no_exclaiming=is_plenty and exclaimed < _RARELY * len(texts),
        no_commas=is_plenty and everything.count(",") < _FEW_COMMAS * len(everything.split()),
        spellings=find_spellings(everything.replace("’", "'")),
    )


def _mostly(cases: list[bool]) -> bool:
    return len(cases) >= _MIN_CASES and 2 * sum(cases) > len(cases)


def in_manner(persona: Persona, text: str, *, sign_off: bool = True) -> str:
    """The text as the person would type it. Quotations, codes and inner names are kept."""
    if persona.kind != "learned":
        return text
    manner = load_manner(persona.id)
    parts = _QUOTED.split(text)
    parts[::2] = [_retype(part, manner) for part in parts[::2]]
    text = "".join(parts)
    # By the text's hash, so that the same answer always looks the same.
    signs = (
        sign_off and zlib.crc32(text.encode(errors="ignore")) % 100 < 100 * manner.sign_off_share
    )
    if manner.no_full_stop or signs:
        text = re.sub(r"(?<!\.)\.$", "", text)
    return text + manner.sign_off * signs


def _retype(text: str, manner: Manner) -> str:
    text = respelled(text, manner.spellings)
    if manner.no_exclaiming:
        text = re.sub(r"(?<=\w)!+(?= |$)", ".", text)
    if manner.no_commas:
        # Not in a list, nor after "no", where it changes the meaning.
        text = re.sub(r"(?i)(?<!\bno), ", " ", text) if text.count(",") < 3 else text
    if manner.no_apostrophes:
        text = _CONTRACTION.sub(r"\1\3", text)
    if manner.lower_case:
        text = _SENTENCE_START.sub(_lower_unless_special, text)
    return _I.sub("i", text) if manner.lower_i else text


def _lower_unless_special(found: re.Match[str]) -> str:
    word = found[0]
    return word.lower() if word.istitle() and word != "I" else word


def _file(persona_id: int) -> Path:
    return paths.persona_folder(persona_id) / MANNER_FILE


def save_manner(persona_id: int, manner: Manner) -> None:
    make_folder(paths.persona_folder(persona_id))
    with replacing(_file(persona_id)) as scratch:
        scratch.write_text(json.dumps(asdict(manner)), "utf-8")


def load_manner(persona_id: int) -> Manner:
    try:
        return manner_from(json.loads(_file(persona_id).read_bytes()))
    except (OSError, ValueError):
        return Manner()


def manner_from(record: object) -> Manner:
    """Read a manner that may come from an earlier release, or from someone else's file."""
    if not isinstance(record, dict):
        raise ValueError("not a manner")
    habits = _filled(Habits(), record.get("habits", {}))
    if not 0 <= habits.length <= _MAX_LENGTH:
        raise ValueError("not a manner")
    emoji, laugh = habits.emoji[:_MAX_SIGN_OFF], habits.laugh[:_MAX_SIGN_OFF]
    manner = _filled(Manner(), record | {"habits": replace(habits, emoji=emoji, laugh=laugh)})
    return replace(manner, sign_off=manner.sign_off[:_MAX_SIGN_OFF])


def _filled(plain: _Record, record: object) -> _Record:
    if not isinstance(record, dict):
        raise ValueError("not a manner")
    given = {each.name: record[each.name] for each in fields(plain) if each.name in record}
    if any(type(value) is not type(getattr(plain, name)) for name, value in given.items()):
        raise ValueError("not a manner")
    return replace(plain, **given)
