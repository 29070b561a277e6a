from .index import NOWHERE, MessageIndex, Rows, message_index, save_vectors
from .question import common_words, content_words, stems
from .search import Recall, Told

__all__ = [
    "NOWHERE",
    "MessageIndex",
    "Recall",
    "Rows",
    "Told",
    "common_words",
    "content_words",
    "message_index",
    "save_vectors",
    "stems",
]
