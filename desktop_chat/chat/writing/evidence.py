"""What the judge is shown of each candidate: how the listener and the reply model see it."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from desktop_chat.chat.writing.candidate import Candidate, Origin
from desktop_chat.chat.writing.readings import readings
from desktop_chat.chat.writing.sampling import Writer
from desktop_chat.chat.writing.written import chance_of_kind, stems
from desktop_chat.core.text import sentences
from desktop_chat.models.listener import listen
from desktop_chat.models.scorers import Evidence, phrases

_SURPRISING = -6
"""A token's log likelihood under which it is probably a detail from some other conversation."""


def gather(
    writer: Writer, turns: Sequence[str], facts: Sequence[str], candidates: Sequence[Candidate]
) -> Evidence:
    """Each sign is scaled to lie mostly between -1 and 1."""
    texts, heard = [one.text for one in candidates], listen(turns)
    vectors, tones = readings(texts)
    sampled = [one.text for one in candidates if one.origin == "sampled"]
    scored = writer.log_likelihoods(turns, facts, sampled) if sampled else []
    likelihoods = dict(zip(sampled, scored, strict=True))
    signs = np.column_stack(
        [
            5 * vectors @ heard.vector - 2,
            np.log(chance_of_kind(heard, vectors)) / 2 + 1,
            2 * (tones * (1 - heard.moods)).max(1),
            [
                _fluency(likelihoods[one.text]) if one.origin == "sampled" else [0] * 4
                for one in candidates
            ],
            [_wording(text, turns) for text in texts],
            [[one.origin == origin for origin in get_args(Origin)] for one in candidates],
            [
                [one.nearness * (one.origin == kind) for kind in ("near", "kind")]
                for one in candidates
            ],
            [(2 * one.scene, 2 * one.message) for one in candidates],
        ]
    ).astype(np.float32)
    asked = np.tile(heard.vector, (len(texts), 1))
    return Evidence(signs, vectors, asked, phrases(texts))


def _fluency(likelihoods: list[float]) -> list[float]:
    """Of a sample. A written reply's likelihood tells the judge nothing more."""
    total = sum(likelihoods)
    return [
        total / 20 + 1,
        total / len(likelihoods) / 2 + 1,
        min(likelihoods) / 4 + 1,
        sum(each < _SURPRISING for each in likelihoods) / 2,
    ]


def _wording(text: str, turns: Sequence[str]) -> list[float]:
    own, words = stems(text), [word for word in text.lower().split() if len(word) > 3]
    return [
        len(text.split()) / 6 - 1,
        len(own & stems(turns[-1])) / 2,
        len(own & stems(" ".join(turns[-4:-1]))) / 2,
        len(words) - len(set(words)),
        len(sentences(text)) - 1,
        "?" in text,
        text.endswith("?") and "?" in " ".join(turns[-2:-1]),
        "?" in turns[-1],
        np.log(1 + len(turns[-1].split())) - 2,
        len(turns) == 1,
    ]
