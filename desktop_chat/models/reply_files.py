"""A reply model on disk: one self-contained folder of safetensors and JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file

from desktop_chat.core.errors import UserError
from desktop_chat.core.files import replacing
from desktop_chat.models.reply_model import ReplyModel, Shape
from desktop_chat.models.tokenizer import Subwords

ARCHITECTURE = 1
CONFIG_FILE, SUBWORDS_FILE, WEIGHTS_FILE = "config.json", "subwords.json", "weights.safetensors"


@dataclass
class Generator:
    """The network, with the vocabulary and the names of the persona vectors that it learned."""

    model: ReplyModel
    subwords: Subwords
    voices: list[str]

    @classmethod
    def load(cls, folder: Path, device: torch.device | str = "cpu") -> Self:
        try:
            config = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8"))
            if config["architecture"] > ARCHITECTURE:
                raise UserError(f"{folder} is from a newer Desktop Chat. Update the app to use it.")
            weights = load_file(folder / WEIGHTS_FILE)
            subwords, shape = Subwords.load(folder / SUBWORDS_FILE), Shape(**config["shape"])
            _check(weights, shape, subwords, config["voices"])
            model = ReplyModel(shape)
            model.load_state_dict(weights)
        except UserError:
            raise
        except Exception as error:  # tokenizers raises plain Exception.
            raise UserError(
                f"The model in {folder} is damaged or missing. Go back a version or train the "
                "persona again; for a built-in one, install the app again."
            ) from error
        return cls(model.to(device).eval(), subwords, config["voices"])

    def save(self, folder: Path) -> None:
        """Weights are stored at half precision, which halves the file."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        weights = {name: tensor.half().cpu() for name, tensor in self.model.state_dict().items()}
        config = {
            "architecture": ARCHITECTURE,
            "shape": asdict(self.model.shape),
            "voices": self.voices,
        }
        with replacing(folder / WEIGHTS_FILE) as scratch:
            save_file(weights, scratch)
        with replacing(folder / SUBWORDS_FILE) as scratch:
            self.subwords.save(scratch)
        with replacing(folder / CONFIG_FILE) as scratch:
            scratch.write_text(json.dumps(config), encoding="utf-8")


def _check(
    weights: dict[str, torch.Tensor], shape: Shape, subwords: Subwords, voices: list[str]
) -> None:
    """Compare the declared sizes with the real ones before any memory is set aside for them."""
    declared = {
        "embeddings": (shape.vocabulary, shape.width),
        "voices": (shape.voices, shape.voice_width),
        "attended.weight": (shape.width, shape.width),
        "context_lstm.weight_hh_l0": (4 * shape.context_width, shape.context_width),
        "decoder_lstm.weight_hh_l0": (4 * shape.decoder_width, shape.decoder_width),
    }
    if any(weights[name].shape != size for name, size in declared.items()):
        raise ValueError("the weights do not have the declared shape")
    if (len(subwords), len(voices)) != (shape.vocabulary, shape.voices):
        raise ValueError("the vocabulary or the voices do not match the weights")
    if not all(tensor.sum(dtype=torch.float32).isfinite() for tensor in weights.values()):
        raise ValueError("the weights are not all numbers")
