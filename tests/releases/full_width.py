"""A learned voice at the shipped widths, whose weights come from a seed so that it stays small."""

import json

import numpy as np
from safetensors.numpy import save_file

TURNS, REPLY = ["How was the quiz?"], "lovely hehe"


def write_voice(recorded, folder):
    """`recorded` has a release's config.json and subwords.json, and the shape of each weight."""
    rng = np.random.RandomState(0)  # Unlike default_rng, its stream never changes.
    weights = {
        name: (rng.standard_normal(shape) * 0.05 + ("norm" in name and "weight" in name))
        for name, shape in recorded["shapes"].items()
    }
    folder.mkdir(parents=True)
    save_file({k: v.astype(np.float16) for k, v in weights.items()}, folder / "weights.safetensors")
    for name in ("config", "subwords"):
        (folder / f"{name}.json").write_text(json.dumps(recorded[name]))
