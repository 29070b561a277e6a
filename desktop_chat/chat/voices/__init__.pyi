from .job import VoiceJob
from .records import Comparison, Event, Failed, Finished, Portrait, Progress, VoiceRequest
from .surveying import Speaker, Survey, survey

__all__ = [
    "Comparison",
    "Event",
    "Failed",
    "Finished",
    "Portrait",
    "Progress",
    "Speaker",
    "Survey",
    "VoiceJob",
    "VoiceRequest",
    "survey",
]
