"""What an erase changed, and what it found but left for the user to decide."""

from dataclasses import dataclass

from desktop_chat.core.facts import Fact

GAP = "[erased]"
"""What stands in a text where words were erased."""

Span = tuple[int, int]

_AROUND_CHARACTERS = 45


@dataclass(frozen=True, slots=True)
class Place:
    """A cell of the store. `key` is the row's primary key, as a JSON list."""

    table: str
    column: str
    key: str


@dataclass(frozen=True, slots=True)
class Mention:
    """Words in a stored text, which may or may not mean what is being forgotten."""

    place: Place
    text: str
    spans: tuple[Span, ...]
    where: str = ""
    """For people to read: "Oda, in an imported chat"."""

    @property
    def excerpt(self) -> str:
        """One line, around the first of the words."""
        start = max(0, self.spans[0][0] - _AROUND_CHARACTERS) if self.spans else 0
        end = start + 3 * _AROUND_CHARACTERS
        shown = " ".join(self.text[start:end].split())
        return "…" * bool(start) + shown + "…" * (end < len(self.text))


@dataclass(frozen=True, slots=True)
class Erasure:
    facts: tuple[Fact, ...] = ()
    messages_changed: int = 0
    lessons_deleted: int = 0
    """Taught prompts, taught replies and corrections."""
    others_changed: int = 0
    """Titles, descriptions and the like."""
    retrain: tuple[str, ...] = ()
    """The learned personas whose weights may still hold the words."""
    further: tuple[Mention, ...] = ()
    """What has the same words and was left as it is."""
    unfinished: str = ""
    """Why copies of the words are still on disk, if they are."""

    @property
    def amounts(self) -> str:
        """Such as "2 facts and words in 3 messages"; empty if nothing changed."""
        parts = [
            f"{lead}{number:,} {one if number == 1 else many}"
            for number, lead, one, many in (
                (len(self.facts), "", "fact", "facts"),
                (self.lessons_deleted, "", "taught reply", "taught replies"),
                (self.messages_changed, "words in ", "message", "messages"),
                (self.others_changed, "words in ", "other place", "other places"),
            )
            if number
        ]
        return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
