"""What a character card gives a persona: facts in the first person, and example replies."""

import re
from itertools import pairwise

from desktop_chat.importers.cards import Card
from desktop_chat.knowledge.english.lexicon import lexicon
from desktop_chat.knowledge.english.words import sentences

MAX_FACTS = 40
MAX_FACT_CHARACTERS = 200

_IRREGULAR = {"is": "am", "was": "was", "has": "have", "does": "do", "doesn't": "don't"}
_ANOTHER_CLAUSE = re.compile(r"\b(he|she|him|you)\b|\b(and|but) (?!\w+ss\b)\w+s (\w)", re.I)


def fill_names(text: str, card: Card) -> str:
    text = re.sub(r"\{\{char\}\}|<BOT>", lambda _: card.name, text, flags=re.IGNORECASE)
    text = re.sub(r"(?:\{\{user\}\}|<USER>)['’]s", "your", text, flags=re.IGNORECASE)
    return re.sub(r"\{\{user\}\}|<USER>", "you", text, flags=re.IGNORECASE)


def card_facts(card: Card) -> list[str]:
    """Only plain sentences about the character are turned: a wrong fact is worse than none."""
    names = "|".join(map(re.escape, [card.name, *card.name.split()[:1]]))
    about = re.compile(rf"(?:{names}|He|She) ((?:never |always |often )?)([\w']+s|doesn't) (.+)")
    facts = []
    for line in fill_names(f"{card.description}\n{card.personality}", card).splitlines():
        for sentence in sentences(line):
            if sentence.startswith(("I ", "I'm ", "My ")):
                facts.append(sentence)
            elif found := about.fullmatch(sentence):
                adverb, verb, rest = found.groups()
                if cut := _ANOTHER_CLAUSE.search(rest):
                    rest = rest[: cut.start()].rstrip(" ,") + "." if cut[2] else ""
                rest = re.sub(r"\b(?:his|her)(?= \w)", "my", rest)
                if rest:
                    facts.append(f"I {adverb}{_IRREGULAR.get(verb) or lexicon().base(verb)} {rest}")
    return [fact for fact in facts if len(fact) <= MAX_FACT_CHARACTERS][:MAX_FACTS]


def card_replies(card: Card) -> list[tuple[str, str]]:
    return [
        (fill_names(prompt.text, card), fill_names(reply.text, card))
        for prompt, reply in pairwise(card.examples)
        if (prompt.sender, reply.sender) == ("user", "char") and prompt.text and reply.text
        if prompt.conversation == reply.conversation
    ]
