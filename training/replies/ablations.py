"""What each part of the reply model adds: `python -m training.replies.ablations`.

Every variant is a half-width model, trained from one seed on the same Persona-Chat batches.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor

from desktop_chat.core import paths
from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.loop import Recipe, Trainer, measure
from desktop_chat.models.reply import ragged
from desktop_chat.models.reply.attention import Memory
from desktop_chat.models.reply.dialogue import Dialogue
from desktop_chat.models.reply.network import Reading, ReplyModel
from desktop_chat.models.reply.trainable import Generator
from training.corpora.cleaning import cleaned
from training.replies.shards import tokenise
from training.replies.start import borrowed_embeddings

TRAINING_DIALOGUES = 2400


class WithoutAttention(ReplyModel):
    """No attention and no copying, so the facts are out of reach too."""

    def attend(self, states: Tensor, relations: Tensor, memory: Memory) -> Tensor:
        return torch.zeros_like(states)

    def point(self, outputs: Tensor, relations: Tensor, memory: Memory) -> Tensor:
        never = outputs.new_zeros(*outputs.shape[:2], memory.tokens.shape[1])
        never[..., 0] = 1
        return never


class Reversed(WithoutAttention):
    """Reads each turn backwards, as Sutskever et al. (2014) did."""

    def read(self, dialogues: Sequence[Dialogue]) -> Reading:
        return super().read([d._replace(turns=[t[::-1] for t in d.turns]) for d in dialogues])


class WithoutContextLstm(ReplyModel):
    """The decoder starts from the last turn alone."""

    def _contexts(self, summaries: Tensor, rows: Tensor, count: int) -> Tensor:
        alone = super()._contexts(summaries, torch.arange(len(rows)), len(rows))[:, 1]
        places, turns = ragged.grid_places(rows, count)
        return torch.nn.functional.pad(ragged.to_grid(alone, places, (count, turns)), (0, 0, 1, 0))


class WithoutFacts(ReplyModel):
    def read(self, dialogues: Sequence[Dialogue]) -> Reading:
        return super().read([dialogue._replace(facts=([], [])) for dialogue in dialogues])


VARIANTS: dict[str, Callable[..., ReplyModel]] = {
    "full model": ReplyModel,
    "without attention and copying": WithoutAttention,
    "without attention, input reversed": Reversed,
    "without the context LSTM": WithoutContextLstm,
    "without persona facts": WithoutFacts,
}


def main() -> None:
    shipped = Generator.load(paths.resource("reply_model"))
    shape = replace(shipped.model.shape, width=128, context_width=192, decoder_width=256)
    embeddings = borrowed_embeddings(shipped.subwords, shape.width)
    training = tokenise(shipped, islice(cleaned("persona_chat"), TRAINING_DIALOGUES))
    batches = make_batches(training, batch_tokens=1200, rng=random.Random(0))
    held_out = list(tokenise(shipped, cleaned("persona_chat", held_out=True)))
    for name, variant in VARIANTS.items():
        torch.manual_seed(0)
        model = variant(shape)
        model.embeddings.data.copy_(embeddings)
        model.word_bias.data.copy_(shipped.model.word_bias)
        trainer = Trainer(model, Recipe(rate=5e-3, embedding_rate=3e-3, blind_share=0, rivals=512))
        for step, batch in enumerate(batches):
            trainer.step(batch, min((step + 1) / 20, 1 - step / len(batches)))
        loss, tokens = measure(model, held_out)
        print(f"{name}: perplexity {math.exp(loss / tokens):.1f} per subword", flush=True)


if __name__ == "__main__":
    main()
