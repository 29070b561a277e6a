from desktop_chat.chat.voices.portrait import draw_portrait
from desktop_chat.core.facts import Fact
from desktop_chat.store.facts import add_fact
from desktop_chat.store.messages.imports import read_history


def test_a_portrait_shows_the_persons_own_habits_and_no_secret(db, persona, imported):
    day = ["Kit: the soup is ready 🍲", "Oda: lush soup innit 🦊", "Oda: is it hot? :)"]
    imported(*day * 4, *["Oda: my password is marmoset99"] * 3, encode=False)
    found = Fact(text="I am a vet.", node="persona", persona_id=persona.id, needs_review=True)
    add_fact(db, found)
    portrait = draw_portrait(db, persona, read_history(db, persona.id))
    assert (portrait.length, portrait.length_unit) == (4, "word")
    assert set(portrait.words[:2]) == {"lush", "innit"}
    assert not {"marmoset", "is"} & set(portrait.words)
    assert set(portrait.emoji) == {"🦊", ":)"}
    assert (portrait.hours[18], portrait.busiest_hours) == (11, (17, 20))
    assert (portrait.to_review, portrait.facts) == (1, ("I am a vet.",))
