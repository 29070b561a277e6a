import pytest

from desktop_chat.importers.exports import read_exports

pytestmark = pytest.mark.usefixtures("piece_size")


def page(*bodies, time="Mar 15, 2026 1:04 pm"):
    messages = "".join(
        f'<div class="pam _a6-g"><div class="_a6-h">Bo Li</div><div class="_a6-p"><div><div></div>'
        f'{body}</div></div><footer><div class="_a6-o">{time}</div></footer></div>'
        for body in bodies
    )
    members = '<div class="_a6-g"><h2 class="_a6-h">Participants: Bo Li and Ada</h2></div>'
    return f"<html><style>._a6-g{{}}</style><title>Bo Li</title><body>{members}{messages}</html>"


def test_pages_of_one_minute_run_backwards_and_other_pages_are_no_chats(zipped):
    pages = {f"inbox/bo_1/message_{n}.html": page(f"{n}b", f"{n}a") for n in (1, 2, 10)}
    export = read_exports([zipped({**pages, "posts/posts_1.html": page("my holiday")})])
    assert [message.text for message in export.messages] == ["10a", "10b", "2a", "2b", "1a", "1b"]
    assert export.messages[0].conversation == "Bo Li (Messenger or Instagram)"


def test_only_typed_words_are_kept(texts):
    link = '<a href="https://a.example/">https://a.example/</a>'
    assert texts(
        page(
            '<div>one &lt;3<br />two</div><div><ul class="_a6-q"><li>👍Ada</li></ul></div>',
            f"<div>see {link}</div><div>{link}</div>",
            f"<div>Bo sent an attachment.</div><div><div>A stranger's reel</div>{link}</div>",
            '<div>us</div><div><a href="photos/1.jpg"><img src="photos/1.jpg">Photo</a></div>',
            "<div>Liked a message</div>",
        )
    ) == ["us", "see https://a.example/", "one <3\ntwo"]


@pytest.mark.parametrize("time", ["Mar 15, 2026 1:04:00 PM", "mars 15, 2026 1:04 pm"])
def test_times_in_the_accounts_language(rows, time):
    assert rows(page("hi", time=time)) == [("Bo Li", "hi", "2026-03-15 13:04:00")]
