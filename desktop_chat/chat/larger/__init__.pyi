from .grounding import answer_words, closeness, invents_biography, keeps_answer
from .model import larger_model
from .prompt import Briefing, for_memory, for_talk, shortened
from .voice import VOICE_WEIGHT, ranked

__all__ = [
    "VOICE_WEIGHT",
    "Briefing",
    "answer_words",
    "closeness",
    "for_memory",
    "for_talk",
    "invents_biography",
    "keeps_answer",
    "larger_model",
    "ranked",
    "shortened",
]
