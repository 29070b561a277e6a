"""Ways to turn a phrase into a small network's input."""

import functools
import zlib
from collections.abc import Callable

import numpy as np
from gensim.models import Word2Vec
from sklearn.feature_extraction.text import CountVectorizer

from desktop_chat.chat.taught.matching.meaning import unit
from desktop_chat.chat.taught.matching.words import plain_words, word_set
from desktop_chat.models.encoders.minilm import Vectors, shared_encoder
from training.taught.corpora import everyday_chat, personal_stories

Encoding = Callable[[list[str], list[str]], Vectors]
"""Given the taught phrases, the vectors of some texts."""

_POSITIONS = 12
_CATEGORIES = ("question_words", "auxiliaries", "negations", "function_words")


def word_numbers(taught: list[str], texts: list[str]) -> Vectors:
    """Two numbers for each position: the word's category, and its place within that category."""
    members: dict[int, list[str]] = {}
    for word in sorted({word for phrase in taught for word in plain_words(phrase)}):
        holders = (number for number, name in enumerate(_CATEGORIES) if word in word_set(name))
        members.setdefault(next(holders, len(_CATEGORIES)), []).append(word)
    codes = {
        word: ((category + 1) / (len(_CATEGORIES) + 1), (place + 1) / len(words))
        for category, words in members.items()
        for place, word in enumerate(words)
    }
    numbers = np.zeros((len(texts), _POSITIONS, 2), dtype=np.float32)
    for row, text in enumerate(texts):
        for position, word in enumerate(plain_words(text)[:_POSITIONS]):
            numbers[row, position] = codes.get(word, (0, 0))
    return numbers.reshape(len(texts), -1)


def one_hot(taught: list[str], texts: list[str]) -> Vectors:
    """One input for each taught word, on if the text has it."""
    counter = CountVectorizer(analyzer=plain_words, binary=True, dtype=np.float32)
    return counter.fit(taught).transform(texts).toarray()


def word2vec(_: list[str], texts: list[str]) -> Vectors:
    vectors = _word_vectors().wv
    return unit(np.array([vectors.get_mean_vector(plain_words(text)) for text in texts]))


def sentence_vector(_: list[str], texts: list[str]) -> Vectors:
    return shared_encoder().encode(texts)


@functools.cache
def _word_vectors() -> Word2Vec:
    talk = everyday_chat("train", 40_000) + personal_stories(20_000)
    return Word2Vec(
        [plain_words(turn) for turn in talk],
        vector_size=48,
        min_count=2,
        workers=1,
        seed=0,
        hashfxn=lambda word: zlib.crc32(word.encode()),
    )


ENCODINGS: dict[str, Encoding] = {
    "category and word numbers": word_numbers,
    "one-hot": one_hot,
    "word2vec": word2vec,
    "MiniLM sentence vector": sentence_vector,
}
