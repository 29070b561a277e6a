"""Putting the memory network's short answers into sentences."""

from typing import TYPE_CHECKING

from desktop_chat.chat.stories.detect import phrasebook
from desktop_chat.models.story import Mention, Query, Story, lexicon

if TYPE_CHECKING:
    from desktop_chat.models.story import Answer

_MAX_QUOTED = 4


def word_answer(story: Story, query: Query, answer: "Answer") -> str:
    """The answer, how sure it is, and the sentences that it used."""
    book = phrasebook()
    if not answer.is_known:
        return book["replies"]["unknown"][0]
    slots = query.mentions
    named = [story.mentions[number] for number in answer.numbers]
    subject = slots.get(1, Mention(""))
    is_plural = (
        subject.determiner and subject.key.endswith("s") and not subject.key.endswith(("ss", "us"))
    )
    forms = book["answers"].get(query.pattern, {})
    text = forms.get(answer.text, forms.get("*", "{answer}")).format(
        *(_definite(slots[n]) if n in slots else "" for n in range(4)),
        answer=_listed([_definite(mention) for mention in named]) or answer.text,
        at=_as_place(named[0]) if named else f"in the {answer.text}",
        at2=_as_place(slots[2]) if 2 in slots else "",
        steps=", then ".join(book["steps"].get(step, step) for step in answer.text.split(",")),
        **{"is": "are" if is_plural else "is"},
    )
    # A network's 100% is only rounding.
    sure = f"I'm {min(round(100 * answer.probability), 99)}% sure"
    quoted = _listed([f"“{line.rstrip('.;')}”" for line in answer.evidence[-_MAX_QUOTED:]])
    return f"{text[0].upper()}{text[1:]}. {sure}{f', going by {quoted}' if quoted else ''}."


def _definite(mention: Mention) -> str:
    return f"the {mention.text}" if mention.determiner else mention.text


def _as_place(mention: Mention) -> str:
    kinds = lexicon().kinds
    if not mention.determiner and mention.key in ("home", "work", "school"):
        return f"at {mention.text}"
    if (mention.text,) in kinds["anywhere"]:
        return mention.text
    after = {"into": "in", "onto": "on"}.get(mention.after, mention.after)
    if (after,) not in kinds["on"]:
        usual = phrasebook()["prepositions"].items()
        noun = mention.key.split()[-1]
        after = next((word for word, nouns in usual if noun in nouns.split()), "in")
    return f"{after} {_definite(mention)}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
