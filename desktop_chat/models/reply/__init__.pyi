from .decoding import Decoder
from .dialogue import MAX_TURN_TOKENS, Dialogue, Tokens
from .files import BASE_VOCABULARY, CONFIG_FILE, SUBWORDS_FILE, WEIGHTS_FILE, SavedModel
from .network import ReplyModel, target_replies
from .tokenizer import END, Subwords
from .trainable import Generator

__all__ = [
    "BASE_VOCABULARY",
    "CONFIG_FILE",
    "END",
    "MAX_TURN_TOKENS",
    "SUBWORDS_FILE",
    "WEIGHTS_FILE",
    "Decoder",
    "Dialogue",
    "Generator",
    "ReplyModel",
    "SavedModel",
    "Subwords",
    "Tokens",
    "target_replies",
]
