from .clauses import UNREAD, Clause, read_question, read_statement
from .grammar import Mention
from .model import UNKNOWN, Answer, shipped_story_model
from .slots import Query, Story
from .words import Words, lexicon, read_resource, split_sentences, split_words

__all__ = [
    "UNKNOWN",
    "UNREAD",
    "Answer",
    "Clause",
    "Mention",
    "Query",
    "Story",
    "Words",
    "lexicon",
    "read_question",
    "read_resource",
    "read_statement",
    "shipped_story_model",
    "split_sentences",
    "split_words",
]
