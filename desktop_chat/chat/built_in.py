"""The wordings, patterns and small classifiers behind the replies that every persona has."""

import functools
import re
import tomllib
from collections.abc import Sequence
from typing import Any

from safetensors.numpy import load_file

from desktop_chat.core import paths
from desktop_chat.models.encoder import Vectors, shared_encoder

DETECTORS_FILE = paths.resource("built_in", "detectors.safetensors")


@functools.cache
def script(name: str) -> dict[str, Any]:
    return tomllib.loads(paths.resource("built_in", f"{name}.toml").read_text("utf-8"))


@functools.cache
def pattern(name: str, key: str) -> re.Pattern[str]:
    """Any of a script's listed expressions, as whole words. They are written for `plain_words`."""
    return re.compile(rf"\b(?:{'|'.join(script(name)[key])})\b")


def log_odds(detector: str, texts: Sequence[str]) -> Vectors:
    """(texts,): a logistic regression on the sentence vectors; over zero means likely."""
    weights = _detectors()[detector]
    return shared_encoder().encode(texts) @ weights[:-1] + weights[-1]


@functools.cache
def _detectors() -> dict[str, Vectors]:
    return load_file(DETECTORS_FILE)
