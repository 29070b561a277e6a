NOON = 1711368000


def test_chatgpt_follows_the_chosen_branch_or_else_the_newest(texts):
    def node(parent, role, text, second):
        content = {"content_type": "text", "parts": [text]}
        message = {"author": {"role": role}, "content": content, "create_time": NOON + second}
        return {"parent": parent, "message": message}

    mapping = {
        "new": node("q", "assistant", "second try", 2),
        "old": node("q", "assistant", "first try", 1),
        "q": node("root", "user", "well?", 0),
        "root": {"parent": None, "message": None},
    }
    assert texts([{"mapping": mapping, "current_node": "old"}]) == ["well?", "first try"]
    assert texts([{"mapping": mapping}]) == ["well?", "second try"]
    mapping["root"]["parent"] = "old"
    assert texts([{"mapping": mapping, "current_node": "old"}]) == ["well?", "first try"]


def test_voice_chats_are_kept_and_citation_markers_are_not(texts):
    def node(parent, role, part):
        content = {"content_type": "multimodal_text", "parts": [part, {"asset_pointer": "x"}]}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content}}

    spoken = {"content_type": "audio_transcription", "text": "where is it"}
    cited = (
        'In \ue200entity\ue202["city","Lyon","France"]\ue201. \ue200cite\ue202turn0search1\ue201'
        " Really【3†source】, 【yes】."
    )
    mapping = {"q": node(None, "user", spoken), "a": node("q", "assistant", cited)}
    assert texts([{"mapping": mapping}]) == ["where is it", "In Lyon. Really, 【yes】."]
