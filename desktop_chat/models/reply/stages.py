"""The reply model's work in a chat, as three stages with tensors in and out.

`training.replies.graphs` exports them for the CPU. A GPU runs them as they stand.
"""

import torch
from torch import Tensor, nn

from desktop_chat.models.graphs import Arrays
from desktop_chat.models.reply.attention import Memory
from desktop_chat.models.reply.network import ReplyModel

TOP_K = 24


class Stage(nn.Module):
    def __init__(self, model: ReplyModel) -> None:
        super().__init__()
        self.model = model

    @torch.inference_mode()
    def run(self, inputs: Arrays) -> Arrays:
        tensors = [torch.as_tensor(array, device=self.model.device) for array in inputs]
        return [tensor.cpu().numpy() for tensor in self(*tensors)]


class Read(Stage):
    def forward(self, tokens: Tensor, slot: Tensor) -> tuple[Tensor, Tensor]:
        """One text (tokens,) to what attention keeps of each token, and the text's summary."""
        model = self.model
        embedded = model.embed(tokens)
        outputs = model.utterance_lstm(embedded[:, None])[0][:, 0]
        states = model.token_states(outputs, embedded, slot)
        return model.remember(states), model.summarise(states.mean(0, keepdim=True), outputs[-1:])


class Begin(Stage):
    def forward(
        self, summaries: Tensor, turn: Tensor, voice: Tensor, steering: Tensor, *remembered: Tensor
    ) -> tuple[Tensor, ...]:
        """The decoder's first state, then what `Step` takes after its first three arguments."""
        model = self.model
        context = model.follow(summaries[None])[0, turn]
        steer, state, relations = model.start(context, turn, voice, steering, turn < 0)
        return *state, steer, relations, *model.memory(*(part[None] for part in remembered))


class Step(Stage):
    def forward(
        self,
        previous: Tensor,
        hidden: Tensor,
        cell: Tensor,
        steer: Tensor,
        relations: Tensor,
        *kept: Tensor,
    ) -> tuple[Tensor, ...]:
        """Tokens (replies,) to the new state, the chances of every next token, and the TOP_K."""
        model, memory, count = self.model, Memory(*kept), previous.shape[0]
        inputs, relations = model.embed(previous) + steer, relations.expand(1, count, -1)
        hidden, cell = torch.lstm_cell(inputs, (hidden, cell), *model.decoder_lstm.all_weights[0])
        states = model.decoded(hidden, inputs)[None]
        outputs = model.conclude(states + model.attend(states, relations, memory))
        pointed = model.point(outputs, relations, memory)[0]
        written = nn.functional.linear(outputs[0], model.embeddings, model.word_bias).softmax(-1)
        copied = memory.tokens[:, 1:].expand(count, -1)
        chances = (written * pointed[:, :1]).scatter_add(1, copied, pointed[:, 1:])
        return hidden, cell, chances, *chances.topk(TOP_K, sorted=False)
