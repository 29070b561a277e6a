from .scores import FACTS, Evidence, judge, phrases, rank

__all__ = ["FACTS", "Evidence", "judge", "phrases", "rank"]
