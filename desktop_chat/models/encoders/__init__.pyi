from . import minilm
from .files import has_multilingual_encoder
from .fine_tuned import Scores, Tokens, sigmoid, softmax, tokenise, tuned
from .minilm import WIDTH, Vectors, shared_encoder
from .multilingual import download_multilingual_encoder, shared_multilingual_encoder

__all__ = [
    "WIDTH",
    "Scores",
    "Tokens",
    "Vectors",
    "download_multilingual_encoder",
    "has_multilingual_encoder",
    "minilm",
    "shared_encoder",
    "shared_multilingual_encoder",
    "sigmoid",
    "softmax",
    "tokenise",
    "tuned",
]
