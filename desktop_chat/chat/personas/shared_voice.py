"""A trained voice as a persona file holds it: with no word of the history to be read.

The subwords that only private or erased text would use are removed, with their weights. Each of
the others is written as the numbers of the two that it joins.
"""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from safetensors.numpy import save
from sqlite_utils import Database

from desktop_chat.chat.discretion import training_data
from desktop_chat.core import paths
from desktop_chat.core.records import Persona
from desktop_chat.knowledge.erasure import Erased
from desktop_chat.learning.sessions import learned_texts
from desktop_chat.learning.versions import version_folder
from desktop_chat.models.reply import CONFIG_FILE, SUBWORDS_FILE, WEIGHTS_FILE, SavedModel, Subwords
from desktop_chat.store.messages import read_history

MAX_SUBWORD_BYTES = 1000

_BY_SUBWORD = ("embeddings", "word_bias")


def pack_voice(db: Database, persona: Persona, version: int) -> dict[str, bytes]:
    """The contents of the voice's three files. The stored ones stay as they are."""
    folder = version_folder(persona.id, version)
    saved = SavedModel.load(folder)
    merges = json.loads((folder / SUBWORDS_FILE).read_bytes())["merges"]
    kept = _with_parts(_wanted(db, persona, saved.subwords), merges)
    rows = [row for token, row in saved.subwords.vocabulary.items() if token in kept]
    tokens = [token for token in saved.subwords.vocabulary if token in kept]
    numbers = {token: number for number, token in enumerate(tokens)}
    joins = [[numbers[left], numbers[right]] for left, right in merges if left + right in kept]
    joined = {left + right for left, right in merges}
    packed = {"tokens": [token for token in tokens if token not in joined], "joins": joins}

    config = replace(saved, shape=replace(saved.shape, vocabulary=len(rows))).config
    weights = saved.weights | {name: saved.weights[name][rows] for name in _BY_SUBWORD}
    return {
        CONFIG_FILE: json.dumps(config).encode(),
        SUBWORDS_FILE: json.dumps(packed).encode(),
        WEIGHTS_FILE: save(weights),
    }


def unpack_subwords(folder: Path) -> None:
    """Spell the folder's packed subwords out. A bad file raises what reading JSON would."""
    packed = json.loads((folder / SUBWORDS_FILE).read_bytes())
    tokens = list(packed["tokens"])
    vocabulary, merges = {token: number for number, token in enumerate(tokens)}, []
    for left, right in packed["joins"]:
        merges.append((tokens[left], tokens[right]))
        token = tokens[left] + tokens[right]
        if len(token) > MAX_SUBWORD_BYTES:
            raise ValueError("a subword is far too long")
        if token not in vocabulary:
            vocabulary[token] = len(tokens)
            tokens.append(token)
    Subwords(vocabulary, merges).save(folder / SUBWORDS_FILE)


def _wanted(db: Database, persona: Persona, subwords: Subwords) -> set[str]:
    """The shipped subwords, and those that the voice would learn if it were trained today."""
    tokens = list(subwords.vocabulary)
    if history := read_history(db, persona.id):
        sessions, held_out = training_data(db, persona, history, with_chats=True)
        texts = list(set(learned_texts(sessions + held_out)))
        used = {row for encoded in subwords.encode(texts) for row in encoded}
    else:  # It came in a persona file, so only erasures tell what is unwanted.
        erased = Erased(db)
        used = {row for row in range(len(tokens)) if not erased.holds(subwords.decode([row]))}
    shipped = Subwords.load(paths.resource("reply_model") / SUBWORDS_FILE).vocabulary
    return {token for token, row in subwords.vocabulary.items() if row in used or token in shipped}


def _with_parts(tokens: Collection[str], merges: list[list[str]]) -> set[str]:
    """With every subword that they are built from."""
    parts: dict[str, list[str]] = {}
    for left, right in merges:
        parts.setdefault(left + right, []).extend((left, right))
    kept, waiting = set(), list(tokens)
    while waiting:
        if (token := waiting.pop()) not in kept:
            kept.add(token)
            waiting += parts.get(token, [])
    return kept
