"""Train the listener: `python -m training.listener.train pretrain`, then `finish`.

Pretraining matches conversations with their replies across the corpora. Finishing goes on with
that on friendlier talk, and adds the kinds, the moods and the tones.
"""

import argparse
import random
import sys
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from desktop_chat.chat.writing.written import kinds, tones_of
from desktop_chat.models.danger import DANGERS
from desktop_chat.models.encoders.fine_tuned import Tokens, tokenise, tuned_file
from desktop_chat.models.listener import KINDS, TONE, TONES, VECTOR, conversation_pair, reply_pair
from training.corpora.exchanges import exchanges
from training.danger.examples import written as danger_examples
from training.data import RUNS
from training.encoders import files
from training.encoders.fitting import fit
from training.encoders.network import Network
from training.encoders.pretrained import pretrained_file
from training.listener.labels import Labelled, labelled_turns, toned_replies

PRETRAINED = RUNS / "encoders" / "listener-pretrained.onnx"
BROAD = {
    **dict.fromkeys(("empathetic_dialogues", "commonsense_dialogues", "daily_dialog"), 2.0),
    **dict.fromkeys(("persona_chat", "multi_session_chat", "emotional_support", "chitchat"), 1.0),
    **{"exam_dialogues": 1, "gap_chat": 1, "everyday": 4, "tales": 5},
}
FRIENDLY = {"everyday": 1.0, "tales": 1.0, "empathetic_dialogues": 0.1}
_SHARPNESS = 20
_HELD_OUT = 600


class Item(NamedTuple):
    """A conversation with its reply, its kinds or its moods; or a reply with its tones."""

    text: Tokens
    reply: Tokens | None = None
    tones: list[bool] | None = None
    kinds: list[float] | None = None


def _loss(network: Network, batch: Sequence[Item]) -> Tensor:
    logits, _ = network([item.text for item in batch])
    loss = logits.new_zeros(())
    if paired := [(row, item.reply) for row, item in enumerate(batch) if item.reply]:
        replies, _ = network([reply for _, reply in paired])
        asked = functional.normalize(logits[[row for row, _ in paired], VECTOR])
        near = _SHARPNESS * (asked @ functional.normalize(replies[:, VECTOR]).T).float()
        right = torch.arange(len(near), device=near.device)
        loss = (functional.cross_entropy(near, right) + functional.cross_entropy(near.T, right)) / 2
    for part, targets in ((TONE, [i.tones for i in batch]), (KINDS, [i.kinds for i in batch])):
        if rows := [row for row, target in enumerate(targets) if target]:
            wanted = logits.new_tensor([targets[row] for row in rows])
            each = functional.binary_cross_entropy_with_logits(logits[rows, part], wanted, None)
            loss = loss + each * wanted.shape[1] / 3
    return loss


def _pairs(passes: dict[str, float], rng: random.Random) -> list[Item]:
    found = list(exchanges(passes, rng))
    texts = tokenise([conversation_pair(one.turns) for one in found])
    return list(map(Item, texts, tokenise([reply_pair(one.reply) for one in found])))


def _kinds(turns: Sequence[Labelled]) -> list[Item]:
    return [
        Item(
            text,
            tones=[any(tone in tones_of(kind) for kind in one.kinds) for tone in TONES],
            kinds=[float(kind in one.kinds) for kind in kinds()],
        )
        for one, text in zip(
            turns, tokenise([conversation_pair(one.turns) for one in turns]), strict=True
        )
    ]


def _tones() -> list[Item]:
    """Replies with their own tones, and dangers, which invite none."""
    toned = [(reply_pair(reply), tone) for tone, reply in toned_replies()]
    toned += [
        (conversation_pair([*one.earlier, one.text]), "plain")
        for one in danger_examples()
        if one.labels[0] in (*DANGERS, "sad") and not one.foreign
    ]
    texts = tokenise([pair for pair, _ in toned])
    return [
        Item(text, tones=[tone == each for each in TONES])
        for text, (_, tone) in zip(texts, toned, strict=True)
    ]


def _length(item: Item) -> int:
    """Only roughly, or a batch's replies could be told apart by their conversations' lengths."""
    return len(item.text.ids) // 40


def pretrain() -> None:
    network = files.load(pretrained_file(), KINDS.start)
    fit(
        network,
        _pairs(BROAD, random.Random(0)),
        _loss,
        length=_length,
        epochs=2,
        rate=2e-4,
        batch_size=384,
    )
    files.save(network, PRETRAINED, {})


def finish() -> None:
    rng, turns = random.Random(0), labelled_turns()
    held_out, learned = _kinds(turns[-_HELD_OUT:]), _kinds(turns[:-_HELD_OUT])
    start = files.load(PRETRAINED, KINDS.start)
    network = files.load(PRETRAINED, KINDS.start + len(kinds()))
    with torch.no_grad():
        network.text_head.weight[VECTOR] = start.text_head.weight[VECTOR]
        network.text_head.bias[VECTOR] = start.text_head.bias[VECTOR]
        network.text_head.bias[KINDS] = -3.5
    items = [*_pairs(FRIENDLY, rng), *learned, *_tones()]
    fit(network, items, _loss, length=lambda _: 0, epochs=5, rate=2e-4, batch_size=192)
    with torch.no_grad():
        picks = network([item.text for item in held_out])[0][:, KINDS].argmax(1).tolist()
    fitting = sum(
        item.kinds[pick] for item, pick in zip(held_out, picks, strict=True) if item.kinds
    )
    print(
        f"{len(turns):,} turns. Held out, the first kind fits {fitting / _HELD_OUT:.1%}",
        file=sys.stderr,
    )
    files.save(network, tuned_file("listener"), {"kinds": list(kinds())})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["pretrain", "finish"])
    (pretrain if parser.parse_args().step == "pretrain" else finish)()
