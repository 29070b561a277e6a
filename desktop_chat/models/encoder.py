"""The sentence encoder: text to unit vectors that are close when the meanings are."""

import functools
import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from desktop_chat.models.encoder_files import MODEL_FILE, TOKENIZER_FILE, encoder_folder

# ONNX Runtime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Vectors = NDArray[np.float32]

NAME = "all-MiniLM-L6-v2-int8"
WIDTH = 384
MAX_TOKENS = 128
_BATCH_TOKENS = 512
_REMEMBERED_TEXTS = 4096


class SentenceEncoder:
    def __init__(self) -> None:
        folder = encoder_folder()
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
        # Spinning threads would take the cores that torch needs between calls.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / MODEL_FILE, options, providers=["CPUExecutionProvider"]
        )
        self._remembered: dict[str, Vectors] = {}

    def encode(self, texts: Sequence[str]) -> Vectors:
        """(texts, WIDTH). Recent texts are remembered, so a turn encodes its message once."""
        known = self._remembered
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        fresh = dict(zip(missing, self.encode_many(missing), strict=True))
        rows = [fresh[text] if text in fresh else known[text] for text in texts]
        if len(known) + len(fresh) > _REMEMBERED_TEXTS:
            self._remembered = {}
        if len(fresh) <= _REMEMBERED_TEXTS:
            self._remembered.update(fresh)
        return np.array(rows, dtype=np.float32).reshape(-1, WIDTH)

    def encode_many(self, texts: Sequence[str]) -> Vectors:
        """(texts, WIDTH), for bulk work: batched by length and not remembered."""
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        order = sorted(range(len(ids)), key=lambda index: -len(ids[index]))
        vectors = np.empty((len(ids), WIDTH), dtype=np.float32)
        start = 0
        while start < len(order):
            batch = order[start : start + _BATCH_TOKENS // len(ids[order[start]])]
            vectors[batch] = self.token_states([ids[index] for index in batch]).sum(axis=1)
            start += len(batch)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def token_states(self, ids: Sequence[Sequence[int]]) -> Vectors:
        """(texts, tokens, WIDTH): each token's vector in its context, zero past a text's end."""
        padded = np.zeros((len(ids), max(map(len, ids))), dtype=np.int64)
        mask = np.zeros_like(padded)
        for row, tokens in enumerate(ids):
            padded[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        inputs = {"input_ids": padded, "attention_mask": mask, "token_type_ids": mask * 0}
        states: Vectors = self._session.run(None, inputs)[0]
        return states * mask[:, :, None].astype(np.float32)


@functools.cache
def shared_encoder() -> SentenceEncoder:
    """The process's one encoder, loaded on first use."""
    return SentenceEncoder()
