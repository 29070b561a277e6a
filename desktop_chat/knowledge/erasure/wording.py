"""How the chat says what was erased, and lists what could be."""

import functools
import tomllib
from collections.abc import Sequence
from typing import Any

from desktop_chat.core import paths
from desktop_chat.core.erasure import Erasure, Mention
from desktop_chat.core.facts import Fact
from desktop_chat.knowledge.english import capitalised, listing, swap_persons

MOST_SHOWN = 8


@functools.cache
def script() -> dict[str, Any]:
    return tomllib.loads(paths.resource("ontology", "forgetting.toml").read_text("utf-8"))


def say(name: str, **parts: object) -> str:
    return str(script()[name]).format(**parts)


def report(erasure: Erasure) -> str:
    name = "erased_facts" if erasure.facts else "erased"
    sentences = [say(name, facts=recited(erasure.facts), amounts=erasure.amounts or "nothing")]
    if erasure.retrain:
        sentences.append(say("retrain", names=listing(list(erasure.retrain))))
    said = " ".join(filter(None, [*sentences, erasure.unfinished]))
    if not erasure.further:
        return said
    count = counted(len(erasure.further), "other place")
    return f"{said}\n{question('further', quoted(erasure.further), count=count)}"


def question(name: str, options: Sequence[str], **parts: object) -> str:
    lines = [f"({at}) {option}" for at, option in enumerate(options[:MOST_SHOWN], 1)]
    if len(options) > MOST_SHOWN:
        lines.append(say("more", count=len(options) - MOST_SHOWN))
    how = say("how_one" if len(options) == 1 else "how_many")
    return "\n".join([say(name, **parts), *lines, say(f"{name}_question", how=how)])


def quoted(mentions: Sequence[Mention]) -> list[str]:
    return [f"{mention.where}: “{mention.excerpt}”" for mention in mentions]


def recited(facts: Sequence[Fact]) -> str:
    texts = [swap_persons(f.text) if f.persona_id is None else f.text for f in facts[:MOST_SHOWN]]
    more = f" And {len(facts) - MOST_SHOWN} more." if len(facts) > MOST_SHOWN else ""
    return " ".join(map(capitalised, texts)) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
