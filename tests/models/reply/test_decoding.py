import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from desktop_chat.chat.writing.candidate import Candidate
from desktop_chat.chat.writing.evidence import gather
from desktop_chat.chat.writing.loading import shipped_writer
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.models.encoders.minilm import shared_encoder
from desktop_chat.models.listener import listen
from desktop_chat.models.reply.decoding import Decoder
from desktop_chat.models.reply.dialogue import Dialogue
from desktop_chat.models.reply.files import SavedModel
from desktop_chat.models.reply.network import Reply
from desktop_chat.models.reply.tokenizer import END
from desktop_chat.models.reply.trainable import Generator
from desktop_chat.models.scorers.judge_network import Judge
from desktop_chat.models.scorers.ranker_network import Ranker
from desktop_chat.models.scorers.scores import FACTS, TURNS, judge, rank

SHIPPED = paths.resource("reply_model")
TALK = ["Hi!", "Hello, how are you?", "My bike got a puncture.", "Oh no.", "I walked to Zxqville"]
REPLIES = ["Is Zxqville far?", "Is it far from home?", "I love my cat, Pebble. Do you have pets?"]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.fixture(scope="module")
def grown():
    """The shipped model with more subwords and voices, as fine-tuning leaves it."""
    generator = Generator.load(SHIPPED)
    generator.subwords, parents = generator.subwords.grown(["Zxqville"] * 9, most=5)
    generator.model.add_subwords(parents)
    generator.model.add_voice(1)
    generator.voices.append("new")
    return generator


@pytest.fixture(scope="module")
def decoder(grown):
    return Decoder(grown.saved())


def talk(generator, turns):
    facts, voice = generator.subwords.encode(["My cat is Pebble."]), len(generator.voices) - 1
    return Dialogue(generator.subwords.encode(TALK[:turns]), (voice, voice), (facts, facts), [])


def gaps_from_training(generator, decoder, turns):
    dialogue, replies = talk(generator, turns), generator.subwords.encode(REPLIES)
    wanted = generator.model([dialogue], [Reply(0, turns, dialogue.voices[0], r) for r in replies])
    return abs(np.concatenate(decoder.score(decoder.read(dialogue), replies)) - wanted.tolist())


@pytest.mark.parametrize("turns", [0, 1, 4, 5])
def test_the_int8_graphs_agree_with_training(grown, decoder, turns):
    assert 0.001 < gaps_from_training(grown, decoder, turns).mean() < 0.1


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_exact_decoding_agrees_with_training(grown, device):
    exact = Decoder(grown.saved(), device=device, exact=True)
    assert gaps_from_training(grown, exact, 5).max() < 0.01


def test_steering_reaches_the_graphs_as_it_does_training():
    generator, steering = Generator.load(SHIPPED), listen(TALK).steering.tolist()
    torch.manual_seed(0)
    torch.nn.init.normal_(generator.model.from_steering, std=0.1)
    decoder, dialogue = Decoder(generator.saved()), talk(generator, 5)
    (reply,) = generator.subwords.encode(REPLIES[-1:])
    wanted = generator.model([dialogue], [Reply(0, 5, dialogue.voices[0], reply, False, steering)])
    steered, plain = (decoder.score(decoder.read(dialogue, how), [reply]) for how in (steering, ()))
    assert abs(np.array(steered) - wanted.tolist()).mean() < 0.1
    assert abs(np.array(plain) - wanted.tolist()).mean() > 0.2


def test_samples_repeat_with_their_seed_and_report_their_own_likelihood(grown):
    exact = Decoder(grown.saved(), exact=True)
    start = exact.read(talk(grown, 3))
    samples = exact.sample(start, [1.0] * 8, seed=1)
    assert len({tuple(sample.tokens) for sample in samples}) >= 6
    assert samples == exact.sample(start, [1.0] * 8, seed=1) != exact.sample(start, [1.0] * 8, 2)
    for sample, score in zip(samples, exact.score(start, [s.tokens for s in samples]), strict=True):
        assert sample.tokens.index(END) == len(sample.tokens) - 1 > 0
        assert score == pytest.approx(sample.log_likelihoods, abs=1e-3)


def test_a_cold_sample_is_likelier_than_a_hot_one(grown, decoder):
    start = decoder.read(talk(grown, 3))
    cold, hot = (
        np.concatenate([s.log_likelihoods for s in decoder.sample(start, [warmth] * 16, 0)])
        for warmth in (0.3, 1.5)
    )
    assert cold.mean() > hot.mean() + 0.5


def shipped(network, name):
    network.load_state_dict(load_file(SHIPPED / f"{name}.safetensors"))
    return network.eval()


@torch.no_grad()
def test_the_choosing_graphs_agree_with_their_networks():
    ranker, network = shipped(Ranker(), "ranker"), shipped(Judge(), "judge")
    encode = shared_encoder().encode
    context = torch.zeros(1, TURNS + FACTS, 384)
    context[0, :5], context[0, TURNS:][:2] = (
        torch.tensor(encode(t)) for t in (TALK[::-1], TALK[:2])
    )
    wanted = ranker(context, torch.tensor(encode(REPLIES)))[0]
    assert rank(TALK, TALK[:2], REPLIES) == pytest.approx(wanted.numpy(), abs=1e-3)
    seen = gather(shipped_writer("mira"), TALK, [], [Candidate(one, "near", 1) for one in REPLIES])
    wanted = network(*map(torch.tensor, seen)).sigmoid()
    assert judge(seen) == pytest.approx(wanted.numpy(), abs=1e-3)


@pytest.mark.parametrize(
    "damage", [lambda w: w.pop("sentinel"), lambda w: w.update(sentinel=w["word_bias"])]
)
def test_weights_that_do_not_fit_are_called_damaged(tmp_path, damage):
    saved = SavedModel.load(SHIPPED)
    damage(saved.weights)
    saved.save(tmp_path)
    for load in (Decoder.load, Generator.load):
        with pytest.raises(UserError, match="damaged"):
            load(tmp_path)


def test_a_sampled_reply_needs_no_torch():
    script = (
        "import sys; from training.replies.conversing import converse;"
        "print(converse(['I made soup today'])[0].why.source, 'torch' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() in (["model", "False"], ["written", "False"])
