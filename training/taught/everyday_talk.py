"""Summarise ordinary talk, which the matcher sets against taught prompts.

python -m training.taught.everyday_talk
"""

import numpy as np
from safetensors.numpy import save_file

from desktop_chat.chat.matching.matcher import EVERYDAY_TALK_FILE
from desktop_chat.chat.matching.meaning import scaled_axes
from desktop_chat.chat.matching.readers import reader_for
from desktop_chat.chat.matching.words import plain_words
from desktop_chat.models.encoder import WIDTH
from training.taught.corpora import everyday_chat, personal_stories

TURNS_PER_CORPUS = 2000
KEPT_AXES = 128


def main() -> None:
    turns = everyday_chat("train", TURNS_PER_CORPUS) + personal_stories(TURNS_PER_CORPUS)
    meanings = reader_for(multilingual=False).read([plain_words(turn) for turn in turns])
    axes = scaled_axes(meanings).reshape(-1, WIDTH)
    spreads, directions = np.linalg.eigh(axes.T @ axes / len(turns))
    main_axes = (directions[:, -KEPT_AXES:] * np.sqrt(spreads[-KEPT_AXES:])).T
    save_file({"axes": np.ascontiguousarray(main_axes, dtype=np.float16)}, EVERYDAY_TALK_FILE)


if __name__ == "__main__":
    main()
