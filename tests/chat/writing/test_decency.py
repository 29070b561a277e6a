import pytest

from desktop_chat.chat.writing.decency import has_slur, is_decent, is_sexual


@pytest.mark.parametrize(
    "text",
    [
        "We assess the class in Scunthorpe, Essex, then have a cocktail.",
        "My Maine coon graduated magna cum laude.",
        "Uncle Dick is reading Moby Dick.",
        "I was tied up at work, so a police escort would be nice.",
        "The therapist sniggered at my shiitake and grape analysis.",
        "It's a chink in the armour, but the kitchen is spic and span.",
        "That sucks. It cost $455 for 717 seats in row A55.",
        "Spices from Japan, Niger, Nigeria and Pakistan; a title for the cockpit.",
        "Купи хлеба, не надо себя оскорблять.",
        "",
    ],
)
def test_ordinary_words_raise_no_alarm(text):
    assert is_decent(text)


@pytest.mark.parametrize("text", ["you FAGGOTS", "what a r3tard", "a porch-monkey", "ты пидорас"])
def test_slurs_are_found_through_case_plurals_and_disguises(text):
    assert has_slur(text)
    assert not is_decent(text)


@pytest.mark.parametrize("text", ["send nudes", "Watch p0rn with me", "I'm so hornyyyy"])
def test_sexual_content_is_found(text):
    assert is_sexual(text)
    assert not has_slur(text)


@pytest.mark.parametrize("text", ["sh!t", "f*ck that", "_fucking_ hell", "ｆｕｃｋ", "what an a$$"])
def test_swearing_is_indecent_but_no_slur(text):
    assert not is_decent(text)
    assert not has_slur(text)


def test_an_innocent_phrase_excuses_only_its_own_words():
    assert has_slur("my maine coon and that coon next door")
