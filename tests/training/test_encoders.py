import numpy as np
import torch

from desktop_chat.models.encoders.fine_tuned import MAX_TOKENS, TunedEncoder, tokenise
from training.encoders import files
from training.encoders.fitting import fit
from training.encoders.network import Network

PAIRS = [("", "My aunt Bea lives in Bath"), ("Where is it?", "by the door"), ("a " * 300, "ok")]


def test_tokens_know_their_text_and_their_capitals():
    aunt, door, long = tokenise(PAIRS)
    assert [PAIRS[1][1][slice(*door.spans[at])] for at in door.in_text(1)] == ["by", "the", "door"]
    assert [aunt.types[at] for at in aunt.in_text(1)] == [3, 1, 3, 1, 1, 3]
    assert len(long.ids) == MAX_TOKENS and len(long.in_text(1)) == 1


def test_a_typed_separator_stays_text():
    plain, typed = tokenise([("a", "b"), ("a [SEP] c", "b")])
    assert typed.ids.count(plain.ids[-1]) == 2


def test_the_saved_file_agrees_with_the_trained_network(tmp_path):
    examples = list(zip(tokenise(PAIRS[:2]), (0, 1), strict=True))

    def loss(network, batch):
        logits, _ = network([tokens for tokens, _ in batch])
        wanted = torch.tensor([label for _, label in batch], device=logits.device)
        return torch.nn.functional.cross_entropy(logits, wanted)

    network = fit(Network(2, 3), examples, loss, length=lambda one: len(one[0].ids), epochs=8).cpu()
    files.save(network, tmp_path / "net.onnx", {"labels": ["a", "b"]})
    saved, batch = TunedEncoder(tmp_path / "net.onnx"), tokenise(PAIRS)
    assert saved.notes == {"labels": ["a", "b"]}
    assert saved.classify(PAIRS[:2]).argmax(1).tolist() == [0, 1]
    with torch.no_grad():
        for torch_network in (network, files.load(tmp_path / "net.onnx", 2, 3).eval()):
            for scores, whole, each in zip(saved.read(batch), *torch_network(batch), strict=True):
                assert np.allclose(scores.text, whole, atol=0.1)
                assert np.allclose(scores.tokens, each[: len(scores.tokens)], atol=0.15)
