"""The optional multilingual sentence encoder. It is a 12-layer BERT, run here with torch."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from desktop_chat.core.errors import UserError
from desktop_chat.models.encoders.files import (
    MULTILINGUAL_FILES,
    has_multilingual_encoder,
    multilingual_folder,
)
from desktop_chat.models.encoders.minilm import MAX_TOKENS, WIDTH, Vectors

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_WEIGHTS, _TOKENIZER = MULTILINGUAL_FILES
_LAYERS = 12
_HEADS = 12


class MultilingualEncoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self._weights = load_file(folder / _WEIGHTS)

    @torch.inference_mode()
    def token_states(self, ids: Sequence[Sequence[int]]) -> Vectors:
        """(texts, tokens, WIDTH), for texts of one length."""
        states = (
            self._weights["embeddings.word_embeddings.weight"][torch.tensor(ids)]
            + self._weights["embeddings.position_embeddings.weight"][: len(ids[0])]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._norm("embeddings", states)
        for layer in range(_LAYERS):
            states = self._layer(f"encoder.layer.{layer}", states)
        return states.numpy()

    def _layer(self, name: str, states: Tensor) -> Tensor:
        query, key, value = (
            self._linear(f"{name}.attention.self.{part}", states)
            .unflatten(-1, (_HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        read = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        states = states + self._linear(f"{name}.attention.output.dense", read)
        states = self._norm(f"{name}.attention.output", states)
        wide = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states + self._linear(f"{name}.output.dense", wide))

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, *self._pair(name))

    def _norm(self, name: str, inputs: Tensor) -> Tensor:
        return functional.layer_norm(inputs, [WIDTH], *self._pair(f"{name}.LayerNorm"), eps=1e-12)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def download_multilingual_encoder() -> None:
    """Fetch its 480 MB, once. Only the user's own choice of this encoder leads here."""
    if has_multilingual_encoder():
        return
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        for name in (_TOKENIZER, _WEIGHTS):
            hf_hub_download(
                REPOSITORY, name, revision=REVISION, local_dir=multilingual_folder(), token=False
            )
    except Exception as error:  # The client raises its HTTP library's errors as they come.
        raise UserError(f"Could not download {REPOSITORY}. Connect once and try again.") from error


@functools.cache
def shared_multilingual_encoder() -> MultilingualEncoder:
    if not has_multilingual_encoder():
        raise UserError(
            "This persona's taught replies use the multilingual encoder, which is not on this "
            "computer. Run `teach --multilingual` to download it, or `teach --english` to drop it."
        )
    return MultilingualEncoder(multilingual_folder())
