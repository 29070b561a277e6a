"""What a character card gives a persona: facts in the first person, and example replies."""

import re
from itertools import pairwise

from desktop_chat.chat.personas.card_macros import fill_macros
from desktop_chat.chat.personas.card_traits import trait_facts
from desktop_chat.importers.cards import Card
from desktop_chat.knowledge.english import lexicon, sentences

MAX_FACTS = 40
MAX_FACT_CHARACTERS = 200

_IRREGULAR = {"is": "am", "was": "was", "has": "have", "does": "do", "doesn't": "don't"}
_ANOTHER_CLAUSE = re.compile(r"\b(he|she|him|you)\b|\b(and|but) (?!\w+ss\b)\w+s (\w)", re.I)


def card_facts(card: Card) -> list[str]:
    """Only plain sentences and labelled traits are turned: a wrong fact is worse than none."""
    called = [card.name, *card.name.split()[:1], card.nickname or card.name]
    names = "|".join(map(re.escape, called))
    about = re.compile(rf"(?:{names}|He|She) ((?:never |always |often )?)([\w']+s|doesn't) (.+)")
    facts = []
    text = f"{fill_macros(card.about, card)}\n{fill_macros(card.personality, card)}"
    for line in text.splitlines():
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
    facts += trait_facts(text, called)
    return [fact for fact in dict.fromkeys(facts) if len(fact) <= MAX_FACT_CHARACTERS][:MAX_FACTS]


def card_replies(card: Card) -> list[tuple[str, str]]:
    pairs = [
        (fill_macros(prompt.text, card), fill_macros(reply.text, card))
        for prompt, reply in pairwise(card.examples)
        if (prompt.sender, reply.sender) == ("user", "char")
        if prompt.conversation == reply.conversation
    ]
    return [pair for pair in pairs if all(pair)]
