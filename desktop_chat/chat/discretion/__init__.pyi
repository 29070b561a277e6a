from .learnable import training_data
from .markup import as_seen, without_codes
from .quoting import may_quote
from .secrets import gives_away, is_telling, touches_a_secret, words_of

__all__ = [
    "as_seen",
    "gives_away",
    "is_telling",
    "may_quote",
    "touches_a_secret",
    "training_data",
    "without_codes",
    "words_of",
]
