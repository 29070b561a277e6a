import pytest

from desktop_chat.chat.personas.card_macros import fill_macros
from desktop_chat.chat.personas.cards import card_facts
from desktop_chat.importers.cards import Card


def card(description=""):
    return Card("Oswin Reed", description, "", (), nickname="Oz")


@pytest.mark.parametrize(
    ("written", "possible"),
    [
        ("I'm {{char}}, or <CHAR>.", {"I'm Oz, or Oz."}),
        ("Hi {{// be gruff, {{char}}}} there{{hidden_key:boat}}{{comment: x}}", {"Hi there"}),
        (r"{{random:Well\, hi,Hello}} {{user}}", {"Well, hi you", "Hello you"}),
        ("{{pick::a, b::{{char}}}}", {"a, b", "Oz"}),
        ("{{roll:d2}} {{reverse:on}} {a} {{idle_duration}}", {"1 no {a}", "2 no {a}"}),
    ],
)
def test_no_macro_is_shown_raw(written, possible):
    assert fill_macros(written, card()) in possible


@pytest.mark.parametrize(
    "traits",
    [
        '[Oswin\'s body= "green eyes", "old coat"]\n[{{char}}\'s Personality= "gruff"]',
        '[character("Oz"){Eyes("Green") Mind("gruff")}]',
        "Eye colour: green\n- **Personality:** gruff\nScenario: a storm",
        "[Appearance: green eyes; Traits: gruff; Genre: fantasy]\n[Mia's body= blue eyes]",
    ],
)
def test_labelled_traits_become_facts_and_example_dialogues_do_not(traits):
    description = f"{traits}\n<START>\n{{{{char}}}}: Hm.\nI live on the moon."
    assert card_facts(card(description)) == ["My eyes are green.", "I am gruff."]
