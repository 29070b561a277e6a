"""Postal addresses: a street with a house number, and the flat, town and postcode around it."""

import re
from collections.abc import Collection, Iterator, Sequence

from desktop_chat.core.private_details.words import (
    LETTERS,
    LISTS,
    Cue,
    Span,
    is_filler,
    is_rare,
    listed,
)

_FLAGS = re.IGNORECASE | re.VERBOSE
_HOUSE = r"(?<![\w:$£€.])\d{1,5}[a-z]?(?:[/-]\d{1,4}[a-z]?){0,2}"
_NAME = r"(?:[^\W\d_][\w'’.-]{0,30}|\d{1,4}(?:st|nd|rd|th))"
_STREETS = (
    rf"""{_HOUSE},?\ (?P<name>(?:{_NAME}\ ){{1,4}}?)
    (?:{listed("streets")}|(?P<maybe>{listed("maybe_streets")}))(?![\w'’])""",
    rf"""(?<!\w)(?:{_HOUSE}(?:\ bis)?,?\ )(?P<maybe>){listed("streets_before")}
    (?P<name>(?:\ {_NAME}){{1,3}})""",
    rf"""(?<!\w)(?P<maybe>(?=via|plaza|avenue))?{listed("streets_before")}
    (?P<name>(?:\ {_NAME}){{1,4}}?|\ \d+[a-z]?(?=\ \#))
    ,?\ (?:n[º°o.]\ ?|д\.?\ ?|\#)?{_HOUSE}(?![\w:])""",
    rf"""(?<![\w-])(?P<name>[\w-]{{3,30}}\ ?){listed("street_endings")}\ ?(?:no:?\ ?)?{_HOUSE}\b""",
)
_STREET_PATTERNS = [re.compile(pattern, _FLAGS) for pattern in _STREETS]
_STREET_WORDS = [
    frozenset(LETTERS.findall(" ".join(LISTS[name] | LISTS[other])))
    for name, other in [("streets", "maybe_streets"), *[("streets_before",) * 2] * 2]
]
_STREET_ENDING = re.compile(rf"{listed('street_endings')} ?(?:no:? ?)?\d")
_POSTCODE = r"[a-z]{1,2}\d[a-z\d]?\ \d(?!am|pm|st|nd|rd|th|hr)[a-z]{2}|[a-z]\d[a-z]\ ?\d[a-z]\d"
_HOME = rf"{listed('homes')}\.?\ ?\#?\d{{1,5}}[a-z]?"
_SURE = re.compile(
    rf"""\b(?:(?-i:(?=[A-Z]))(?:{_POSTCODE})|(?:p\.?o\.?\ box|blk)\ \d+[a-z]?|{_HOME},?\ {_HOME})\b
    | \b{_HOME}(?=,\ (?-i:[A-Z][a-z]+\ [A-Z\d]))
    | \b(?-i:[^\W\da-zа-я]){_NAME}(?:\ {_NAME})?\ {_HOUSE},\ {_HOME}\b
    | 〒?[\d-]{{0,8}}\ ?[\u4e00-\u9fff]{{2,20}}
      (?:[路街道巷]\d+[号號]|[区市町]\w{{0,8}}?\d+(?:丁目|-\d))
      (?:[\d-]|[番号栋楼室单元層])*
    | (?:[가-힣]+[시구]\ ){{1,3}}[가-힣\d]+[로길]\ ?\d[\d-]*""",
    _FLAGS,
)
_MAY_BE_SURE = re.compile(r"[A-Z]\d|[\u4e00-\ud7ff]")
_HOME_WORDS = frozenset(LETTERS.findall(home)[-1] for home in LISTS["homes"])
_LEAD = re.compile(
    rf"\b(?:{_HOME}|{listed('homes')}|(?-i:[A-Z]\w+\ )(?:cottage|house|farm))(?:,|\ at)?\s$", _FLAGS
)
_PART = re.compile(r"(?:\.?,\s{0,2}|\.? (?:- |in )?|\n)([\w#][\w#º°ª/'’-]*)")
_PLACE = r"[^\W_a-zа-яё][\w'’./#:-]{0,30}"
_PLACES = re.compile(rf"(?<![\w'’./#:-]){_PLACE}(?:,? {_PLACE}){{2,20}}(?<![.:])")
_BEFORE_PLACE = (" at ", " to ", ": ", "flat ", "unit ", "apt ")
_MOST_PARTS = 12
_NUMBERED = [
    re.compile(rf"{_HOUSE},?\ (?P<name>{_NAME})", _FLAGS),
    re.compile(rf"(?<!\w)(?P<name>{_NAME}),?\ {_HOUSE}\b", _FLAGS),
]
_SENTENCE = re.compile(r"[^!?]{3,160}?(?=$|[!?]|(?<=\w{4})\. )")
_TOLD = re.compile(r"(?:['’]s|\s(?:is|ist|es|est|é|è)\b:?|\s?[:-]|[是は])\s*", re.IGNORECASE)


def find_addresses(text: str, kinds: Collection[str]) -> Iterator[Span]:
    """The text holds a digit. `kinds` are those of its cues and of the request before it."""
    cued, lower = "address" in kinds or "home" in kinds, text.lower()
    words = set(LETTERS.findall(lower))
    hints = [*(not words.isdisjoint(each) for each in _STREET_WORDS), _STREET_ENDING.search(lower)]
    found = [
        match.span()
        for pattern, hint in zip(_STREET_PATTERNS, hints, strict=True)
        if hint
        for match in pattern.finditer(text)
        if _is_street(match, cued=cued)
    ]
    if _MAY_BE_SURE.search(text) or not words.isdisjoint(_HOME_WORDS):
        found += [match.span() for match in _SURE.finditer(text)]
    if ", " in text:
        found += [match.span() for match in _PLACES.finditer(text) if _is_envelope(match[0])]
    if cued:
        numbered = (match for pattern in _NUMBERED for match in pattern.finditer(text))
        found += [match.span() for match in numbered if _is_house(match, kinds)]
    return (_widened(text, *span) for span in found)


def _is_street(match: re.Match[str], *, cued: bool) -> bool:
    """False for "a 2 hour drive" and "3 cars down the road"."""
    names = match["name"].split()
    if names[0].lower() in LISTS["units"] or any(len(n) > 3 and n[-1] == "." for n in names):
        return False
    if match[0].replace(" of the ", " ").istitle():
        return True
    plain = [name for name in names if not name.istitle() and is_filler(name)]
    if len(plain) > (len(names) > 1) or (plain and len(plain[-1]) < 4 and len(plain[-1]) > 1):
        return cued and len(names) == 1
    if match.groupdict().get("maybe") is None or cued:
        return True
    is_titled = all(word[0].isupper() for word in LETTERS.findall(match[0]) if len(word) > 3)
    is_place = not plain and match.string.endswith(_BEFORE_PLACE, 0, match.start())
    return is_titled or is_place or any(len(name) > 4 and is_rare(name) for name in names)


def _is_envelope(run: str) -> bool:
    """Whether names and numbers between commas read like the lines on an envelope."""
    words = LETTERS.findall(run)
    if ", " not in run or sum(word.istitle() and not is_filler(word) for word in words) < 2:
        return False
    lower = set(map(str.lower, words))
    is_named = not (lower.isdisjoint(_HOME_WORDS) and lower.isdisjoint(_STREET_WORDS[0]))
    has_postcode = re.search(rf"\b(?:\d{{5,6}}|\d{{3}}-\d{{4}}|{_POSTCODE})\b", run, _FLAGS)
    return bool(has_postcode or (is_named and re.search(r"\d", run)))


def _is_house(match: re.Match[str], kinds: Collection[str]) -> bool:
    """Whether a number and the word beside it may be a house and a street of no stated kind."""
    word = match["name"]
    if word.lower().rstrip(".") in LISTS["units"] or is_filler(word.rstrip(".")):
        return False
    is_counted = word.endswith("s")
    return ("address" in kinds and not is_counted) or word[0].isupper() or is_rare(word.rstrip("."))


def _widened(text: str, start: int, end: int) -> Span:
    """Take in the flat before, and what follows as far as it reads like a place."""
    if lead := _LEAD.search(text, max(0, start - 40), start):
        start = lead.start()
    at, plain = end, 0
    for _ in range(_MOST_PARTS):
        if not (part := _PART.match(text, at)):
            break
        word, at = part[1], part.end()
        if is_filler(re.split("['’]", word)[0]) and not (word.istitle() and len(word) > 2):
            break
        is_street = word.lower() in LISTS["streets"] | LISTS["maybe_streets"]
        if not word.islower() or not word.isalpha() or is_rare(word) or is_street or len(word) == 2:
            end, plain = at, 0
        elif (plain := plain + 1) > 2:
            break
        elif plain == 1 and part[0][0] == "," and text[at : at + 1] in ",.!":
            end = at  # A town in small letters.
    return start, end


def find_told_address(text: str, cues: Sequence[Cue], *, is_answer: bool) -> Iterator[Span]:
    """What is given as an address, even with no number: "Rose Cottage, Little Snoring"."""
    tellings = (_TOLD.match(text, cue.end) for cue in cues if cue.kind == "address")
    for start in [0] * is_answer + [told.end() for told in tellings if told]:
        if sentence := _SENTENCE.match(text, start):
            words = [word for word in LETTERS.findall(sentence[0]) if not is_filler(word)]
            names = [word for word in words if word[0].isupper() or is_rare(word)]
            is_street = not _STREET_WORDS[0].isdisjoint(map(str.lower, words))
            signs = len(names) + is_street + any(map(str.isdigit, sentence[0]))
            if signs > 1 and "\0" not in sentence[0]:
                yield sentence.span()
