"""The clues that a message answers a question: one column each, for a weighted sum."""

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from desktop_chat.knowledge.recall.index import NOWHERE, MessageIndex, Rows
from desktop_chat.knowledge.recall.question import Question, When
from desktop_chat.models.encoders import shared_encoder
from desktop_chat.store.messages import ids_with_word

SHORTLIST = 100
REACH = 2
"""How many messages on each side count as a message's surroundings."""


def gather_clues(
    db: Database,
    index: MessageIndex,
    question: Question,
    among: NDArray[np.bool_],
    *,
    shortlist: int,
    may_encode: int,
) -> tuple[Rows, dict[str, NDArray]]:
    """Likely rows of those in `among`, and their clues.

    Up to `may_encode` word matches get vectors if they lack any.
    """
    found = [index.rows_of(ids_with_word(db, word)) for word in question.words]
    found = [rows[rows != NOWHERE] for rows in found]
    rarity = np.array([np.log(1 + len(index) / (len(rows) + 1)) for rows in found], np.float32)
    rarity /= max(rarity.sum(), 1e-6)
    holds = np.zeros((len(found), len(index)), np.bool_)
    word_scores = np.zeros(len(index), np.float32)
    for word, rows in enumerate(found):
        holds[word, rows] = True
        word_scores[rows] += rarity[word]
    matched = np.flatnonzero(word_scores * among)[::-1]
    by_words = matched[np.argsort(-word_scores[matched], kind="stable")[:shortlist]]
    index.encode(db, by_words[~index.encoded[by_words]][:may_encode])

    query = shared_encoder().encode([question.topic])[0]
    among = np.pad(among, (0, len(index) - len(among)))  # Messages may come while encoding.
    seeds = np.concatenate([by_words, index.nearest(query, shortlist, among)])
    rows = np.unique(_surroundings(index, seeds, 1))
    rows = rows[among[rows]]
    around = _surroundings(index, rows, REACH)  # (rows, 2 * REACH + 1)
    distinct, places = np.unique(around, return_inverse=True)
    vectors = index.vectors(distinct)
    meaning = (vectors @ query)[places]
    # Messages added while encoding are not in `holds`.
    around_held = np.where(around < holds.shape[1], around, NOWHERE)
    words = word_scores[around_held]
    passage = vectors[places[:, REACH - 1 : REACH + 1]].sum(axis=1)
    return rows, {
        "meaning": meaning[:, REACH],
        "meaning_before": meaning[:, REACH - 1],
        "meaning_after": meaning[:, REACH + 1],
        "meaning_around": meaning.max(axis=1),
        "meaning_as_reply": passage @ query / np.linalg.norm(passage, axis=1).clip(1e-6),
        "words": words[:, REACH],
        "words_before": words[:, REACH - 1],
        "words_after": words[:, REACH + 1],
        "words_around": rarity @ holds[:, around_held].any(axis=2),
        "named_sender": np.isin(index.senders[rows], question.senders),
        "named_date": _near_date(index.days[rows], question.when),
        "length": np.log1p(index.lengths[rows].clip(max=400)),
        "opens_the_day": (index.days[around[:, 0]] != index.days[rows]),
    }


def _surroundings(index: MessageIndex, rows: Rows, reach: int) -> Rows:
    columns = [rows]
    for _ in range(reach):
        columns = [index.earlier[columns[0]], *columns, index.later[columns[-1]]]
    return np.stack(columns, axis=1)


def _near_date(days: NDArray[np.int32], when: When | None) -> NDArray:
    """1 on the date, falling over the days after it: people tell of things once they are over."""
    score = np.zeros(len(days))
    if when is None:
        return score
    for delay, weight in enumerate((1, 0.8, 0.6, 0.5, 0.4, 0.4, 0.4, 0.4)):
        dates = (days - delay).astype("datetime64[D]")
        months = dates.astype("datetime64[M]")
        fits = days != 0
        if when.year:
            fits &= months.astype(int) // 12 + 1970 == when.year
        if when.month:
            fits &= months.astype(int) % 12 + 1 == when.month
        if when.day:
            fits &= (dates - months).astype(int) + 1 == when.day
        score = np.maximum(score, weight * fits)
    return score if when.month else score / 2
