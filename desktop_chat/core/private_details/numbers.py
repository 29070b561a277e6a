"""Phone, card, account and identity numbers, and codes.

Dates, times, prices and round numbers stay, unless a cue says that a code is meant.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from stdnum import luhn
from stdnum.iso7064 import mod_97_10

from desktop_chat.core.private_details.words import END, LISTS, START, Span, any_of, listed

CODE_KINDS = frozenset({"code", "password", "address"})
"""After these, any three digits may be the secret."""
NUMBER_KINDS = CODE_KINDS | {"numbered", "login"}

_MONEY_SIGNS = "$€£¥₹₽₩₺"
_GAP = r"[ \u00a0\u202f.\u2011–-]"
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d"
_MEASURE = rf"(?:{listed('currencies')}|{listed('units')})(?![\w'’])"
_NUMBER = re.compile(
    rf"""(?=[\d(+#*{_MONEY_SIGNS}])(?<!\d)(?:
      (?P<date>{_DAY}(?P<a>[./-]){_DAY}(?P=a)(?:{_YEAR}|\d\d)|{_YEAR}(?P<b>[./-]){_DAY}(?P=b){_DAY})
        (?!\d|[./]\d|-\d+(?![\d./]))
    | \d\d?:\d\d(?::\d\d)?(?!\d)
    | \d\d?\.\d\d\s?[-–]\s?\d\d?\.\d\d(?![\d.]\d)
    | [{_MONEY_SIGNS}]\s?\d+(?:[,. ]\d{{2,3}}(?!\d))*
    | \d{{1,3}}(?:,\d{{2,3}}){{1,6}}(?!\d)
    | \d{{1,9}}(?:[., \u00a0\u202f]\d{{2,3}}){{0,4}}\s?(?:[{_MONEY_SIGNS}%]|{_MEASURE})
    | (?P<run>[#*]?\(?\+?\d+
      (?:(?:\#|\)\s?-?|\s?\(|{_GAP}|(?<!\d{{4}})\ -\ (?=\d{{3}})|(?<=\d{{3}})/(?=\d{{3}}))
        \d++(?![:/]\d\d?\b|[ap]m\b)){{0,40}}[#*]?))""",
    re.IGNORECASE | re.VERBOSE,
)
_DIGITS = re.compile(r"\d+")
_THREE_DIGITS = re.compile(r"\d\D{0,3}\d\D{0,3}\d")
_ACCOUNT = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b", re.IGNORECASE)
# The letters that identity numbers carry at either end: "QQ 12 34 56 C".
_LETTERS_BEFORE = re.compile(r"(?<!\w)(?:[A-Z]{1,4}[-/]?|(?!ME|ON|IS|AT|NO|TO|ID)[A-Z]{2} )$")
# A card's number is often followed by its expiry and its code.
_CARD_REST = re.compile(r"[ ,/|]{1,3}[01]\d/(?:20)?\d\d\b(?:[ ,/|]{1,3}\d{3,4}\b)?")
_LETTERS_AFTER = re.compile(r"(?:[-/]?[A-Z\d]{1,4}| [B-D]| A(?! [a-z]))(?![\w'’])")
_PLACE = re.compile(r"(?<![\d.])-?\d\d?\.\d{4,},? ?-?\d{1,3}\.\d{4,}")
_INSURANCE = re.compile(r"\b[a-z]{2} \d\d \d\d \d\d [a-d]\b", re.IGNORECASE)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"""\b(?:\d{{1,4}}(?:\ ?[./-]\ ?\d{{1,4}}){{1,2}}
    | (?:\d\d?(?:st|nd|rd|th)?\ (?:of\ )?)?{_MONTH}\ (?:\d\d?(?:st|nd|rd|th)?,?\ )?{_YEAR})\b""",
    re.IGNORECASE | re.VERBOSE,
)
NUMERALS = LISTS["numerals"] | LISTS["tens"]
_NUMERAL = any_of(NUMERALS)
_SPELLED = re.compile(rf"\b{_NUMERAL}(?:,?[ -](?:hundred|\d|{_NUMERAL})\b){{1,30}}")
_COUNTED = re.compile(rf"{START}{listed('counted')}\.? ?$", re.IGNORECASE)
_PLURAL = re.compile(rf" (?!is\b|was\b|its\b|thats\b|opens|works|unlocks|gets|disarms)[a-z]+s{END}")
# Where mobile numbers are written like amounts, in threes with no leading zero.
_REGIONS = ("ES", "PL", "PT", "CZ", "NO")


def find_numbers(text: str, kinds: Collection[str]) -> Iterator[Span]:
    """`kinds` are those of the cues in the text and in the request that it may answer."""
    if "date" in kinds:
        yield from (match.span() for match in _DATE.finditer(text))
    if not _THREE_DIGITS.search(text):
        return
    yield from (match.span() for match in _PLACE.finditer(text))
    yield from (match.span() for match in _INSURANCE.finditer(text))
    yield from (match.span() for match in _ACCOUNT.finditer(text) if _is_account(match[0]))
    for match in _NUMBER.finditer(text):
        if match["date"] and "code" in kinds and re.fullmatch(r"\d\d?-\d\d?-\d\d", match[0]):
            yield match.span()
        elif match["run"] and (_is_long_number(match["run"]) or _is_code(match, kinds)):
            start, end = match.span()
            # A bracket that opens an aside is not the number's own.
            start += text[start] == "(" and ")" not in match[0]
            before = _LETTERS_BEFORE.search(text, max(0, start - 6), start)
            after = _LETTERS_AFTER.match(text, end) or _CARD_REST.match(text, end)
            yield before.start() if before else start, after.end() if after else end


def find_spelled_numbers(lower: str, kinds: Collection[str]) -> Iterator[Span]:
    least = 2 if "code" in kinds else 6 if NUMBER_KINDS.isdisjoint(kinds) else 3
    for match in _SPELLED.finditer(lower):
        if len(re.findall(r"\w+", match[0])) >= least + match[0].startswith("oh"):
            yield match.span()


def _is_account(text: str) -> bool:
    """An IBAN. One in capitals counts even when mistyped, and any other by its check digits."""
    compact = text.replace(" ", "")
    if sum(map(str.isdigit, compact)) < 8:
        return False
    return compact.isupper() or mod_97_10.is_valid(compact[4:] + compact[:4])


def _is_code(match: re.Match[str], kinds: Collection[str]) -> bool:
    """Whether a short number is a code. The weaker the cue, the odder the number must be."""
    text, number, (start, end) = match.string, match[0], match.span()
    groups = _DIGITS.findall(number)
    digits = "".join(groups)
    if len(digits) < 3 or re.fullmatch(r"\d+\.\d+", number):
        return False
    if text[start - 1 : start].isalpha() and text[start - 1].isascii():
        return False
    if re.match("[A-Za-z]", text[end : end + 1]):
        return len(digits) > 3 and text[end].isupper() and not NUMBER_KINDS.isdisjoint(kinds)
    is_counted = len(digits) < 6 and _COUNTED.search(text, max(0, start - 12), start)
    if not CODE_KINDS.isdisjoint(kinds):
        if len(digits) == 3:
            return not is_counted and not _PLURAL.match(text, end)
        return not (is_counted and re.fullmatch(_YEAR, digits))
    if is_counted:
        return False
    if len(digits) > 3 and (number[0] == "*" or number[-1] in "#*"):
        return True
    if len(digits) < 4 or (len(digits) < 6 and _PLURAL.match(text, end)):
        return False
    if not NUMBER_KINDS.isdisjoint(kinds) and (len(groups) == 1 or len(digits) != 5):
        is_time = len(digits) == 4 and text.endswith(("at ", "for "), 0, start)
        return not is_time and not (digits.endswith("000") and len(digits) < 7)
    if len(groups) > 1:
        is_split = re.fullmatch(r"\d{3}[ -]\d{3}|\d\d-\d\d-\d\d|\d(?:[ -]\d){3,5}", number)
        return bool(is_split) and not digits.endswith("0") and not _is_counting(groups)
    if len(digits) == 4:
        return not re.fullmatch(r"(?:1\d|20)\d\d|[0-2]\d[0-5][05]|\d+[05]0", digits)
    return len(digits) < 7 and not digits.endswith("000" if len(digits) == 6 else "00")


def _is_long_number(number: str) -> bool:
    """Whether a run of seven digits or more is a phone, card or account number."""
    number = number.strip("#*")
    groups = _DIGITS.findall(number)
    digits = "".join(groups)
    if len(digits) < 7:
        return False
    if number[0] in "+(0" and not re.fullmatch(rf"0\.\d+|\({_YEAR}[-–]{_YEAR}", number):
        return True
    if len(digits) > 40 or len(groups) == 1:
        return len(digits) > 9 or not digits.endswith("000")
    if len(digits) in (15, 16) and len(groups[0]) == 4 and luhn.is_valid(str(int(digits))):
        return True
    values = [int(group) for group in groups]
    if len(digits) < 10 and re.fullmatch(r"\d{1,3}(?:[ .\u00a0\u202f]\d{3})+", number):
        return not digits.endswith("000") and (len(digits) == 9 or _is_mobile(digits))
    if len(groups) == 2:
        is_range = values[0] < values[1] and all(value % 50 == 0 for value in values)
        is_decimal = "." in number and (len(groups[0]) < 3 or len(groups[1]) < 3)
        has_year = any(re.fullmatch(_YEAR, group) for group in groups) and len(digits) < 9
        return not (is_range or is_decimal or (has_year and len(groups[0]) == 4))
    is_list = ("." in number and " " in number) or all(value % 10 == 0 for value in values)
    if is_list and len(digits) < 14:
        return _is_mobile(digits)
    return not _is_counting(groups) and not all(re.fullmatch(_YEAR, group) for group in groups)


def _is_counting(groups: list[str]) -> bool:
    steps = {int(later) - int(earlier) for earlier, later in pairwise(groups)}
    return len(groups) > 2 and len(steps) == 1 and len(groups[0]) < 4


def _is_mobile(digits: str) -> bool:
    import phonenumbers  # It is slow to import, and few numbers get this far.

    return any(
        phonenumbers.number_type(found.number) == phonenumbers.PhoneNumberType.MOBILE
        for region in _REGIONS
        for found in phonenumbers.PhoneNumberMatcher(digits, region)
    )
