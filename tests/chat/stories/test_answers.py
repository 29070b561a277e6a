"""The shipped network, through the code that the `story` command runs."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from desktop_chat.chat.stories.files import MAX_STORY_CLAUSES, answer_file
from desktop_chat.cli.story import story
from desktop_chat.core.errors import UserError
from desktop_chat.models.story.clauses import read_question, read_statement
from desktop_chat.models.story.model import shipped_story_model
from desktop_chat.models.story.slots import Story
from desktop_chat.models.story.words import read_resource


@pytest.fixture
def file(tmp_path):
    return tmp_path / "story.txt"


@pytest.fixture
def ask(file):
    def answers(text):
        file.write_text(text, "utf-8")
        return [answered.answer for answered in answer_file(file)]

    return answers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jane went to the store, Mike ran to the bedroom. Is Mike in the store?", "no"),
        ("Ottoline sashayed into the old mill. Where's Ottoline?", "old mill"),
        ("Ida took the brass lamp and a map. She drove to Bath. Where is the lamp?", "Bath"),
        ("Ida took the brass lamp and a map. What is she holding?", "brass lamp,map"),
        ("Ida took a map. Ida took a pen. She dropped it. How many things does Ida have?", "one"),
        ("Ida took the map. Ida gave Dr. Rao the map. Who has the map?", "Dr Rao"),
        ("Rao went home. Ida went to the pier. Ida gave him the map. Where is the map?", "pier"),
        ("The kite is in the loft. Ida seized the kite. Where is the kite?", "loft"),
        (
            "bo got the keys\nbo ran to work\nbo left the keys\nbo ran home\nwhere are they?",
            "work",
        ),
        ("Bo went to the loft. Bo left the loft. Is Bo in the loft?", "no"),
        ("Bo, Al and Will went to the pier. Then they went to the zoo. Where is Bo?", "zoo"),
        ("Bo and Al are in the loft. Al hid in the shed. Who is in the loft?", "Bo"),
        ("Bo went to the loft. Bo wants to go to the zoo. Where is Bo?", "loft"),
        ("Bo went to the loft. Bo didn't go to the zoo. Where is Bo?", "loft"),
        ("Bo is either in the loft or the shed. Is Bo in the shed?", "maybe"),
        ("Luca went to the loft. Lucas went to the shed. Where is Luca?", "loft"),
        ("Bo ran to the loft. Bo ran to the shed. Where was Bo before the shed?", "loft"),
        ("Bo ran to the loft. Bo ran to the shed. Did Bo go to the loft?", "yes"),
        ("Hens are afraid of foxes. Dot is a hen. What is Dot afraid of?", "fox"),
        (
            "The inn is north of the well. The mill is east of the inn. "
            "How do I get from the well to the mill?",
            "n,e",
        ),
    ],
)
def test_words_that_training_never_had(ask, text, expected):
    assert [answer.text for answer in ask(text)] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Where is Bo?",
        "Al went to the loft. Where is Bo?",
        "Bo left the kitchen. Where is Bo?",
        "Bo left the kitchen. Is Bo in the garden?",
        "Bo took the kite. Where is the kite?",
        "Bo went to the loft. What is Bo afraid of?",
        "Bo went to the loft. What is the meaning of life?",
    ],
)
def test_says_when_the_story_does_not_tell(ask, text):
    [answer] = ask(text)
    assert (answer.text, answer.evidence) == ("unknown", ())


def test_a_blank_line_starts_clean_and_a_question_sees_only_what_came_before(ask):
    answers = ask("Bo ran to the loft.\nWhere is Bo?\nBo ran home.\nWhere is Bo?\n \nWhere is Bo?")
    assert [answer.text for answer in answers] == ["loft", "home", "unknown"]


def test_each_hop_attends_to_its_own_sentence(ask):
    [answer] = ask("Bo took the kite. Al ran to the shed. Bo ran to the loft. Where is the kite?")
    assert answer.evidence == ("Bo took the kite.", "Bo ran to the loft.")
    assert answer.attention[0][0] > 0.9
    assert answer.attention[1][2] > 0.9


def test_a_long_story_with_a_large_cast(ask):
    crowd = "\n".join(f"Extra{n} went to the room{n}." for n in range(500))
    [answer] = ask(f"Bo ran to the loft.\nBo took the kite.\n{crowd}\nWhere is the kite?")
    assert answer.text == "loft"


def test_the_command_prints_json_lines(file):
    lines = ["1. Zoë left the kitchen.", "2. Al dropped the piñata in the café.", "Where is it?"]
    file.write_text("\r\n".join(lines), "utf-16")
    record = json.loads(CliRunner().invoke(story, [str(file), "--json"]).stdout)
    assert record["answer"] == "café"
    assert record["evidence"] == ["Al dropped the piñata in the café."]
    assert 0.9 < record["probability"] <= 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Bo ran home.\n", "no question"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text"),
        (b"Bo ran home.\n" * (MAX_STORY_CLAUSES + 1), f"line {MAX_STORY_CLAUSES + 1}"),
    ],
    ids=["no question", "binary", "too long"],
)
def test_a_bad_file_is_named_with_the_cause(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(UserError, match=f"story.txt.*{cause}"):
        list(answer_file(file))


def test_the_network_was_trained_on_every_pattern_of_the_grammar():
    grammar = read_resource("grammar.toml")
    patterns = {pattern for rules in grammar.values() for _, pattern in rules}
    rewritten = {"1 left 2", "who is in 2", "what is in 2"}
    assert patterns - rewritten <= set(shipped_story_model().config.patterns)


WORDS = "Bo Al he they it her the a went took gave left is are not to in of afraid , and where who"
jumbles = st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join)


@given(st.lists(jumbles | st.text(max_size=20), max_size=12), jumbles)
def test_any_text_can_be_told_and_asked_about(sentences, subject):
    told = Story(sentences)
    assert all(read_statement(sentence) for sentence in sentences)
    query = told.query(read_question(f"Where is {subject}?") or read_question("Where is he?"))
    [answer] = shipped_story_model().answer([(told, query)])
    assert 0 <= answer.probability <= 1
    assert set(answer.evidence) <= set(sentences)
