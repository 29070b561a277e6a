"""MiniLM networks that we fine-tuned, one for each job. They share a tokenizer and word vectors.

`training.encoders` makes their files, which hold int8 layers and two linear heads.
"""

import functools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.models.encoders.minilm import Vectors, batches_by_length
from desktop_chat.models.graphs import open_session

MAX_TOKENS = 192
TYPES = 4
"""A token is in the first text or the second, and has a capital or not."""
TOKENIZER_FILE, WORDS_FILE = "tokenizer.json", "words.safetensors"


class Tokens(NamedTuple):
    ids: list[int]
    types: list[int]
    spans: list[tuple[int, int]]
    """Each token's characters in its own text; empty for the marks around the texts."""

    def in_text(self, which: int) -> list[int]:
        """The places of the tokens of the first text (0) or the second (1)."""
        found = enumerate(zip(self.types, self.spans, strict=True))
        return [
            place for place, (type_, (start, end)) in found if type_ % 2 == which and end > start
        ]


class Scores(NamedTuple):
    """Logits."""

    text: Vectors
    """(outputs,), for the input as a whole."""
    tokens: Vectors
    """(tokens, outputs)"""


def tokenise(pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
    """Past MAX_TOKENS, the longer text of a pair loses its end."""
    return [
        Tokens(
            found.ids,
            [
                which + 2 * (end > start and texts[which][start].isupper())
                for which, (start, end) in zip(found.type_ids, found.offsets, strict=True)
            ],
            found.offsets,
        )
        for texts, found in zip(pairs, _tokenizer().encode_batch(list(pairs)), strict=True)
    ]


def padded(batch: Sequence[Tokens]) -> tuple[NDArray[np.int32], ...]:
    """Ids, types and a mask of the real tokens, each (texts, tokens)."""
    ids, types, mask = np.zeros((3, len(batch), max(len(each.ids) for each in batch)), np.int32)
    for row, tokens in enumerate(batch):
        length = len(tokens.ids)
        ids[row, :length], types[row, :length], mask[row, :length] = tokens.ids, tokens.types, 1
    return ids, types, mask


def word_vectors(ids: NDArray[np.int32]) -> Vectors:
    stored = _words()
    vectors: Vectors = stored["rounded"][ids] * stored["scales"][ids]
    return vectors


class TunedEncoder:
    def __init__(self, file: Path) -> None:
        try:
            self._session = open_session(file, {})
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise UserError(f"{file} is damaged or missing. Install the app again.") from error
        notes = self._session.get_modelmeta().custom_metadata_map["notes"]
        self.notes: dict[str, Any] = json.loads(notes)
        """What its training saved with it, such as the names of its outputs."""

    def read(self, texts: Sequence[Tokens]) -> list[Scores]:
        found: dict[int, Scores] = {}
        for batch in batches_by_length([len(tokens.ids) for tokens in texts]):
            ids, types, mask = padded([texts[index] for index in batch])
            inputs = {"words": word_vectors(ids), "types": types, "mask": mask}
            for index, whole, each in zip(batch, *self._session.run(None, inputs), strict=True):
                found[index] = Scores(whole, each[: len(texts[index].ids)])
        return [found[index] for index in range(len(texts))]

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Vectors:
        """(pairs, outputs): the logits for each pair as a whole."""
        return np.array([scores.text for scores in self.read(tokenise(pairs))])


def tuned_file(name: str) -> Path:
    return paths.resource("encoders", f"{name}.onnx")


@functools.cache
def tuned(name: str) -> TunedEncoder:
    """A shipped network, loaded on first use."""
    return TunedEncoder(tuned_file(name))


def softmax(logits: Vectors) -> Vectors:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Vectors = powers / powers.sum(axis=-1, keepdims=True)
    return chances


def sigmoid(logits: Vectors) -> Vectors:
    chances: Vectors = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


@functools.cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(paths.resource("encoders", TOKENIZER_FILE)))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    # A user who types "[SEP]" means those five characters.
    tokenizer.encode_special_tokens = True
    return tokenizer


@functools.cache
def _words() -> dict[str, np.ndarray]:
    return load_file(paths.resource("encoders", WORDS_FILE))
