"""Make the searchable set of written replies: `python -m training.listener.index [PART]...`.

Run it after retraining the listener. After changing conversations, name only their part.
"""

import argparse
import lzma
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file

from desktop_chat.chat.writing.readings import READINGS_FILE, fingerprints
from desktop_chat.chat.writing.scenes import SCENES_FILE, scene_of
from desktop_chat.chat.writing.written import PARTS, TEXTS_FILE, VOICES, keys_file, kinds, stems
from desktop_chat.models.encoders.fine_tuned import tuned
from desktop_chat.models.encoders.minilm import Vectors, shared_encoder
from desktop_chat.models.listener import VECTOR, conversation_pair, read_replies, reply_pair, unit
from training.corpora.everyday import FOLDER, MORE, TALES, written
from training.listener.labels import wordings

FOLDERS = dict(zip(PARTS, [(FOLDER, TALES), (MORE,)], strict=True))
_SCENE_WIDTH, _MESSAGE_WIDTH = 160, 96
_COMMON_SHARE = 0.008
"""A stem that more of the replies have than this is no detail of one conversation."""
_OPINION = re.compile(r"\bI(?:'d|'m (?:so |really )?(?:sorry|glad)| (?:hope|think|bet|see))\b")
_OWN_LIFE = re.compile(
    r"\b(I|[Mm]y|[Mm]ine|[Ww]e|[Oo]urs?|Biscuit|Lena|Portland|Vermont|librar\w+)\b"
)


class Reply(NamedTuple):
    text: str
    turns: tuple[str, ...]
    voice: str
    is_life: bool
    suits_any_scene: bool


def replies(part: str) -> Iterator[Reply]:
    """The tales' anecdotes are left out, since they disagree with the backstory."""
    for folder in FOLDERS[part]:
        for chat in written(folder):
            places = range(1, len(chat.turns), 2)
            for at in places[-1:] if chat.is_follow_up else places:
                text = chat.turns[at]
                if folder != TALES or not _OWN_LIFE.search(_OPINION.sub("", text)):
                    yield Reply(text, chat.turns[:at], chat.voice, chat.is_life, chat.is_follow_up)


def presupposed(reply: Reply, common: set[str]) -> set[str]:
    """The details that the reply takes from what its own user said."""
    return (
        set() if reply.is_life else stems(reply.text) & stems(" ".join(reply.turns[::2])) - common
    )


def write_texts(found: Sequence[Reply]) -> None:
    counts = Counter(stem for reply in found for stem in stems(reply.text))
    common = {stem for stem, count in counts.items() if count > _COMMON_SHARE * len(found)}
    lines = [f"{one.text}\t{' '.join(sorted(presupposed(one, common)))}" for one in found]
    TEXTS_FILE.write_bytes(lzma.compress("\n".join(lines).encode()))


def write_keys(part: str, found: Sequence[Reply]) -> None:
    """A reply is found both by what it says and by the conversation that it was written for."""
    sides = [reply_pair(one.text) for one in found], [conversation_pair(one.turns) for one in found]
    replies, turns = (unit(tuned("listener").classify(pairs)[:, VECTOR]) for pairs in sides)
    keys, scale = _rounded(replies + turns)
    stored = {
        "keys": keys,
        "scale": scale,
        "kinds": unit(np.array([read_replies(wordings(kind))[0].mean(0) for kind in kinds()])),
        "voices": np.array([VOICES.index(one.voice) for one in found], np.int8),
        "lives": np.array([one.is_life for one in found]),
    }
    save_file(stored, keys_file(part))


def write_scenes(found: Sequence[Reply]) -> None:
    stored = {"any_scene": np.flatnonzero([one.suits_any_scene for one in found])}
    for table, width, texts in (
        ("scenes", _SCENE_WIDTH, [scene_of(one.turns) for one in found]),
        ("messages", _MESSAGE_WIDTH, [one.turns[-1] for one in found]),
    ):
        vectors = shared_encoder().encode_many(texts)
        directions = np.linalg.eigh(vectors.T @ vectors)[1][:, -width:].copy()
        rounded, scale = _rounded(unit(vectors @ directions))
        stored |= {table: rounded, f"{table}/scale": scale[0], f"{table}/directions": directions}
    save_file(stored, SCENES_FILE)


def write_readings(found: Sequence[Reply]) -> None:
    stock = [text for kind in kinds().values() for voice in VOICES for text in kind[voice]]
    texts = [*stock, *(one.text for one in found)]
    keys, firsts = np.unique(fingerprints(texts), return_index=True)
    vectors, tones = read_replies([texts[at] for at in firsts])
    rounded, scale = _rounded(vectors)
    stored = {"vectors": rounded, "scale": scale, "tones": tones.astype(np.float16)}
    save_file(stored | {"fingerprints": keys}, READINGS_FILE)


def _rounded(vectors: Vectors) -> tuple[np.ndarray, Vectors]:
    scale = np.abs(vectors).max(keepdims=True) / 127
    return np.round(vectors / scale).astype(np.int8), scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"of {', '.join(PARTS)}")
    changed = parser.parse_args().parts
    parts = {part: list(dict.fromkeys(replies(part))) for part in PARTS}
    for part in changed:
        write_keys(part, parts[part])
    found = [reply for part in parts.values() for reply in part]
    write_texts(found)
    write_scenes(found)
    write_readings(found)
    print(f"{len(found):,} replies")


if __name__ == "__main__":
    main()
