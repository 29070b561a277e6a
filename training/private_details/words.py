"""`python -m training.private_details.words` lists the words that many conversations use."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from desktop_chat.core import paths
from training.corpora import general
from training.corpora.records import read_text
from training.private_details import messages

MIN_CHATS = 4
MOST_RUSSIAN_WORDS = 8000


def commonest(chats: Iterable[Iterable[str]], letters: str) -> list[str]:
    """A word counts once in a chat, so that one person's secret or street stays off the list."""
    word = re.compile(rf"(?<!\w)[{letters}]+(?!\w)")
    counts = Counter(chain(*(sorted(set(word.findall(" ".join(chat).lower()))) for chat in chats)))
    return [each for each, count in counts.most_common() if count >= MIN_CHATS]


def main() -> None:
    written = chain(general.empathetic_dialogues(), general.daily_dialog(), general.cornell_movie())
    english = chain(
        (chat.turns for chat in written),
        messages.chitchat("tuning"),
        messages.text_messages("tuning"),
    )
    films = read_text("ru_cornell_movie/cornell_movie_corpus.txt.xz").split("\n\n")
    russian = commonest(([dialogue] for dialogue in films), "а-яё")[:MOST_RUSSIAN_WORDS]
    for language, words in (("en", commonest(english, "a-z")), ("ru", russian)):
        file = paths.resource("private_details", f"words-{language}.txt")
        file.write_text(textwrap.fill(" ".join(words), 100) + "\n", "utf-8")


if __name__ == "__main__":
    main()
