"""Wrong replies that look right: in the opposite mood, or written by the generator itself."""

import random
from dataclasses import dataclass

import torch
from torch import Tensor

from desktop_chat.models.reply.decoding import Decoder
from desktop_chat.models.reply.trainable import Generator
from training.corpora.general import feelings
from training.corpora.records import Chat
from training.corpora.spelling import tidy
from training.replies.ranker_data import Examples, cached_vectors
from training.replies.shards import tokenise

EACH = 3
GLAD = {
    "anticipating",
    "confident",
    "content",
    "excited",
    "grateful",
    "impressed",
    "joyful",
    "proud",
}
LOW = {
    *("afraid", "angry", "annoyed", "anxious", "ashamed", "devastated", "disappointed"),
    *("disgusted", "embarrassed", "furious", "guilty", "lonely", "sad", "terrified"),
}


@dataclass
class Negatives:
    examples: Examples
    chosen: Tensor
    """(cases,): rows of `examples`."""
    wrong: Tensor
    """(cases, EACH, WIDTH)"""


def wrong_moods(examples: Examples) -> Negatives:
    """For an opening of EmpatheticDialogues, the replies to the likest in the opposite mood."""
    emotions = {tidy(chat.turns[0]): emotion for emotion, chat in feelings() if chat.turns}
    glad, low = (
        torch.tensor(
            [
                row
                for row, (chat, turn) in enumerate(examples.places)
                if turn == 1 and emotions.get(examples.chats[chat].turns[0]) in mood
            ]
        )
        for mood in (GLAD, LOW)
    )
    openings = [examples.vectors[examples.contexts[rows, 0]].float() for rows in (glad, low)]
    likeness = openings[0] @ openings[1].T
    opposite = torch.cat([low[likeness.topk(EACH).indices], glad[likeness.T.topk(EACH).indices]])
    return Negatives(examples, torch.cat([glad, low]), examples.reply_vectors(opposite))


def near_misses(generator: Generator, examples: Examples, count: int, seed: int) -> Negatives:
    """Samples for the second side's turns, drawn warm so that most go astray."""
    rows = [row for row, (_, turn) in enumerate(examples.places) if turn in (1, 3, 5)]
    decoder, chosen, texts = Decoder(generator.saved()), [], []
    for row in random.Random(seed).sample(rows, min(count, len(rows))):
        number, turn = examples.places[row]
        chat = examples.chats[number]
        (dialogue,) = tokenise(generator, [Chat(chat.turns[:turn], chat.voices, chat.facts)])
        samples = decoder.sample(decoder.read(dialogue), [1.1] * EACH, seed + row)
        if len(samples) == EACH:
            chosen.append(row)
            texts += [generator.subwords.decode(sample.tokens) for sample in samples]
    wrong = cached_vectors(texts).float().unflatten(0, (-1, EACH))
    return Negatives(examples, torch.tensor(chosen), wrong)
