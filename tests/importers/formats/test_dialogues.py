import json

from desktop_chat.importers.exports import read_exports


def test_json_lines_survive_a_damaged_line_and_match_an_array(save, rows):
    dialogues = [
        {"messages": [{"role": "system", "content": "x"}, {"role": "user", "content": "hi"}]},
        {"conversations": [{"from": "gpt", "value": "yo"}]},
        {"messages": [{"role": "user", "content": [{"type": "text", "text": "hi"}]}]},
    ]
    path = save("\n".join(['{"messages": [{"ro', *map(json.dumps, dialogues)]), "lines")
    assert rows(path) == [("user", "hi", None), ("gpt", "yo", None), ("user", "hi", None)]
    assert read_exports([path]).skipped["damaged"] == 1
    assert rows(dialogues) == rows(path)
