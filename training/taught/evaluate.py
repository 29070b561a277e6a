"""Measure taught and built-in replies through the code that the app runs.

python -m training.taught.evaluate MEASURE... [--validation]
"""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence

from desktop_chat.chat.built_in.pleasantries import small_talk_intent
from desktop_chat.chat.built_in.world_questions import asks_about_the_world
from desktop_chat.chat.taught.matching.matcher import Match, Matcher
from desktop_chat.chat.taught.matching.readers import Reader, choose_reader
from desktop_chat.chat.taught.matching.words import plain_words
from training.taught import corpora
from training.taught.corpora import Examples
from training.taught.detectors import written_examples

Figures = dict[str, float]


class Taught:
    """A matcher with one lesson for each label."""

    def __init__(self, examples: Examples, reader: Reader | None = None) -> None:
        lessons: dict[str, list[str]] = {}
        for prompt, label in examples:
            lessons.setdefault(label, []).append(prompt)
        reader = reader or choose_reader(multilingual=False)
        words = [plain_words(prompt) for prompts in lessons.values() for prompt in prompts]
        self.matcher = Matcher(list(lessons.values()), reader.read(words), reader)
        self._labels = list(lessons)

    def label(self, match: Match | None) -> str | None:
        return None if match is None else self._labels[match.lesson]

    def answers(self, texts: Iterable[str]) -> list[str | None]:
        return [self.label(self.matcher.match(text)) for text in texts]

    def accuracy(self, examples: Examples) -> Figures:
        marks = []
        for text, label in examples:
            found = self.matcher.closest(text)
            fired = found is not None and self.matcher.is_meant(text, found)
            marks.append((self.label(found) == label, fired))
        return {
            "best_guess_right": percent(right for right, _ in marks),
            "right": percent(right and fired for right, fired in marks),
            "wrong": percent(fired and not right for right, fired in marks),
        }

    def left_alone(self, texts: Iterable[str]) -> float:
        return percent(answer is None for answer in self.answers(texts))


def percent(marks: Iterable[object]) -> float:
    counted = [bool(mark) for mark in marks]
    return round(100 * sum(counted) / len(counted), 1)


def clinc(validation: bool) -> Figures:
    taught = Taught(corpora.clinc_ten_shot())
    split = "valid" if validation else "test"
    outside = ("oos_val", "oos_train") if validation else ("oos_test",)
    chat = taught.answers(corpora.everyday_chat(split, 800))
    # CLINC150 teaches "how are you" and "what are your hobbies", which Persona-Chat does ask.
    excused = {None, *corpora.clinc_domains()["small_talk"]}
    return taught.accuracy(corpora.clinc("val" if validation else "test")) | {
        "out_of_scope_left_alone": taught.left_alone(
            text for part in outside for text, _ in corpora.clinc(part)
        ),
        "persona_chat_left_alone": percent(answer is None for answer in chat),
        "persona_chat_left_alone_or_small_talk": percent(answer in excused for answer in chat),
        "written_chat_left_alone": taught.left_alone(corpora.written_messages(split, 800)),
    }


def held_out_domains(_: bool) -> Figures:
    """More out-of-scope queries for tuning: CLINC150's validation queries of domains not taught."""
    domains = list(corpora.clinc_domains().values())
    answers: list[str | None] = []
    for fold in range(3):
        held_out = {intent for intents in domains[fold::3] for intent in intents}
        taught = Taught([pair for pair in corpora.clinc_ten_shot() if pair[1] not in held_out])
        queries = [text for text, intent in corpora.clinc("val") if intent in held_out]
        answers += taught.answers(queries[::3])
    return {"left_alone": percent(answer is None for answer in answers)}


def personality_chat(validation: bool) -> Figures:
    groups = list(enumerate(corpora.personality_chat()))
    asked = slice(5, 15) if validation else slice(15, 25)
    questions = [(text, str(group)) for group, wordings in groups for text in wordings[asked]]
    figures: Figures = {}
    for count in (1, 5):
        taught = Taught([(text, str(group)) for group, texts in groups for text in texts[:count]])
        figures |= {f"{name}_{count}": value for name, value in taught.accuracy(questions).items()}
    return figures


def russian(validation: bool, *, multilingual: bool = False) -> Figures:
    examples, questions = corpora.russian("train"), corpora.russian("test")
    if validation:
        examples, questions = corpora.russian_validation()
    return Taught(examples, choose_reader(multilingual=multilingual)).accuracy(questions)


def one_wording(validation: bool) -> Figures:
    """Each prompt is taught alone."""
    cases = corpora.rewordings("tuning" if validation else "test")
    fired: dict[str, list[str | None]] = {"same": [], "other": [], "chat": []}
    chat = corpora.written_messages("valid" if validation else "test", 20 * len(cases))
    for number, (prompt, case) in enumerate(cases.items()):
        taught = Taught([(prompt, prompt)])
        for kind, texts in (case | {"chat": chat[number :: len(cases)]}).items():
            fired[kind] += taught.answers(texts)
    return {f"fires_on_{kind}": percent(answers) for kind, answers in fired.items()}


def built_in(_: bool) -> Figures:
    chat = corpora.everyday_chat("test", 800)
    examples = written_examples("world_question")
    asked = {
        "found": examples["held_out_yes"],
        "on_near_misses": examples["held_out_no"],
        "on_persona_chat": chat,
    }
    figures = {
        f"world_question_{name}": percent(map(asks_about_the_world, texts))
        for name, texts in asked.items()
    }
    figures["small_talk_on_persona_chat"] = percent(small_talk_intent(text, "") for text in chat)
    return figures


MEASURES: dict[str, Callable[[bool], Figures]] = {
    "clinc": clinc,
    "held-out-domains": held_out_domains,
    "personality-chat": personality_chat,
    "russian": russian,
    "russian-multilingual": lambda validation: russian(validation, multilingual=True),
    "one-wording": one_wording,
    "built-in": built_in,
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=MEASURES)
    parser.add_argument("--validation", action="store_true", help="use the splits for tuning")
    options = parser.parse_args(arguments)
    for name in options.measures:
        print(json.dumps({"measure": name} | MEASURES[name](options.validation)), flush=True)


if __name__ == "__main__":
    main()
