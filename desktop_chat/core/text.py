"""Cutting text into sentences, and telling its script."""

import re

SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b[DdMmSs][rts]\.)(?<!\b[Mm]rs\.)\s+|\n\s*"
)
_END_OF_LATIN = "\u0250"


def sentences(text: str) -> list[str]:
    """Each keeps its closing marks. An initial or a title such as "Dr." ends none."""
    return [part.strip() for part in SENTENCE_END.split(text) if part.strip()]


def is_latin(text: str) -> bool:
    """Whether most letters are in the Latin script, the only one that the encoders read."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(letter < _END_OF_LATIN for letter in letters) >= len(letters)


def last_words(text: str, count: int) -> str:
    return " ".join(text.split()[-count:])
