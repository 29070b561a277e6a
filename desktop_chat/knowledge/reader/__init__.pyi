from .claims import SURE, Claim, find_claims, triple
from .clauses import Clause, Reading, Span, read, read_many, reading_of
from .questions import Query, Question, find_queries, find_questions
from .referents import Referents
from .short_answers import fragment_claims, just_told
from .values import WHICHEVER, checked_triple, value_type

__all__ = [
    "SURE",
    "WHICHEVER",
    "Claim",
    "Clause",
    "Query",
    "Question",
    "Reading",
    "Referents",
    "Span",
    "checked_triple",
    "find_claims",
    "find_queries",
    "find_questions",
    "fragment_claims",
    "just_told",
    "read",
    "read_many",
    "reading_of",
    "triple",
    "value_type",
]
