"""The chance that a matched lesson is the one meant: a logistic regression on the match's clues.

`python -m training.taught.confidence` fits one for each way of matching. A clue has one weight for
lessons of many wordings, and another that is added for lessons of few.
"""

import functools
import json
import math
from collections.abc import Mapping
from typing import Literal

from desktop_chat.core import paths

WEIGHTS_FILE = paths.resource("matching", "confidence.json")
_MANY_WORDINGS = 10

Way = Literal["english", "multilingual", "ngrams"]


def terms(clues: Mapping[str, float], wordings: int) -> dict[str, float]:
    """What the regression weighs, by name."""
    fewness = 1 - math.log(min(wordings, _MANY_WORDINGS), _MANY_WORDINGS)
    plain = {"bias": 1.0, **clues}
    return plain | {f"{name}, if few": fewness * value for name, value in plain.items()}


def is_likely(way: Way, weighed: Mapping[str, float]) -> bool:
    """Whether the chance is over a half."""
    return sum(weight * weighed[name] for name, weight in _weights()[way].items()) > 0


@functools.cache
def _weights() -> dict[Way, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))
