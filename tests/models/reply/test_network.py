import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from desktop_chat.core.errors import UserError
from desktop_chat.models.reply.dialogue import MAX_TURNS, to_dialogues
from desktop_chat.models.reply.network import target_replies
from desktop_chat.models.reply.ragged import run_lstm
from desktop_chat.models.reply.tokenizer import END, Subwords
from desktop_chat.models.reply.trainable import Generator
from tests.tiny import CHATS, tiny_dialogues, tiny_generator


def likelihood(generator, turns, turn, facts=((), ()), **changes):
    dialogues = tiny_dialogues(generator, [turns], facts)
    reply = target_replies(dialogues)[turn]._replace(**changes)
    return generator.model(dialogues, [reply]).sum().item()


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30))
def test_ragged_lstm_equals_running_each_sequence_alone(lengths):
    torch.manual_seed(0)
    lstm, inputs = torch.nn.LSTM(3, 4), torch.randn(sum(lengths), 3)
    hidden, cell = torch.randn(2, len(lengths), 4)
    alone = [
        lstm(part, (hidden[row][None], cell[row][None]))[0]
        for row, part in enumerate(inputs.split(lengths))
    ]
    together = run_lstm(lstm, inputs, torch.tensor(lengths), (hidden, cell))
    assert torch.allclose(together, torch.cat(alone), atol=1e-5)


def test_batch_neighbours_change_nothing():
    generator = tiny_generator()
    dialogues, model = tiny_dialogues(generator), generator.model
    alone = torch.cat([model([one], target_replies([one])) for one in dialogues])
    assert torch.allclose(model(dialogues, target_replies(dialogues)), alone, atol=1e-4)


def test_a_reply_sees_the_past_but_not_the_future():
    generator = tiny_generator()
    plain = likelihood(generator, ["hi", "hello", "how are you?"], 1)
    assert likelihood(generator, ["hi", "hello"], 1) == pytest.approx(plain, abs=1e-4)
    assert likelihood(generator, ["bye", "hello"], 1) != pytest.approx(plain, abs=1e-3)


def test_a_reply_cannot_copy_itself():
    generator = tiny_generator()
    (dialogue,) = tiny_dialogues(generator, [["hi", "zzz"]])
    (reply,) = target_replies([dialogue])[1:]
    unseen = generator.model([dialogue._replace(turns=dialogue.turns[:1])], [reply])
    assert torch.allclose(generator.model([dialogue], [reply]), unseen, atol=1e-5)


def test_a_reply_depends_on_its_own_facts_and_voice_only():
    generator, turns = tiny_generator(), ["hi", "hello"]
    plain = pytest.approx(likelihood(generator, turns, 1), abs=1e-4)
    assert likelihood(generator, turns, 1, facts=(["I sing"], [])) == plain
    assert likelihood(generator, turns, 1, facts=([], ["I sing"])) != plain
    assert likelihood(generator, turns, 1, voice=0) != plain


def test_a_blind_reply_ignores_its_context():
    generator = tiny_generator()
    first, second = (likelihood(generator, [t, "hello"], 1, blind=True) for t in ("hi", "hello"))
    assert first == pytest.approx(second, abs=1e-4)


@given(st.text(min_size=1).map(str.strip))
def test_subwords_spell_any_text(text):
    subwords = Subwords.of_bytes()
    (tokens,) = subwords.encode([text])
    assert subwords.decode(tokens) == text
    assert tokens.index(END) == len(tokens) - 1


def test_a_grown_vocabulary_keeps_its_ids_and_shortens_new_words():
    base, _ = Subwords.of_bytes().grown(["hello there"] * 9, most=20)
    grown, parents = base.grown(["привет 🙂"] * 9, most=40)
    assert grown.encode(["hello there"]) == base.encode(["hello there"])
    assert len(grown.encode(["привет 🙂"])[0]) == 3
    assert len(grown) == len(base) + len(parents)


def test_a_long_conversation_teaches_each_turn_once():
    subwords, turns = Subwords.of_bytes(), [str(number) for number in range(45)]
    dialogues = to_dialogues(subwords, turns, voices=(0, 1), sides=(1,))
    assert [subwords.decode(reply.tokens) for reply in target_replies(dialogues)] == turns[1::2]
    assert max(len(dialogue.turns) for dialogue in dialogues) == MAX_TURNS


def test_a_saved_model_scores_alike(tmp_path):
    generator = tiny_generator()
    generator.save(tmp_path)
    loaded = likelihood(Generator.load(tmp_path), CHATS[0], 1)
    assert loaded == pytest.approx(likelihood(generator, CHATS[0], 1), abs=0.1)


@pytest.mark.parametrize("name", ["config.json", "subwords.json", "weights.safetensors"])
def test_a_damaged_model_is_named(tmp_path, name):
    tiny_generator().save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(UserError, match="damaged"):
        Generator.load(tmp_path)


@pytest.mark.parametrize(
    ("change", "told"), [({"architecture": 99}, "newer"), ({"voices": ["one"]}, "damaged")]
)
def test_a_model_that_is_not_what_we_can_run_is_refused(tmp_path, change, told):
    tiny_generator().save(tmp_path)
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(UserError, match=told):
        Generator.load(tmp_path)
