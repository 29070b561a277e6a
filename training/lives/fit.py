"""Fit what finds the part of a life that a message is about: `python -m training.lives.fit`."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from torch import Tensor

from desktop_chat.chat.writing.life_subjects import WEIGHTS_FILE, meaning
from desktop_chat.chat.writing.lives import backstory, own_words
from desktop_chat.chat.writing.written import VOICES
from desktop_chat.models.encoders.minilm import WIDTH, shared_encoder
from desktop_chat.models.second_opinion import BUCKETS, buckets
from training.corpora.cleaning import cleaned
from training.corpora.everyday import MORE, UPTAKE, blocks, written
from training.replies.judged import JUDGED, read_judged

HERE = Path(__file__).parent
_STEPS, _SHARPNESS, _SHRINKING = 60, 20, 0.01
_HELD_OUT_ONE_IN = 6
_RECALL = 0.65
"""Low, since messages about its life are rare beside those that only look so."""
_WORD_SCALE = 2
_PLAIN, _FOLLOW_UPS = 5000, 900

Turns = Sequence[str]
Heard = tuple[str, Turns]
"""A conversation, after the voice of the starter that it is with."""


class Asked(NamedTuple):
    message: str
    voice: str
    sentence: str


def logits(turn: Tensor, examples: Sequence[Asked]) -> list[tuple[Tensor, Tensor]]:
    """For each voice, its messages' scores for every sentence of its life, and the right ones."""
    found = []
    for voice in VOICES:
        own, story = [one for one in examples if one.voice == voice], backstory(voice)
        asked, told = map(_vectors, ([one.message for one in own], story))
        right = torch.tensor([story.index(one.sentence) for one in own])
        found.append((_SHARPNESS * (asked + asked @ turn) @ told.T, right))
    return found


def learn_turn(examples: Sequence[Asked]) -> Tensor:
    """The matrix that turns a message's vector towards that of the sentence which answers it."""
    turn = torch.zeros(WIDTH, WIDTH, requires_grad=True)
    optimizer = torch.optim.Adam([turn], lr=5e-3)
    for _ in range(_STEPS):
        optimizer.zero_grad()
        losses = [torch.nn.functional.cross_entropy(*each) for each in logits(turn, examples)]
        (torch.stack(losses).mean() + _SHRINKING * turn.square().sum()).backward()
        optimizer.step()
    return turn.detach()


def share_right(turn: Tensor, examples: Sequence[Asked]) -> float:
    hits = [scores.argmax(1) == right for scores, right in logits(turn, examples)]
    return torch.cat(hits).float().mean().item()


_known: dict[str, Tensor] = {}


def _vectors(texts: Sequence[str]) -> Tensor:
    if new := [text for text in texts if text not in _known]:
        _known.update(zip(new, torch.tensor(shared_encoder().encode_many(new)), strict=True))
    return torch.stack([_known[text] for text in texts])


def learn_detector(yes: Sequence[Heard], no: Sequence[Heard]) -> dict[str, np.ndarray]:
    """A logistic regression, whose bias gives the wanted recall in cross-validation."""
    chats = [*yes, *no]
    words = sparse.lil_array((len(chats), BUCKETS))
    for row, found in enumerate(buckets(turns[-1]) for _, turns in chats):
        words[row, found] = _WORD_SCALE / max(len(found), 1) ** 0.5
    meanings = sparse.csr_array([meaning(turns, own_words(voice)) for voice, turns in chats])
    seen, labels = sparse.hstack([words, meanings]).tocsr(), np.arange(len(chats)) < len(yes)
    model = LogisticRegression(C=4, solver="liblinear", tol=0.01)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_predict(model, seen, labels, cv=folds, method="decision_function")
    threshold = np.quantile(scores[labels], 1 - _RECALL)
    print(f"Held out, it fires on {(scores[~labels] > threshold).mean():.1%} of other messages")
    by_word, by_meaning = np.split(model.fit(seen, labels).coef_[0], [BUCKETS])
    bias = model.intercept_ - threshold
    return {"words": _WORD_SCALE * by_word, "meaning": by_meaning, "bias": bias}


def _lines(name: str) -> list[str]:
    return (HERE / f"{name}.txt").read_text("utf-8").splitlines()


def _other_talk(rng: random.Random) -> list[Turns]:
    """With follow-up questions, which are about whatever was said before them."""
    chats = [one for one in written(MORE) if not one.is_life]
    follow_ups = [one.turns[:-1] for one in chats if one.is_follow_up]
    plain = [one.turns for one in (*chats, *written(UPTAKE)) if not one.is_follow_up]
    plain += [chat.turns for chat in cleaned("empathetic_dialogues")]
    cut = [turns[: 1 + rng.randrange(0, len(turns), 2)] for turns in rng.sample(plain, _PLAIN)]
    return [*rng.sample(follow_ups, _FOLLOW_UPS), *cut]


def main() -> None:
    examples = [
        Asked(message, voice, sentence)
        for voice in VOICES
        for sentence, *messages in blocks(HERE / f"{voice}.txt")
        for message in messages
    ]
    (rng := random.Random(0)).shuffle(examples)
    apart = len(examples) // _HELD_OUT_ONE_IN
    before, after = (
        share_right(turn, examples[:apart])
        for turn in (torch.zeros(WIDTH, WIDTH), learn_turn(examples[apart:]))
    )
    print(f"Held out, the right sentence comes first for {after:.0%}; by cosine, {before:.0%}")
    talk = _other_talk(rng)

    def amid_talk(message: str) -> Turns:
        return (*rng.choice(talk)[:-1], message)

    asking = [(one.voice, amid_talk(one.message)) for one in examples]
    further = [(voice, amid_talk(text)) for voice in VOICES for text in _lines(f"{voice}-further")]
    others = [(rng.choice(VOICES), turns) for turns in (*map(amid_talk, _lines("other")), *talk)]
    judged = (one for file in sorted(JUDGED.glob("7*.jsonl")) for one in read_judged(file))
    others += [(one.voice, one.turns) for one in judged if one.voice in VOICES]
    weights = learn_detector(asking, [*further, *others])
    weights["turn"] = learn_turn(examples).numpy()
    halves = {name: np.ascontiguousarray(each, np.float16) for name, each in weights.items()}
    save_file(halves, WEIGHTS_FILE)


if __name__ == "__main__":
    main()
