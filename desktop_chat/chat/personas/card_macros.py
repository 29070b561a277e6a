"""The `{{…}}` macros of character cards, as version 3 of the format defines them."""

import random
import re

from desktop_chat.importers.cards import Card

_INNERMOST = re.compile(r"\{\{((?:[^{}]|\{(?!\{))*)\}\}")
_MOST_NESTED = 8
_DICE = re.compile(r"(?:(\d?)d)?(\d{1,6})", re.IGNORECASE)


def fill_macros(text: str, card: Card) -> str:
    """Choices are seeded by the text, so a card always gives the same persona."""
    rng, name = random.Random(text), card.nickname or card.name
    text = re.sub(r"<(?:char|bot)>", "{{char}}", text, flags=re.IGNORECASE)
    text = re.sub(r"(?:\{\{user\}\}|<user>)['’]s", "your", text, flags=re.IGNORECASE)
    text = re.sub(r"<user>", "you", text, flags=re.IGNORECASE)
    for _ in range(_MOST_NESTED):
        text = _INNERMOST.sub(lambda macro: _value(macro[1], name, rng), text)
    return re.sub(r"(?<=\S)  +", " ", text).strip()


def _value(macro: str, name: str, rng: random.Random) -> str:
    """Comments, hidden keys and macros that need another app's state give nothing."""
    kind, _, argument = macro.partition(":")
    match kind.strip().lower():
        case "char":
            return name
        case "user":
            return "you"
        case "random" | "pick":
            has_colons = argument.startswith(":")
            options = argument[1:].split("::") if has_colons else re.split(r"(?<!\\),", argument)
            return rng.choice(options).replace("\\,", ",").strip()
        case "roll" if dice := _DICE.fullmatch(argument.strip(": ")):
            count, sides = int(dice[1] or 1), int(dice[2])
            return str(sum(rng.randint(1, max(sides, 1)) for _ in range(count)))
        case "reverse":
            return argument[::-1]
        case "newline":
            return "\n"
    return ""
