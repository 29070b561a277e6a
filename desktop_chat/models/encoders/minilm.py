"""The sentence encoder: text to unit vectors that are close when the meanings are."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from desktop_chat.models.encoders.files import MODEL_FILE, TOKENIZER_FILE, encoder_folder
from desktop_chat.models.graphs import open_session

Vectors = NDArray[np.float32]

NAME = "all-MiniLM-L6-v2-int8"
WIDTH = 384
MAX_TOKENS = 128
_BATCH_TOKENS = 512
_CALL_TOKENS = 24
"""A call's fixed cost, in tokens."""
_REMEMBERED_TEXTS = 4096


class SentenceEncoder:
    def __init__(self) -> None:
        folder = encoder_folder()
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self._session = open_session(folder / MODEL_FILE, {})
        self.remembered: dict[str, Vectors] = {}

    def encode(self, texts: Sequence[str]) -> Vectors:
        """(texts, WIDTH). Recent texts are remembered, so a turn encodes its message once."""
        known = self.remembered
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        fresh = dict(zip(missing, self.encode_many(missing), strict=True))
        rows = [fresh[text] if text in fresh else known[text] for text in texts]
        if len(known) + len(fresh) > _REMEMBERED_TEXTS:
            self.remembered = {}
        if len(fresh) <= _REMEMBERED_TEXTS:
            self.remembered.update(fresh)
        return np.array(rows, dtype=np.float32).reshape(-1, WIDTH)

    def encode_many(self, texts: Sequence[str]) -> Vectors:
        """(texts, WIDTH), for bulk work: batched by length and not remembered."""
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(ids), WIDTH), dtype=np.float32)
        for batch in batches_by_length(list(map(len, ids))):
            vectors[batch] = self.token_states([ids[index] for index in batch]).sum(axis=1)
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


def batches_by_length(lengths: Sequence[int]) -> list[list[int]]:
    """Indexes, the longest first. A batch ends where padding would cost more than another call."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    batches: list[list[int]] = []
    for place, index in enumerate(order):
        longest = lengths[batches[-1][0]] if batches else _BATCH_TOKENS
        room = _BATCH_TOKENS // longest - len(batches[-1]) if batches else 0
        if (longest - lengths[index]) * min(room, len(order) - place) > _CALL_TOKENS or not room:
            batches.append([])
        batches[-1].append(index)
    return batches


@functools.cache
def shared_encoder() -> SentenceEncoder:
    """The process's one encoder, loaded on first use."""
    return SentenceEncoder()
