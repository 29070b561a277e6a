"""Masking phone and card numbers, e-mail addresses, links, codes and passwords.

Dates, times, prices and round numbers stay. Every pattern is bounded or anchored at the start of
a word, so the time taken grows with the length of the text and no faster.
"""

import re
import tomllib
from itertools import pairwise

from desktop_chat.core.paths import resource

MASK = "[private]"

_WORDS = {
    kind: listed.split("|")
    for kind, listed in tomllib.loads(resource("private_details.toml").read_text("utf-8")).items()
}


def _any(kind: str) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(_WORDS[kind], key=len, reverse=True))) + ")"


# Chinese and Japanese run words together, so only spaced scripts need a boundary.
_LETTER = r"[^\W\u2e80-\ud7ff]"
_START, _END = f"(?<!{_LETTER})", f"(?!{_LETTER})"
_URL_REST = r"[^\s<>\"]*[^\s<>\".,;:!?)\]'’”»]"
_ADDRESS = re.compile(
    rf"""{_START}(?:[a-z]{{2,10}}://|www\.){_URL_REST}
    | (?<![\w.+%-])[\w.+%'-]{{1,64}}(?:@|\s?[(\[]at[)\]]\s?)[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,6}}
    | (?<![\w.])[\w.]{{1,64}}\ at\ \w{{1,63}}\ dot\ {_any("domains")}{_END}
    | (?<![a-z\d.-])(?:[a-z\d-]{{1,63}}\.){{1,5}}
      (?:[a-z]{{2,6}}/(?=\w){_URL_REST}|{_any("domains")}{_END})""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_HAVE_ADDRESS = re.compile(r"\w\.\w|://| dot ")

_CUE = re.compile(
    f"{_START}(?:(?P<password>{_any('passwords')})|{_any('codes')}){_END}", re.IGNORECASE
)
_CUE_WORDS = frozenset(cue.split()[-1] for cue in _WORDS["passwords"] + _WORDS["codes"])
_UNSPACED_CUE = re.compile("|".join(cue for cue in _CUE_WORDS if cue >= "\u2e80"))
_WORD = re.compile(r"[^\s!-/:-@]+")
_TOLD = re.compile(
    rf"""(?:\s+(?:for|to|of|on|für|de|del|da|do|du|от|для)(?:\s+[\w'’-]+){{1,3}}?)??
    (?:(?:\s*(?:{_any("connectors")}|['’]s){_END})?\s*(?P<sign>[:=：]|\s[-–—]\s)
      |\s*(?:{_any("connectors")}|['’]s){_END})
    \s*(?P<secret>"[^"\n]{{1,64}}"|“[^”\n]{{1,64}}”|\S{{2,}})""",
    re.IGNORECASE | re.VERBOSE,
)
_WITH_DIGIT = re.compile(
    r"(?<![^\s:=：(\"“'\u2e80-\ud7ff，])(?:\d{1,4}(?:[ -]\d{1,4}){1,5}(?![\w:])|[!-~]*\d[!-~]*)"
)
_CODE_BEFORE_CUE = re.compile(
    r"(?<!\S)(?:[A-Z]-)?\d{3,4}[ -]?\d{1,4}(?= (?:is|ist|es|est|é|[-—]) [^.!?\n]{0,40}$)"
)
_MIXED = re.compile(
    r"(?<![!-~])(?=[!-~]{10})(?=[!-~]*[a-z])(?=[!-~]*[A-Z])(?=[!-~]*\d[!-~]*\d)[!-~]*[\w!]",
    re.ASCII,
)

_MONEY_SIGNS = "$€£¥₹₽₩₺"
_GAP = r"[ \u00a0\u202f.\u2011–-]"
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d"
_INNOCENT = rf"""
    (?:{_DAY}(?P<a>[./-]){_DAY}(?P=a)(?:{_YEAR}|\d\d)|{_YEAR}(?P<b>[./-]){_DAY}(?P=b){_DAY})
      (?!\d|[./]\d|-\d+(?![\d./]))
    | \d\d?:\d\d(?::\d\d)?(?!\d)
    | \d\d?\.\d\d\s?[-–]\s?\d\d?\.\d\d(?![\d.]\d)
    | [{_MONEY_SIGNS}]\s?\d+(?:[,. ]\d{{2,3}}(?!\d))*
    | \d{{1,3}}(?:,\d{{2,3}}){{1,6}}(?!\d)
    | \d{{1,9}}(?:[., \u00a0\u202f]\d{{2,3}}){{0,4}}
      \s?(?:[{_MONEY_SIGNS}%]|(?:{_any("currencies")}|{_any("units")})(?![\w'’]))"""
_NUMBER = re.compile(
    rf"""(?=[\d(+{_MONEY_SIGNS}A-Z])(?:
      (?-i:\b(?P<account>[A-Z]{{2}}\d\d(?:\ ?[A-Z\d]{{4}}){{3,7}}(?:\ ?\d{{1,3}})?)\b)
    | (?<!\d)(?:{_INNOCENT})
    | (?<!\d)(?P<run>\(?\+?\d+
      (?:(?:\)\s?-?|\s?\(|{_GAP}|(?<=\d{{3}})/(?=\d{{5}}))\d++(?![:/]\d\d?\b|[ap]m\b))*))""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGITS = re.compile(r"\d+")
_NOT_A_CODE = re.compile(
    rf"{_INNOCENT}|\d+(?:[ap]m|st|nd|rd|th|s|k|x|h|min)|\d\d?[.,/]\d\d?", re.IGNORECASE | re.VERBOSE
)
_CUE_REACH = 40


def mask(text: str) -> str:
    """The text with each private detail replaced by MASK."""
    if _MAY_HAVE_ADDRESS.search(text):
        text = _ADDRESS.sub(MASK, text)
    lower = text.lower()
    if not _CUE_WORDS.isdisjoint(_WORD.findall(lower)) or _UNSPACED_CUE.search(lower):
        text = _mask_secrets(text)
    if _DIGITS.search(text):
        text = _NUMBER.sub(_mask_number, text)
        text = _MIXED.sub(_mask_mixed, text)
    return text


def has_private_details(text: str) -> bool:
    """Whether the text holds a private detail, or the mask that stands for one."""
    return MASK in text or mask(text) != text


def _mask_secrets(text: str) -> str:
    """Mask what a word such as "password" or "code" announces."""
    pieces, done = [], 0
    for cue in _CUE.finditer(text):
        span = _secret(text, cue)
        if span and span[0] >= done:
            pieces += [text[done : span[0]], MASK]
            done = span[1]
    return "".join(pieces) + text[done:]


def _secret(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    end = cue.end()
    told = _TOLD.match(text, end, end + 300)
    # A code with no digit shows by its capitals: "the code is BANANA", but not "the code is slow".
    is_shouted = told and re.fullmatch(r"[A-Z]{4,}\W?", told["secret"]) and not cue[0].isupper()
    if told and (cue["password"] or is_shouted) and not told["secret"].isdigit():
        secret = told["secret"].rstrip(".,;?")
        if secret.startswith(MASK):
            return None
        if told["sign"] or secret.lower().rstrip("!") not in _WORDS["ordinary"]:
            return told.start("secret"), told.start("secret") + len(secret)
    for token in _WITH_DIGIT.finditer(text, end, end + 200):
        between = text[end : token.start()]
        if len(between) > _CUE_REACH or MASK in between or re.search(r"[.!]\s", between):
            break
        secret = token[0].rstrip(".,;?)\"'")
        label = re.match(r"[a-z]*[:=]", secret)  # As in "pin:1234".
        start = token.start() + (label.end() if label else 0)
        is_year = re.fullmatch(_YEAR, secret) and re.search(r"\b(?:in|since|from) $", between)
        is_count = len(secret) == 3 and re.match(
            r" [a-z]+s\b", text[token.end() : token.end() + 20]
        )
        if len(secret) >= 3 and not is_count and not is_year and not _NOT_A_CODE.fullmatch(secret):
            return start, token.start() + len(secret)
    before = _CODE_BEFORE_CUE.search(text, max(0, cue.start() - 60), cue.start())
    return before and before.span()


def _mask_number(match: re.Match[str]) -> str:
    number = match["run"]
    if match["account"] or (number and _is_private(number, alone=number == match.string.strip())):
        # A bracket that opens an aside is not the number's own.
        return f"({MASK}" if number and number[0] == "(" and ")" not in number else MASK
    return match[0]


def _is_private(number: str, *, alone: bool) -> bool:
    """Whether a run of digits is a phone, card or account number, or a code."""
    groups = _DIGITS.findall(number)
    digits = "".join(groups)
    if len(digits) < 7:
        if alone and len(groups) == 1 and len(digits) in (4, 5):
            return not re.fullmatch(rf"{_YEAR}|[1-9]\d*[05]", digits)
        return len(groups[0]) == 6 and not digits.endswith("00")
    if number[0] in "+(0" and not re.fullmatch(rf"0\.\d+|\({_YEAR}[-–]{_YEAR}", number):
        return True
    if len(digits) > 40 or len(groups) == 1:
        return len(digits) > 9 or not digits.endswith("000")
    values = [int(group) for group in groups]
    is_amount = len(digits) < 10 and re.fullmatch(r"\d{1,3}(?:[ .\u00a0\u202f]\d{3})+", number)
    if is_amount and (len(digits) < 9 or digits.endswith("000")):
        return False
    if len(groups) == 2:
        is_range = values[0] < values[1] and all(value % 50 == 0 for value in values)
        is_decimal = "." in number and (len(groups[0]) < 3 or len(groups[1]) < 3)
        has_year = any(re.fullmatch(_YEAR, group) for group in groups) and len(digits) < 9
        return not (is_range or is_decimal or (has_year and len(groups[0]) == 4))
    is_list = ("." in number and " " in number) or all(value % 10 == 0 for value in values)
    if is_list and len(digits) < 14:
        return False
    steps = {later - earlier for earlier, later in pairwise(values)}
    is_counting = len(steps) == 1 and (len(digits) < 13 or len(groups[0]) < 4)
    return not is_counting and not all(re.fullmatch(_YEAR, group) for group in groups)


def _mask_mixed(match: re.Match[str]) -> str:
    """Mask a password or key that nothing announces, known by its jumble of cases and digits."""
    word = match[0]
    changes = len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]|\d[!#$%&*@]", word))
    return MASK if changes >= 3 and MASK not in word else word
