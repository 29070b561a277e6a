"""Make the searchable set of written replies: `python -m training.listener.index`.

Run it after retraining the listener, or changing the conversations.
"""

import lzma
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file

from desktop_chat.chat.writing.written import KEYS_FILE, TEXTS_FILE, VOICES, kinds, stems
from desktop_chat.models.encoders.tuned import tuned
from desktop_chat.models.listener import VECTOR, conversation_pair, read_replies, reply_pair, unit
from training.corpora.everyday import FOLDER, written
from training.listener.labels import wordings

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


def replies() -> Iterator[Reply]:
    """The tales' anecdotes are left out, since they disagree with the backstory."""
    for folder in (FOLDER, FOLDER / "tales"):
        for chat in written(folder):
            for at in range(1, len(chat.turns), 2):
                text = chat.turns[at]
                if folder == FOLDER or not _OWN_LIFE.search(_OPINION.sub("", text)):
                    yield Reply(text, chat.turns[:at], chat.voice, chat.is_life)


def presupposed(reply: Reply, common: set[str]) -> set[str]:
    """The details that the reply takes from what its own user said."""
    return (
        set() if reply.is_life else stems(reply.text) & stems(" ".join(reply.turns[::2])) - common
    )


def main() -> None:
    found = list(dict.fromkeys(replies()))
    counts = Counter(stem for reply in found for stem in stems(reply.text))
    common = {stem for stem, count in counts.items() if count > _COMMON_SHARE * len(found)}
    lines = [f"{one.text}\t{' '.join(sorted(presupposed(one, common)))}" for one in found]
    TEXTS_FILE.write_bytes(lzma.compress("\n".join(lines).encode()))
    # A reply is found both by what it says and by the conversation that it was written for.
    sides = [reply_pair(one.text) for one in found], [conversation_pair(one.turns) for one in found]
    keys = sum(unit(tuned("listener").classify(pairs)[:, VECTOR]) for pairs in sides)
    scale = np.abs(keys).max(keepdims=True) / 127
    stored = {
        "keys": np.round(keys / scale).astype(np.int8),
        "scale": scale,
        "kinds": unit(np.array([read_replies(wordings(kind))[0].mean(0) for kind in kinds()])),
        "voices": np.array([VOICES.index(one.voice) for one in found], np.int8),
        "lives": np.array([one.is_life for one in found]),
    }
    save_file(stored, KEYS_FILE)
    print(f"{len(found):,} replies")


if __name__ == "__main__":
    main()
