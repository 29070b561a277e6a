import pytest

from desktop_chat.core.errors import UserError


def activity(title, minute, answer=None):
    record = {"header": "Gemini Apps", "title": title, "time": f"2026-01-02T10:0{minute}:00Z"}
    return record | ({"safeHtmlItem": [{"html": answer}]} if answer else {})


@pytest.mark.parametrize("label", ["Prompted ", "Prompted\u00a0", "Eingegebener Prompt: "])
def test_prompts_come_oldest_first_with_their_answers_as_text(texts, label):
    listed = "<p>Two\nways:</p>\n<ul><li><b>boil</b> it</li><li>fry &amp; salt</li></ul>"
    records = [
        activity(f"{label}and you", 3),
        activity("Used an extension", 2),
        activity(f"{label}an egg?", 1, listed),
        activity(f"{label}an apple?", 0, "Raw.<br>\nAlways."),
    ]
    answer = "Two ways:\nboil it\nfry & salt"
    assert texts(records) == ["an apple?", "Raw.\nAlways.", "an egg?", answer, "and you"]


def test_a_label_that_cannot_be_told_from_the_prompt_is_refused(texts):
    with pytest.raises(UserError, match="language to English"):
        texts([activity("Gevraagd hoe laat is het", 0, "Laat.")])
