import numpy as np
import torch
from safetensors.torch import load_file

from desktop_chat.models.fact_tagger import WEIGHTS, shared_tagger, word_states
from training.knowledge.train import Network


def test_numpy_gives_what_the_trained_network_gives():
    states = word_states([["my", "aunt", "Bea", "lives", "in", "Leeds"]])[0][None]
    ids = np.array([[5, 0, 0, 9, 7, 0]])
    network = Network().eval()
    network.load_state_dict(load_file(WEIGHTS))
    with torch.no_grad():
        wanted = network(torch.from_numpy(states), torch.from_numpy(ids))
    for name, scores in shared_tagger().forward(states, ids).items():
        expected = wanted[name] if name == "subject" else wanted[name].softmax(-1)
        np.testing.assert_allclose(scores, expected.numpy(), atol=1e-3)
