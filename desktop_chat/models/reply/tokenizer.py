"""Byte-level subwords, which keep case, emoji and every script."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

END = 0
"""Ends a turn, and starts the decoder."""

# Byte-level tokens hold no real space, so no text can spell this one.
_END_TOKEN = "<end of turn>"
# Unicode's supplementary private use area has a spare character for every subword.
_PRIVATE_USE = 0xF0000


class Subwords:
    def __init__(self, vocabulary: dict[str, int], merges: Sequence[tuple[str, str]]) -> None:
        self.vocabulary = vocabulary
        self._merges = list(merges)
        self._splitter = pre_tokenizers.ByteLevel(add_prefix_space=True)
        self._tokenizer = Tokenizer(models.BPE(vocabulary, self._merges))
        self._tokenizer.pre_tokenizer = self._splitter
        self._tokenizer.decoder = decoders.ByteLevel()

    @classmethod
    def of_bytes(cls) -> Self:
        """The smallest vocabulary that spells everything. All others are grown from it."""
        tokens = [_END_TOKEN, *sorted(pre_tokenizers.ByteLevel.alphabet())]
        return cls({token: index for index, token in enumerate(tokens)}, [])

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = json.loads(path.read_text(encoding="utf-8"))
        vocabulary = {token: index for index, token in enumerate(stored["tokens"])}
        merges = [(left, right) for left, right in stored["merges"]]
        if any(left + right not in vocabulary for left, right in merges):
            raise ValueError("a merge makes a subword that the vocabulary lacks")
        return cls(vocabulary, merges)

    def save(self, path: Path) -> None:
        stored = {"tokens": list(self.vocabulary), "merges": self._merges}
        path.write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")

    def __len__(self) -> int:
        return len(self.vocabulary)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's subwords, followed by END."""
        return [[*found.ids, END] for found in self._tokenizer.encode_batch_fast(list(texts))]

    def decode(self, ids: Iterable[int]) -> str:
        return self.spell(ids).strip()

    def spell(self, ids: Iterable[int]) -> str:
        """The text with its outer spaces, for part of a turn."""
        return self._tokenizer.decode([token for token in ids if token != END])

    def grown(
        self, texts: Iterable[str], *, most: int, min_count: int = 5
    ) -> tuple[Self, list[tuple[int, int]]]:
        """Add up to `most` subwords that are common in the texts. Existing ids stay as they are.

        Also returns, for each new subword in order, the ids of the two that it joins.
        """
        tokens = list(self.vocabulary)
        vocabulary, merges, parents = dict(self.vocabulary), list(self._merges), []
        for pair in self._further_merges(texts, most, min_count):
            left, right = ("".join(tokens[ord(c) - _PRIVATE_USE] for c in half) for half in pair)
            merges.append((left, right))
            if left + right not in vocabulary:
                vocabulary[left + right] = len(vocabulary)
                parents.append((vocabulary[left], vocabulary[right]))
        return type(self)(vocabulary, merges), parents

    def _further_merges(self, texts: Iterable[str], most: int, min_count: int) -> list[list[str]]:
        """The library's trainer only starts from letters, so each subword is shown to it as one."""
        spellings: dict[str, str] = {}

        def spell(word: str) -> str:
            if word not in spellings:
                pieces = self._tokenizer.model.tokenize(word)
                spellings[word] = "".join(chr(_PRIVATE_USE + piece.id) for piece in pieces)
            return spellings[word]

        learner = Tokenizer(models.BPE())
        learner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        learner.train_from_iterator(
            (" ".join(spell(w) for w, _ in self._splitter.pre_tokenize_str(t)) for t in texts),
            trainers.BpeTrainer(
                vocab_size=len(self) + most,
                min_frequency=min_count,
                max_token_length=24,
                show_progress=False,
            ),
        )
        merges: list[list[str]] = json.loads(learner.to_str())["model"]["merges"]
        return merges[:most]
