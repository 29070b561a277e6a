"""Cluster ordinary talk, which the matcher sets against taught prompts.

python -m training.taught.everyday_talk
"""

import numpy as np
from safetensors.numpy import save_file
from sklearn.cluster import KMeans

from desktop_chat.chat.taught.matching.everyday_talk import CENTRES_FILE
from desktop_chat.chat.taught.matching.words import plain_words
from desktop_chat.models.encoders.minilm import shared_encoder
from training.taught.corpora import everyday_chat, personal_stories, written_messages

CLUSTERS = 1500


def main() -> None:
    turns = everyday_chat("train", 2000) + personal_stories(2000) + written_messages("train", 3500)
    vectors = shared_encoder().encode_many([" ".join(plain_words(turn)) for turn in turns])
    centres = (
        KMeans(CLUSTERS, init="random", n_init=1, random_state=0).fit(vectors).cluster_centers_
    )
    scale = np.abs(centres).max(keepdims=True) / 127
    save_file({"centres": np.rint(centres / scale).astype(np.int8), "scale": scale}, CENTRES_FILE)


if __name__ == "__main__":
    main()
