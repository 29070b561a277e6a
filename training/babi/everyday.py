"""How often ordinary talk is taken for a story: `python -m training.babi.everyday`."""

from itertools import islice

from desktop_chat.chat.stories.follow import Stories
from training.corpora.general import commonsense_dialogues, daily_dialog, empathetic_dialogues

CHATS_PER_CORPUS = 1000


def main() -> None:
    lines = [
        line
        for corpus in (daily_dialog, empathetic_dialogues, commonsense_dialogues)
        for chat in islice(corpus(), CHATS_PER_CORPUS)
        for line in chat.turns
    ]
    taken = [line for line in lines if Stories().is_story(line, [])]
    print(*taken, f"{len(taken)} of {len(lines):,} messages were taken for a story", sep="\n")


if __name__ == "__main__":
    main()
