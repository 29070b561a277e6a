from .lessons import ENGLISH, MAX_PROMPTS, Lesson, TaughtReplies
from .matching import meaning, near_misses
from .matching.matcher import Match, Matcher
from .matching.meaning import unit
from .matching.ngrams import NgramIndex
from .matching.readers import reader_for
from .matching.words import plain_words, sentences, telling_sentences, word_set
from .variety import least_used, next_in_turn, unused

__all__ = [
    "ENGLISH",
    "MAX_PROMPTS",
    "Lesson",
    "Match",
    "Matcher",
    "NgramIndex",
    "TaughtReplies",
    "least_used",
    "meaning",
    "near_misses",
    "next_in_turn",
    "plain_words",
    "reader_for",
    "sentences",
    "telling_sentences",
    "unit",
    "unused",
    "word_set",
]
