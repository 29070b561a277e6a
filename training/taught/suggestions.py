"""Index the suggested replies: encode their cues, and spread intents from a few seeds.

python -m training.taught.suggestions

Intents come from label propagation over a similarity graph, as in Smart Reply (Kannan et al. 2016).
"""

import numpy as np
from safetensors.numpy import save_file
from sklearn.semi_supervised import LabelSpreading

from desktop_chat.chat.built_in import suggestions
from desktop_chat.chat.taught.matching.meaning import quantised
from desktop_chat.chat.taught.matching.words import plain_words
from desktop_chat.models.encoders.minilm import Vectors, shared_encoder
from training.taught.detectors import written_examples

NEIGHBOURS = 6
SAME_OPENING_BONUS = 0.25
SAME_MARK_BONUS = 0.15


def similarity_graph(replies: list[str]) -> Vectors:
    """Meaning alone would join "Yes, I do" to "No, I don't", so the form counts as well."""
    vectors = shared_encoder().encode_many(replies)
    openings = np.array([plain_words(reply)[0] for reply in replies])
    marks = np.array([reply[-1] for reply in replies])
    likeness = (
        vectors @ vectors.T
        + SAME_OPENING_BONUS * (openings == openings[:, None])
        + SAME_MARK_BONUS * (marks == marks[:, None])
    )
    # Replies that were written as alternatives are never neighbours.
    for group in suggestions.reply_groups():
        rows = [replies.index(reply) for reply in group if reply in replies]
        likeness[np.ix_(rows, rows)] = 0
    np.fill_diagonal(likeness, 0)
    nearest = likeness >= np.sort(likeness)[:, [-NEIGHBOURS]]
    return np.where(nearest | nearest.T, likeness**4, 0)


def spread_intents(pool: list[str]) -> np.ndarray:
    seeds = written_examples("intents")
    numbers = {reply: number for number, group in enumerate(seeds.values()) for reply in group}
    replies = list(dict.fromkeys([*pool, *numbers]))
    graph = similarity_graph(replies)
    model = LabelSpreading(kernel=lambda *_: graph, alpha=0.5, max_iter=200)
    model.fit(graph, [numbers.get(reply, -1) for reply in replies])
    intents = model.transduction_[: len(pool)]
    return np.where(intents == list(seeds).index("bland"), suggestions.BLAND, intents)


def main() -> None:
    pool = suggestions.pool()
    intents = dict(zip(pool, spread_intents(pool), strict=True))
    names = list(written_examples("intents"))
    print("Left out as bland:", [reply for reply in pool if intents[reply] == suggestions.BLAND])
    for group in suggestions.reply_groups():
        if len({intents[reply] for reply in group} - {suggestions.BLAND}) < suggestions.COUNT:
            print("Too few intents:", {reply: names[intents[reply]] for reply in group})
    vectors = shared_encoder().encode_many(suggestions.cues())
    index = {"cues": quantised(vectors), "intents": np.array([*intents.values()], np.int8)}
    save_file(index, suggestions.INDEX_FILE)


if __name__ == "__main__":
    main()
