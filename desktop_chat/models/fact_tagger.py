"""The fact tagger: a fine-tuned MiniLM that reads a message together with the turn before.

For each word it scores whether a clause starts there, its kind and whether it is lasting, whether
a span starts or goes on, the span's relation and mode, whether it is what a question asks for, and
which other word it is about. For the message it scores how it is meant. Given a known fact in
place of the turn before, it scores whether the message ends that fact.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from desktop_chat.models.encoders import Tokens, Vectors, softmax, tokenise, tuned

NAME = "facts"
POINTER, REACH = 32, 12
"""The width of a word's query and key, and how many words of distance are told apart."""
POINTER_OUTPUTS = 2 * POINTER + 2 * REACH + 1
_KNOWN, _WORDS_BEFORE = "§", 20

Labels = Mapping[str, Sequence[str]]


class Passage(NamedTuple):
    before: str
    text: str
    starts: Sequence[int] = ()
    """Where each word of the text begins."""


def tag(passages: Sequence[Passage]) -> list[dict[str, Vectors]]:
    """Probabilities by head: (labels,) for the passage's heads, and (words, labels) for the rest.

    `subject` holds scores, (words, words). A word whose subject is unsaid points at itself.
    """
    network, tokens = tuned(NAME), tokens_of(passages)
    found = []
    for passage, its_tokens, scores in zip(passages, tokens, network.read(tokens), strict=True):
        outputs = scores.tokens[first_tokens(its_tokens, passage.starts)]
        heads = by_head(scores.text, network.notes["text"]) | by_head(outputs, labels())
        chances = {name: softmax(logits) for name, logits in heads.items()}
        found.append(chances | {"subject": subject_scores(outputs)})
    return found


def labels() -> Labels:
    """The names of each word head's outputs."""
    found: Labels = tuned(NAME).notes["words"]
    return found


def meanings() -> Sequence[str]:
    found: Sequence[str] = tuned(NAME).notes["text"]["meaning"]
    return found


def as_known(fact: str) -> str:
    """What stands in place of the turn before, to ask whether a message ends the fact."""
    return f"{_KNOWN} {fact}"


def tokens_of(passages: Sequence[Passage]) -> list[Tokens]:
    # The tokenizer drops line breaks, which are all that ends many a typed sentence.
    return tokenise([(_lead_in(one.before), one.text.replace("\n", "¶")) for one in passages])


def _lead_in(before: str) -> str:
    """Of a turn, only its last question: the rest costs time, and seldom changes a reading."""
    if not before.startswith(_KNOWN):
        asked, mark, _ = before.rpartition("?")
        before = re.split(r"[.!?\n]", asked.rstrip("?!"))[-1] + mark
    return " ".join(before.split()[-_WORDS_BEFORE:])


def first_tokens(tokens: Tokens, starts: Sequence[int]) -> list[int]:
    """The place of each word's first token. Words that were cut off get the closing mark's."""
    places = [*tokens.in_text(1), len(tokens.ids) - 1]
    ends = [tokens.spans[place][1] for place in places[:-1]]
    return [places[bisect_right(ends, start)] for start in starts]


def by_head(outputs: Any, heads: Labels) -> dict[str, Any]:
    """Cuts an array or a tensor along its last axis."""
    ends = np.cumsum([len(names) for names in heads.values()])
    return {
        head: outputs[..., end - len(names) : end]
        for (head, names), end in zip(heads.items(), ends, strict=True)
    }


def subject_scores(outputs: Any) -> Any:
    """(..., words, outputs) to (..., words, words), for an array or a tensor."""
    own = outputs[..., -POINTER_OUTPUTS:]
    queries, keys = own[..., :POINTER], own[..., POINTER : 2 * POINTER]
    places = np.arange(outputs.shape[-2])
    distances = np.clip(places - places[:, None], -REACH, REACH) + REACH + 2 * POINTER
    return queries @ keys.swapaxes(-1, -2) / POINTER**0.5 + own[..., places[:, None], distances]
