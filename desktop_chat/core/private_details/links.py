"""Links and e-mail addresses, also when they are spelled out."""

import re

from desktop_chat.core.private_details.words import END, START, Span, listed

_URL_REST = r"[^\s<>\"]*[^\s<>\".,;:!?)\]'’”»]"
_DOT = r"(?:\ dot\ |\ ?[(\[]dot[)\]]\ ?|\.)"
_AT = r"(?:\ at\ |\ ?@\ ?|\ ?[(\[]at[)\]]\ ?)"
_LINK = re.compile(
    rf"""{START}(?:[a-z]{{2,10}}://|www\.){_URL_REST}
    | (?<![\w.+%-])(?:\w{{1,30}}[(\[]dot[)\]])?[\w.+%'-]{{1,64}}
      (?:@|\s?[(\[]at[)\]]\s?)[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,6}}
    | (?<![\w.])\w{{1,30}}\.\w{{1,30}}@[a-z]{{3,20}}{END}
    | (?<![\w-])[\w-]{{1,64}}(?:(?:{_DOT}|\ underscore\ )[\w-]{{1,64}}){{0,3}}{_AT}
      (?:(?:gmail|hotmail|yahoo|outlook|icloud|proton(?:mail)?)(?:{_DOT}[a-z]{{2,3}}){{0,2}}
        | [\w-]{{1,63}}(?:(?!\.){_DOT}[a-z]{{2,4}}){{1,2}}){END}
    | (?<![a-z\d.-])(?:[a-z\d-]{{1,63}}\.){{1,5}}
      (?:[a-z]{{2,6}}/(?=\w){_URL_REST}|{listed("domains")}{END})""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGNS = re.compile(
    r"\.(?<=\w\.)\w|://|@|dot[ )\]]|at[ )\]]+(?:[gh]o?t?mail|yahoo|outl|icl|proton)"
)


def find_links(lower: str) -> list[Span]:
    return [match.span() for match in _LINK.finditer(lower)] if _SIGNS.search(lower) else []
