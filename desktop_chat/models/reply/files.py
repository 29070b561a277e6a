"""A reply model on disk: one self-contained folder of safetensors and JSON. Needs no torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from desktop_chat.core.errors import UserError
from desktop_chat.core.files import replacing
from desktop_chat.models.reply.dialogue import STEERING
from desktop_chat.models.reply.tokenizer import Subwords

ARCHITECTURE = 2
"""1 had no steering. It opens as a model that steering has no effect on."""
BASE_VOCABULARY = 6144
"""The shipped model's subwords. A learned voice's own come after them."""
CONFIG_FILE, SUBWORDS_FILE, WEIGHTS_FILE = "config.json", "subwords.json", "weights.safetensors"

Weights = dict[str, np.ndarray]


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    voices: int
    width: int = 256
    context_width: int = 384
    decoder_width: int = 512
    voice_width: int = 64
    heads: int = 4


class DamagedModel(UserError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"The model in {folder} is damaged or missing. Go back a version or train the "
            "persona again; for a built-in one, install the app again."
        )


@dataclass(frozen=True)
class SavedModel:
    shape: Shape
    weights: Weights
    """At half precision, which halves the file."""
    subwords: Subwords
    voices: list[str]
    """The name of each persona vector."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            config = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8"))
            if config["architecture"] > ARCHITECTURE:
                raise UserError(f"{folder} is from a newer Desktop Chat. Update the app to use it.")
            weights = load_file(folder / WEIGHTS_FILE)
            subwords = Subwords.load(folder / SUBWORDS_FILE)
            saved = cls(Shape(**config["shape"]), weights, subwords, config["voices"])
            saved._check()
            steered = len(weights["from_voice.weight"])
            weights.setdefault("from_steering", np.zeros((steered, STEERING), np.float16))
        except UserError:
            raise
        except Exception as error:  # tokenizers raises plain Exception.
            raise DamagedModel(folder) from error
        return saved

    @property
    def config(self) -> dict[str, object]:
        return {"architecture": ARCHITECTURE, "shape": asdict(self.shape), "voices": self.voices}

    def save(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(folder / WEIGHTS_FILE) as scratch:
            save_file(self.weights, scratch)
        with replacing(folder / SUBWORDS_FILE) as scratch:
            self.subwords.save(scratch)
        with replacing(folder / CONFIG_FILE) as scratch:
            scratch.write_text(json.dumps(self.config), encoding="utf-8")

    def _check(self) -> None:
        """Compare the declared sizes with the real ones before any memory is set aside for them."""
        shape = self.shape
        declared = {
            "embeddings": (shape.vocabulary, shape.width),
            "word_bias": (shape.vocabulary,),
            "voices": (shape.voices, shape.voice_width),
            "attended.weight": (shape.width, shape.width),
            "context_lstm.weight_hh_l0": (4 * shape.context_width, shape.context_width),
            "decoder_lstm.weight_hh_l0": (4 * shape.decoder_width, shape.decoder_width),
        }
        if any(self.weights[name].shape != size for name, size in declared.items()):
            raise ValueError("the weights do not have the declared shape")
        if (len(self.subwords), len(self.voices)) != (shape.vocabulary, shape.voices):
            raise ValueError("the vocabulary or the voices do not match the weights")
        if not all(np.isfinite(tensor).all() for tensor in self.weights.values()):
            raise ValueError("the weights are not all numbers")
