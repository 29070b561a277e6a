"""Putting facts into sentences, in the right person."""

import random
import re

from desktop_chat.knowledge.english.splitting import WORD, first_word, fold, listed, words
from desktop_chat.knowledge.english.vocabulary import ontology_file

_IRREGULAR = {
    "be": ("am", "is", "are"),
    "was": ("was", "was", "were"),
    "have": ("have", "has", "have"),
    "do": ("do", "does", "do"),
}
_OWNERS = {"I": "my", "you": "your"}

_VOWEL_SOUND = re.compile(r"(?!one\b|once\b|eu)[aeio]|u(?!n[iv]|s|x|k)")


def third_person(verb: str) -> str:
    if re.search(r"(s|sh|ch|x|o)$", verb):
        return f"{verb}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + "s"


def possessive(subject: str) -> str:
    return _OWNERS.get(subject, f"{subject}'s")


def fill(
    template: str, subject: str, plural: bool = False, positive: bool = True, **parts: str
) -> str:
    """As in relations.json, {S} is the subject, {P} its possessive, and `verb~` agrees."""
    person = 0 if subject == "I" else 2 if subject == "you" or plural else 1

    def agree(match: re.Match[str]) -> str:
        verb = match[1]
        form = _IRREGULAR.get(verb, (verb, third_person(verb), verb))[person]
        if positive:
            return form
        return f"{form} not" if verb in ("be", "was") else f"{_IRREGULAR['do'][person]}n't {verb}"

    if "{V}~" in template:  # The value is a verb phrase, and its first word agrees.
        verb, _, parts["V"] = parts["V"].partition(" ")
        template = template.replace("{V}~", f"{verb}~ {{V}}" if parts["V"] else f"{verb}~")
    if not positive and "~" not in template:
        template = template.replace("is {V}", "is not {V}").replace("grew", "didn't grow")
    # "I live near Bath" has its own preposition.
    if first_word(parts.get("V", "")) in listed("preposition") | listed("abroad"):
        template = re.sub(r" (in|at) \{V\}", " {V}", template)
    return re.sub(r"(\w+)~", agree, template).format(S=subject, P=possessive(subject), **parts)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    text = re.sub(r"\bi\b(?!\.)", "I", text.strip(" ,;:"))
    return capitalised(text) + ("" if text.endswith((".", "!", "?")) else ".")


def inside_sentence(text: str) -> str:
    """The sentence as part of a longer one. A name keeps its capital."""
    text = text.rstrip(".!")
    first = first_word(text)
    return text[:1].lower() + text[1:] if first in listed("function") and first != "i" else text


def swap_persons(text: str) -> str:
    """The words as the listener says them back: "I'm on my way" is "you're on your way"."""
    swaps = ontology_file("phrases")["swaps"]
    found = list(WORD.finditer(text))
    folded = [fold(word[0]) for word in found]
    pieces, end = [], 0
    for at, word in enumerate(found):
        before = folded[at - 1] if at else ""
        if before in ("just", "also", "really", "actually", "still") and at > 1:
            before = folded[at - 2]
        new = swaps.get(f"{before} {folded[at]}") or swaps.get(folded[at], word[0])
        if folded[at] == "you" and at and before not in ("and", "but", "that", "when", "because"):
            new = "me"
        pieces += [text[end : word.start()], word[0] if word[0] == "US" else new]
        end = word.end()
    return "".join(pieces) + text[end:]


def in_words(number: int) -> str:
    return str(ontology_file("words")["number"].split()[number] if number <= 20 else number)


def listing(items: list[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def phrase(name: str, rng: random.Random, **parts: str) -> str:
    """One of the wordings in phrases.json."""
    return rng.choice(phrasings(name, **parts))


def phrasings(name: str, /, **parts: str) -> list[str]:
    capitals = {key.title(): capitalised(part) for key, part in parts.items()}
    return [text.format(**parts, **capitals) for text in ontology_file("phrases")[name]]


def contracted(text: str) -> str:
    return re.sub(r"\b([Yy]ou) are\b(?= )", r"\1're", re.sub(r"\bI am\b(?= )", "I'm", text))


def with_article(noun: str) -> str:
    if (words(noun) or ["a"])[0] in listed("article") | listed("number") | {"my", "in"}:
        return noun
    return f"{'an' if _VOWEL_SOUND.match(noun.lower()) else 'a'} {noun}"


def without_article(phrase: str) -> str:
    """ "a cat" is "cat", and "two cats" is "cats"."""
    counting = "|".join(listed("article") | listed("number") | {"any", "couple of", r"\d+"})
    return re.sub(rf"^(({counting}) )+(?=\S)", "", phrase, flags=re.IGNORECASE)


def as_name(text: str) -> str:
    """A name typed in lower case gets its capitals."""
    if not text.islower():
        return text
    small = listed("preposition") | {"the", "and", "of", "just"}
    return " ".join(w if w in small else capitalised(w) for w in text.split())
