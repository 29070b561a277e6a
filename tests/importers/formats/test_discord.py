AT_NOON = "2024-03-25 12:00:00"


def test_discord_prefers_nicknames_and_drops_bots(rows):
    def said(author, kind="Default"):
        time = "2024-03-25T14:00:00.5+02:00"
        return {"type": kind, "timestamp": time, "content": "hi", "author": author}

    messages = [
        said({"name": "ada1", "nickname": "Ada"}),
        said({"name": "bo"}, "Reply"),
        said({"name": "bo"}, "Call"),
        said({"name": "dice", "isBot": True}),
    ]
    assert rows({"messages": messages}) == [("Ada", "hi", AT_NOON), ("bo", "hi", AT_NOON)]
