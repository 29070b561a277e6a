"""The published networks that ours start from.

`python -m training.encoders.pretrained` makes the tokenizer and word vectors that all share.
"""

import shutil
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from safetensors.torch import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoders.fine_tuned import MAX_TOKENS, TOKENIZER_FILE, WORDS_FILE
from training.data import RUNS
from training.encoders import files
from training.encoders.network import LAYERS, Network

SENTENCES = "sentence-transformers/all-MiniLM-L6-v2"
PASSAGES = "cross-encoder/ms-marco-MiniLM-L6-v2"

_PARTS = {
    "project": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "attended": ["attention.output.dense"],
    "first_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "second_norm": ["output.LayerNorm"],
}


def pretrained_file(repository: str = SENTENCES) -> Path:
    """The repository's layers as a file for `files.load`, converted on first use."""
    file = RUNS / "encoders" / f"{repository.partition('/')[2]}.onnx"
    if not file.exists():
        files.save(_converted(_published(repository)), file, {})
    return file


def _published(repository: str) -> dict[str, torch.Tensor]:
    weights = load_file(hf_hub_download(repository, "model.safetensors"))
    return {name.removeprefix("bert."): weight for name, weight in weights.items()}


def _converted(theirs: dict[str, torch.Tensor]) -> Network:
    ours = {
        "places.weight": theirs["embeddings.position_embeddings.weight"][:MAX_TOKENS],
        "types.weight": theirs["embeddings.token_type_embeddings.weight"].repeat(2, 1),
    }
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            for name, parts in _PARTS.items():
                found = [theirs[f"encoder.layer.{layer}.{part}.{kind}"] for part in parts]
                ours[f"layers.{layer}.{name}.{kind}"] = torch.cat(found)
    network = Network()
    network.load_state_dict(ours, strict=False)
    return network


def main() -> None:
    vectors = _published(SENTENCES)["embeddings.word_embeddings.weight"].numpy()
    scales = np.abs(vectors).max(1, keepdims=True) / 127
    rounded = np.round(vectors / scales).astype(np.int8)
    save_file({"rounded": rounded, "scales": scales}, paths.resource("encoders", WORDS_FILE))
    tokenizer = hf_hub_download(SENTENCES, TOKENIZER_FILE)
    shutil.copyfile(tokenizer, paths.resource("encoders", TOKENIZER_FILE))


if __name__ == "__main__":
    main()
