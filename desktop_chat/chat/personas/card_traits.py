"""A card's labelled lists of traits, such as `[Wren's body= "grey eyes"]`, as sentences."""

import re
from collections.abc import Iterator

from desktop_chat.importers.reading import wordings

# A label with its list after = or :, or in round brackets as W++ writes it.
_LABELLED = re.compile(
    r"(?:^|(?<=[\[{;)]))[ \t*-]*+(?:(?P<owner>[^\[\]{}();:=\n]{1,60}?)['’]s )?"
    r"(?P<label>[^\W\d_][\w ]{1,20}?)\** ?"
    r"(?:[=:]\**(?P<listed>[^\[\]{};\n]+)|\((?P<held>[^()\n]+)\))",
    re.MULTILINE,
)
_MOST_WORDS = 4


def trait_facts(text: str, names: list[str]) -> list[str]:
    """Looks come first, as they are asked about most. Someone else's list gives nothing."""
    looks: list[str] = []
    others: list[str] = []
    known = wordings("cards")
    for found in _LABELLED.finditer(text):
        if found["owner"] and found["owner"] not in names:
            continue
        label = re.sub(r" colou?r$", "", found["label"].strip().lower())
        label = "eyes" if label == "eye" else label
        items = list(_items(found["listed"] or found["held"]))
        if label in known["looks"]:
            looks += _looks(items)
        elif label in (*known["singular_features"], *known["plural_features"]):
            looks += _looks([f"{item.lower().removesuffix(f' {label}')} {label}" for item in items])
        for sentence, labels in known["sentences"].items():
            if label in labels:
                others += filter(None, (_filled(sentence, label, item) for item in items))
    return looks + others


def _items(listed: str) -> Iterator[str]:
    """Longer items are prose, which would not fit a sentence's frame."""
    for item in re.findall(r'["“]([^"“”]+)["”]', listed) or re.split(r"[,+]", listed):
        if 0 < len(item.split()) <= _MOST_WORDS:
            yield item.strip(" .")


def _looks(items: list[str]) -> Iterator[str]:
    """One sentence for each feature: a second about the hair would replace the first."""
    known = wordings("cards")
    described: dict[str, list[str]] = {}
    for item in items:
        quality, _, feature = item.lower().rpartition(" ")
        if quality:
            described.setdefault(feature, []).append(quality)
    for feature, qualities in described.items():
        for kind, verb in (("singular_features", "is"), ("plural_features", "are")):
            if feature in known[kind]:
                yield f"My {feature} {verb} {' and '.join(dict.fromkeys(qualities))}."


def _filled(sentence: str, label: str, item: str) -> str:
    if label == "age":
        years = re.fullmatch(r"(\d{1,4})(?: years?(?: old)?)?", item)
        return sentence.format(years[1]) if years else ""
    if sentence.startswith("I am {") and label != "nationality":
        item = item.lower()
    has_article = item.startswith(("a ", "an ", "the "))
    article = "" if has_article else "an " if item[:1] in "aeiou" else "a "
    return sentence.format(item, a=article + item)
