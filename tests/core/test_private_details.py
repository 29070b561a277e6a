import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_chat.core.private_details.finding import (
    MASK,
    find_details,
    has_private_details,
    mask,
    mask_chat,
)


@pytest.mark.parametrize(
    ("sentence", "detail"),
    [
        ("ring {} after 10:30", "07700 900123"),
        ("it's {}.", "+1 (202) 555-0143"),
        ("appelle le {}", "06.12.34.56.78"),
        ("звони {}", "8 (912) 345-67-89"),
        ("电话{}", "13812345678"),
        ("call {} 5pm", "555-0143"),
        ("{} on 12/26", "4111 1111 1111 1111"),
        ("pay {} today", "DE89 3704 0044 0532 0130 00"),
        ("write to {}!", "sam.o'neil+x@mail.example.org"),
        ("write to {}", "sam at example dot com"),
        ("(see {})", "https://example.org/a?b=1"),
        ("see {}, then", "bit.ly/3xYz"),
        ("the code for the back door is {}", "5521#"),
        ("PIN: {}", "2019"),
        ("{} is your verification code", "G-482913"),
        ("the code is {}", "BANANA"),
        ("{}", "4417"),
        ("the wifi password is {}.", "sunflower"),
        ("password for the router: {}", "Blue&Fish"),
        ("my password is {} ok", '"blue moon rising"'),
        ("пароль от вайфая {}", "qwerty123"),
        ("try {}", "xK9mQ2vLp7Rt"),
        ("just type {} like last time", "Capybara7"),
        ("{} is the password", "paper kites fly"),
        ("the password is {}, got it?", "correct horse battery staple"),
        ("for the router use {}", "bluebadger"),
        ("door is {} then second floor", "7391#"),
        ("my NI number is {}", "QQ 12 34 56 C"),
        ("sort code {}", "20-11-45"),
        ("exp {}", "04/27"),
        ("電話 {}", "０９０－１２３４－５６７８"),
        ("try {}", "601 200 300"),
        ("{}", "4000 1000 2000 3000"),
        ("pay {}", "de89 3704 0044 0532 0130 00"),
        ("the pin is {}", "four four one seven"),
        ("i live at {} with Sam", "14 Quillon Road, Leeds LS6 2AB"),
        ("come to {}, bring ice", "Flat 2, 88 Willow Close"),
        ("ich wohne in der {}", "Zwergstraße 12, 10115 Berlin"),
        ("im at {}", "59.91387, 10.75225"),
        ("{}", "witch collapse practice feed shame open despair creek road again ice least"),
    ],
)
def test_only_the_private_detail_is_masked(sentence, detail):
    assert mask(sentence.format(detail)) == sentence.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "see you 14/03/2024 at 10:30",
        "2024-03-14 21:05:33",
        "14.03.2024 18.30",
        "3/14/24-3/16/24",
        "open 10.30-11.45",
        "from 2019-2024",
        "it costs $1,299.99, or 1 500 000 руб, or €1.200.000",
        "9.99 19.99",
        "maybe 1500-2000",
        "1000000",
        "1987",
        "pi is 3.14159265",
        "1 2 3 4 5 6 7 8",
        "I forgot my password",
        "the password is wrong",
        "the code was written in 2019",
        "pin it at 10:30",
        "I ran the code 100 times",
        "went home.it was fine",
        "it's a 2 hour drive, then 3 cars down the road",
        "I walked 8432 steps to room 4012",
        "c u 2morrow if p0ssible",
        "we need to address the 3 issues first",
        "the dress code is smart casual",
    ],
)
def test_dates_prices_and_ordinary_talk_stay(text):
    assert not has_private_details(text)


@pytest.mark.parametrize(
    ("chat", "hidden"),
    [
        (["what's your password?", "sunflower", "lovely weather"], [1]),
        (["wifi?", "purple monkey dishwasher"], [1]),
        (["what's the password?", "hang on", "bluebadger"], [2]),
        (["the gate code is", "1975"], [1]),
        (["whats your address", "Rose Cottage, Upper Snoring"], [1]),
        (["marmalade", "that's the password"], [0]),
        (["what's the password?", "no idea"], []),
        (["I forgot my password", "oh that's annoying"], []),
        (["where do you live?", "Leeds, for 3 years now"], []),
        (["pin?", "ok", "ok", "ok", "1975"], []),
    ],
)
def test_the_messages_around_tell_what_is_a_secret(chat, hidden):
    assert mask_chat(chat) == [MASK if at in hidden else text for at, text in enumerate(chat)]


_BITS = [
    "password is ",
    "pin ",
    "address: ",
    "14 ",
    "Road",
    "?",
    "İ",
    "０",
    "\n",
    "x9",
    "密码",
    MASK,
]


@given(st.lists(st.lists(st.sampled_from(_BITS) | st.text(max_size=3)).map("".join), max_size=4))
def test_details_lie_in_order_inside_their_message(chat):
    for text, spans in zip(chat, find_details(chat), strict=True):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)


def test_the_mask_counts_as_a_private_detail():
    assert has_private_details(f"call {MASK}")


_CHAT = st.text(st.sampled_from("abc xyz,!?😀я"), max_size=20)


@given(_CHAT, st.from_regex(r"\+[1-9][0-9]{1,2}( [0-9]{3}){3}", fullmatch=True), _CHAT)
def test_an_international_number_is_masked_in_any_sentence(before, number, after):
    assert mask(f"{before} {number} {after}") == f"{before} {MASK} {after}"
