"""List the words that many unrelated conversations use, which an erase must not take as secrets.

python -m training.knowledge.familiar_words
"""

import lzma
import re
from collections import Counter

from desktop_chat.knowledge.erasure.rarity import FAMILIAR_FILE
from training.corpora.cleaning import CORPORA

LEAST_CONVERSATIONS = 8
LEAST_CORPORA = 3
"""One film's character is named in many conversations, but in one corpus."""


def familiar_words() -> list[str]:
    conversations: Counter[str] = Counter()
    corpora: Counter[str] = Counter()
    for read, _ in CORPORA.values():
        used = Counter(
            word
            for chat in read()
            for word in set(re.findall(r"\b[a-z]{3,}\b", " ".join(chat.turns).lower()))
        )
        conversations.update(used)
        corpora.update(used.keys())
    return sorted(
        word
        for word, count in conversations.items()
        if count >= LEAST_CONVERSATIONS and corpora[word] >= LEAST_CORPORA
    )


if __name__ == "__main__":
    FAMILIAR_FILE.write_bytes(lzma.compress("\n".join(familiar_words()).encode()))
