"""HTML as plain text."""

import re
from html.parser import HTMLParser

_BLOCKS = frozenset(
    {"p", "div", "li", "ul", "ol", "tr", "table", "pre", "blockquote", "hr"}
    | {f"h{level}" for level in range(1, 7)}
)


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[list[str]] = [[]]
        self._is_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_code |= tag == "pre"
        if tag in _BLOCKS:
            self.blocks.append([])
        elif tag in ("br", "td", "th"):
            self.blocks[-1].append("\n" if tag == "br" else " ")

    def handle_endtag(self, tag: str) -> None:
        self._is_code &= tag != "pre"
        if tag in _BLOCKS:
            self.blocks.append([])

    def handle_data(self, data: str) -> None:
        if not self._is_code:
            after_break = self.blocks[-1][-1:] == ["\n"]
            data = re.sub(r"[ \t]*+\n\s*", " ", data.lstrip() if after_break else data)
        self.blocks[-1].append(data)


def html_text(markup: str) -> str:
    """Each paragraph, list item and table row on a line of its own."""
    parser = _Text()
    parser.feed(markup)
    parser.close()
    return "\n".join(filter(None, ("".join(block).strip() for block in parser.blocks)))
