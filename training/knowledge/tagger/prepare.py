"""Mix the labelled real turns with made-up messages, into one file of examples.

python -m training.knowledge.tagger.prepare runs/knowledge/examples.xz

With --further it makes a short lesson for the shipped tagger: every made-up message that it
misreads, and a sample of everything else, so that it forgets nothing.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from desktop_chat.knowledge.english.phrasing import fill, sentence
from desktop_chat.knowledge.english.splitting import WORD, sentence_ranges
from desktop_chat.knowledge.english.vocabulary import lexicon
from desktop_chat.knowledge.graph.ontology import relations
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.models.fact_tagger import Passage, as_known, tag
from training.knowledge.grammar.messages import Messages
from training.knowledge.grammar.mixing import Mixer
from training.knowledge.grammar.sampling import Grammar
from training.knowledge.tagger.examples import TEXT_HEADS, WORD_HEADS, Example, write_examples
from training.knowledge.tagger.real import Turn, as_example, labelled_sheets
from training.knowledge.tagger.sheets import TEST_SHEET, TUNING_SHEET

_SHARES = {"plain": 0.63, "told": 0.12, "framed": 0.1, "answer": 0.03, "change": 0.12}
_REWORDINGS = 2
_MADE_UP_REVISED = 0.15
"""The share of what it knows that a further lesson goes over again."""
_SWAPPED = {"name": "$Name", "named": "$Name", "home": "$city", "origin": "$city", "age": "$age"}
_SWAPPED |= {"upbringing": "$city", "job": "a $job", "employer": "$employer", "likes": "$liked"}
_OTHER_LANGUAGES = Path(__file__).parents[2] / "danger" / "examples"


def examples(count: int, rng: random.Random) -> tuple[list[Example], list[Example]]:
    """Those from real turns, and `count` made-up ones."""
    held_back = (TEST_SHEET, TUNING_SHEET)
    turns = [t for n, sheet in labelled_sheets().items() if n not in held_back for t in sheet]
    grammar = Grammar(rng, set(shared_encoder().tokenizer.get_vocab()), _mined(turns))
    real = list(filter(None, map(as_example, turns)))
    singles = [one for example in real for one in _sentences(example)]
    telling = [one for one in singles if _holds_a_fact(one)]
    talk = [one for one in singles if one.whole and not _holds_a_fact(one) and len(one.words) < 20]
    print(f"{len(real)} of {len(turns)} real turns, with {len(telling)} sentences that hold facts")

    reworded = (_with_other_values(turn, grammar) for turn in turns * _REWORDINGS if turn.triples)
    retyped = [*filter(None, map(as_example, reworded)), *telling * 2]
    real += [_hastily_typed(one, rng) for one in retyped + rng.sample(talk, len(talk) // 2)]
    real += [*_leaving_facts_standing(turns, rng), *_in_other_languages()]
    messages = Messages(Mixer(grammar), talk)
    kinds = rng.choices(list(_SHARES), list(_SHARES.values()), k=count)
    made_up = [getattr(messages, kind)() for kind in kinds]
    for example in made_up:
        if not example.before and rng.random() < 0.45:
            example.before = rng.choice(talk).text
    return _aligned(real), _aligned(made_up)


def _aligned(found: list[Example]) -> list[Example]:
    return [one for one in found if len(one.words) in (0, len(WORD.findall(one.text)))]


def _misread(found: list[Example]) -> Iterator[bool]:
    """For each, whether the shipped tagger prefers another label anywhere in it."""
    starts = ([word.start() for word in WORD.finditer(one.text)] for one in found)
    passages = [Passage(one.before, one.text, at) for one, at in zip(found, starts, strict=True)]
    for example, scores in zip(found, tag(passages), strict=True):
        read = [
            (label, names[scores[head].argmax()])
            for head, names in TEXT_HEADS.items()
            if (label := example.whole.get(head))
        ] + [
            (word[head], names[scores[head][at].argmax()])
            for head, names in WORD_HEADS.items()
            for at, word in enumerate(example.words)
            if word.get(head) in names
        ]
        yield any(wanted != given for wanted, given in read)


def _mined(turns: list[Turn]) -> dict[str, list[str]]:
    """Real values, to fill the grammar's slots."""
    values = defaultdict(set)
    for triple in (triple for turn in turns for triple in turn.triples):
        if re.fullmatch(r"[A-Za-z ]+", triple.value):
            values[triple.relation].add(triple.value)
    verbs = lexicon().verbs - {"be", "have", "do", "like", "love", "teach"}
    habits = (value.partition(" ") for value in values["does"])
    return {
        "mined_liked": sorted(values["likes"]),
        "mined_has": sorted(value for value in values["has"] if value.startswith("a ")),
        "mined_job": sorted(value[2:] for value in values["job"] if value.startswith("a ")),
        "mined_habit": sorted(f"{verb}~ {rest}" for verb, _, rest in habits if verb in verbs),
    }


def _sentences(example: Example) -> Iterator[Example]:
    """Each on its own, as people mostly write to a companion."""
    at = 0
    for start, end in sentence_ranges(example.text):
        text = example.text[start:end].strip()
        words = example.words[at : (at := at + len(WORD.findall(text)))]
        yield Example(text, words, example.whole, "" if start else example.before)


def _holds_a_fact(example: Example) -> bool:
    return any(word.get("lasting") == "yes" for word in example.words)


def _with_other_values(turn: Turn, grammar: Grammar) -> Turn:
    text, triples = turn.text, []
    for triple in turn.triples:
        rule = _SWAPPED.get(triple.relation.rstrip("-<"))
        fits = triple.relation != "job" or triple.value.startswith(("a ", "an "))
        if rule and fits and text.count(triple.value) == 1 and grammar.rng.random() < 0.7:
            value = grammar.plain(rule)
            text, triple = text.replace(triple.value, value), triple._replace(value=value)
        triples.append(triple)
    return replace(turn, text=text, triples=tuple(triples))


def _hastily_typed(example: Example, rng: random.Random) -> Example:
    text, words = example.text, example.words
    if rng.random() < 0.35 and len(words) > 1 and text[-1] in ".!?":
        text, words = text[:-1], words[:-1]
    return replace(example, text=text.lower() if rng.random() < 0.4 else text, words=words)


def _leaving_facts_standing(turns: list[Turn], rng: random.Random) -> Iterator[Example]:
    """A speaker's next turn, and one that shares the value, nearly never end what was told."""
    changeless = [t for t in turns if all(one.relation in relations() for one in t.triples)]
    by_word = defaultdict(list)
    for turn in changeless:
        for word in dict.fromkeys(turn.text.lower().split()):
            by_word[word].append(turn)
    for turn, later in zip(changeless, changeless[2:], strict=False):
        for _, relation, value in [one for one in turn.triples if one.subject.lower() == "i"][:1]:
            known = as_known(sentence(fill(relations()[relation].says, "I", V=value)))
            alike = rng.choice(by_word.get(value.lower().split()[-1], [turn]))
            for news in (later, alike, rng.choice(changeless)):
                yield Example(news.text, [], {"ends": "no"}, known)


def _in_other_languages() -> Iterator[Example]:
    for language in ("de", "es", "fr", "it", "pt"):
        for line in (_OTHER_LANGUAGES / f"language-{language}.txt").read_text("utf-8").splitlines():
            if text := line.partition(" | ")[2]:
                words = [{"lasting": "no"} for _ in WORD.findall(text)]
                yield Example(text, list(map(dict, words)), {"meaning": "foreign"})


def main(file: Path, made_up: int, seed: int, further: bool) -> None:
    rng = random.Random(seed)
    real, invented = examples(made_up, rng)
    if further:
        judged = zip(invented, _misread(invented), strict=True)
        invented = [one for one, wrong in judged if wrong or rng.random() < _MADE_UP_REVISED]
        real = rng.sample(real, min(len(real), len(invented) // 2))
    print(f"{len(real)} examples from real turns, and {len(invented)} made up")
    write_examples(real + invented, file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--made-up", type=int, default=120_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--further", action="store_true")
    main(**vars(parser.parse_args()))
