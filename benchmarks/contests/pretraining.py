"""Learning the same replies from the same context: our loop, and JoeyNMT's attention LSTM."""

import os
import random
from itertools import chain, islice
from types import SimpleNamespace
from unittest import mock

import torch
from torch.nn.utils.rnn import pad_sequence

from benchmarks.contests.rounds import Side, seconds
from desktop_chat.core import paths
from desktop_chat.learning import precision
from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.loop import Recipe, Trainer
from desktop_chat.models.reply.dialogue import Dialogue, Tokens
from desktop_chat.models.reply.files import Shape
from desktop_chat.models.reply.trainable import Generator
from training.corpora.general import empathetic_dialogues
from training.replies.shards import tokenise

CONVERSATIONS = 120
BATCH_TOKENS = 1600
PEER_BATCH_REPLIES = 64


def _work() -> tuple[Generator, list[Dialogue], int]:
    """Short conversations, which favour a toolkit that reads the context anew for each reply."""
    generator = Generator.load(paths.resource("reply_model"))
    chats = islice(empathetic_dialogues(), CONVERSATIONS)
    dialogues = [d._replace(targets=d.targets[1:]) for d in tokenise(generator, chats)]
    tokens = sum(len(d.turns[turn]) for d in dialogues for turn in d.targets)
    return generator, [dialogue for dialogue in dialogues if dialogue.targets], tokens


def ours() -> Side:
    from torch.utils.flop_counter import FlopCounterMode

    generator, dialogues, tokens = _work()
    trainer = Trainer(generator.model, Recipe())
    batches = make_batches(dialogues, batch_tokens=BATCH_TOKENS, rng=random.Random(0))

    def learn() -> None:
        for batch in batches:
            trainer.step(batch, 0.1)

    # Past the first steps, which set the optimiser up. The counter cannot see into the fused LSTM.
    for _ in range(3):
        learn()
    with FlopCounterMode(display=False) as counter:
        learn()
    operations = counter.get_total_flops() + _lstm_operations(generator, dialogues, tokens)
    square = torch.randn(2048, 2048)
    in_bf16: dict[str, float] = {}
    with mock.patch.dict(os.environ, {precision.VARIABLE: ""}):
        trainer.mixed = None
        learn()
    if trainer.mixed:
        in_bf16["tokens_a_second_in_bf16"] = tokens / seconds(learn)
    trainer.mixed = False
    yield {}
    while True:
        elapsed = seconds(learn)
        peak = 2 * 2048**3 / min(seconds(torch.mm, square, square) for _ in range(3))
        yield {
            "cost": 1e6 * elapsed / tokens,
            "tokens_a_second": tokens / elapsed,
            "matmul_gflops": peak / 1e9,
            "share_of_matmul": operations / elapsed / peak,
            "parameters": sum(weight.numel() for weight in generator.model.parameters()),
            **in_bf16,
        }


def _lstm_operations(generator: Generator, dialogues: list[Dialogue], tokens: int) -> int:
    """Six for each weight and real step, forwards and backwards. Padding does not count."""
    model = generator.model
    steps = {
        model.utterance_lstm: sum(dialogue.size for dialogue in dialogues),
        model.context_lstm: sum(len(dialogue.turns) for dialogue in dialogues),
        model.decoder_lstm: tokens,
    }
    return sum(6 * n * sum(w.numel() for w in lstm.parameters()) for lstm, n in steps.items())


def peer() -> Side:
    """Luong attention without input feeding, batches sorted by length, and fused Adam."""
    from joeynmt.batch import Batch
    from joeynmt.model import build_model
    from joeynmt.vocabulary import Vocabulary

    generator, dialogues, tokens = _work()
    specials = {"unk": "<unk>", "pad": "<pad>", "bos": "<s>", "eos": "</s>", "sep": None}
    symbols = SimpleNamespace(
        **{f"{name}_token": token for name, token in specials.items()},
        **{f"{name}_id": index for index, name in enumerate(specials)},
        lang_tags=[],
    )
    vocabulary = Vocabulary([str(token) for token in range(len(generator.subwords))], symbols)
    model = build_model(_peer_shape(generator.model.shape), vocabulary, vocabulary)
    model.loss_function = ("crossentropy", 0.0)
    optimizer = torch.optim.Adam(model.parameters(), lr=3e-4, fused=True)

    def padded(texts: list[Tokens]) -> torch.Tensor:
        return pad_sequence(list(map(torch.tensor, texts)), True, vocabulary.pad_index)

    def ids(text: Tokens) -> Tokens:
        return [vocabulary.lookup(str(token)) for token in text]

    pairs = [
        (ids(list(chain(*d.turns[:turn]))), ids(d.turns[turn][:-1]))
        for d in dialogues
        for turn in d.targets
    ]
    # The decoder is its slow part, so the replies' lengths decide the batches.
    pairs.sort(key=lambda pair: len(pair[1]))
    batches = []
    for start in range(0, len(pairs), PEER_BATCH_REPLIES):
        some = sorted(pairs[start : start + PEER_BATCH_REPLIES], key=lambda pair: -len(pair[0]))
        batch = Batch(
            src=padded([source for source, _ in some]),
            src_length=torch.tensor([len(source) for source, _ in some]),
            src_prompt_mask=None,
            trg=padded([[vocabulary.bos_index, *reply, vocabulary.eos_index] for _, reply in some]),
            trg_prompt_mask=None,
            indices=torch.arange(len(some)),
            device=torch.device("cpu"),
            pad_index=vocabulary.pad_index,
            eos_index=vocabulary.eos_index,
        )
        batches.append(batch)

    def learn(some: list[Batch]) -> None:
        for batch in some:
            (model(return_type="loss", **vars(batch))[0] / batch.ntokens).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    learn(batches[:1])
    parameters = sum(weight.numel() for weight in model.parameters())
    yield {}
    while True:
        elapsed = seconds(learn, batches)
        speed = {"tokens_a_second": tokens / elapsed, "parameters": parameters}
        yield {"cost": 1e6 * elapsed / tokens, **speed}


def _peer_shape(shape: Shape) -> dict[str, object]:
    """Our widths, but for a narrower decoder, as its output layer cannot share embeddings."""
    both = {"type": "recurrent", "rnn_type": "lstm", "embeddings": {"embedding_dim": shape.width}}
    return {
        "tied_embeddings": True,
        "encoder": both | {"hidden_size": shape.width // 2, "bidirectional": True},
        "decoder": both | {"hidden_size": 448, "attention": "luong", "input_feeding": False},
    }
