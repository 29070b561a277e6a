"""The wordings, patterns and small classifiers behind the replies that every persona has."""

import functools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from desktop_chat.chat.taught import unit
from desktop_chat.core import paths
from desktop_chat.models.encoders import Vectors, shared_encoder


@functools.cache
def script(name: str) -> dict[str, Any]:
    return tomllib.loads(paths.resource("built_in", f"{name}.toml").read_text("utf-8"))


@functools.cache
def pattern(name: str, key: str) -> re.Pattern[str]:
    """Any of a script's listed expressions, as whole words. They are written for `plain_words`."""
    return re.compile(rf"\b(?:{'|'.join(script(name)[key])})\b")


def detects(detector: str, texts: Sequence[str]) -> bool:
    """Whether a support vector machine on the sentence vectors says yes to any of the texts."""
    examples, weights, bias = _detector(detector)
    return bool((kernel(shared_encoder().encode(texts), examples) @ weights + bias > 0).any())


def kernel(first: Vectors, second: Vectors) -> Vectors:
    return np.exp(2 * (first @ second.T - 1))


@functools.cache
def _detector(name: str) -> tuple[Vectors, Vectors, Vectors]:
    stored = load_file(detector_file(name))
    return unit(stored["examples"].astype(np.float32)), stored["weights"], stored["bias"]


def detector_file(name: str) -> Path:
    return paths.resource("built_in", f"{name}.safetensors")
