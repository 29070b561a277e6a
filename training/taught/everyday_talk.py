"""Summarise ordinary talk, which the matcher sets against taught prompts.

python -m training.taught.everyday_talk
"""

import numpy as np
from safetensors.numpy import save_file

from desktop_chat.chat.matching.everyday_talk import MOMENTS_FILE, moments
from desktop_chat.chat.matching.words import plain_words
from desktop_chat.models.encoder import shared_encoder
from training.taught.corpora import everyday_chat, personal_stories, written_messages


def main() -> None:
    turns = everyday_chat("train", 1000) + personal_stories(1000) + written_messages("train", 2500)
    vectors = shared_encoder().encode_many([" ".join(plain_words(turn)) for turn in turns])
    save_file({"moments": moments(vectors).astype(np.float16)}, MOMENTS_FILE)


if __name__ == "__main__":
    main()
