"""The ranker: how well a reply fits the history and the persona, from sentence vectors."""

import torch
from torch import Tensor, nn

from desktop_chat.models.encoders import WIDTH
from desktop_chat.models.scorers.scores import TURNS

_HIDDEN, _MEETING, _TOPIC = 640, 256, 128


def _tower(inputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Dropout(0.1),
        nn.Linear(inputs, _HIDDEN),
        nn.GELU(),
        nn.Dropout(0.1),
        nn.Linear(_HIDDEN, _MEETING),
    )


class Ranker(nn.Module):
    """Two towers learn what follows what. A small network weighs how close the reply is to each
    turn and fact, which tells staying on the subject from saying it again."""

    def __init__(self) -> None:
        super().__init__()
        self.context_tower = _tower(4 * WIDTH)
        self.reply_tower = _tower(WIDTH)
        self.topic = nn.Linear(WIDTH, _TOPIC, bias=False)
        self.weigh = nn.Sequential(nn.Linear(2 * (TURNS + 2) + 1, 48), nn.ReLU(), nn.Linear(48, 1))
        self.reply_weights = nn.Linear(_MEETING, 48)

    def forward(self, context: Tensor, replies: Tensor) -> Tensor:
        """Scores (contexts, replies).

        `context` is (contexts, TURNS + FACTS, WIDTH): turns from the latest back, then facts, with
        zeros for what is missing. `replies` is (replies, WIDTH), shared by all contexts, or
        (contexts, replies, WIDTH).
        """
        scale = WIDTH**0.5
        older = context[:, 3:TURNS].mean(1, keepdim=True)
        asked = self.context_tower(torch.cat([context[:, :3], older], 1).flatten(1) * scale)
        offered = self.reply_tower(replies * scale)
        match = asked[:, None] @ offered.mT / _MEETING**0.5
        topics = [nn.functional.normalize(self.topic(side), dim=-1) for side in (context, replies)]
        features = [match / 4]
        for closeness in (context @ replies.mT, topics[0] @ topics[1].mT):
            features += [4 * closeness[:, :TURNS], 4 * closeness[:, TURNS:].topk(2, dim=1).values]
        first, activation, last = self.weigh
        hidden = activation(first(torch.cat(features, 1).mT) + self.reply_weights(offered))
        scores: Tensor = match[:, 0] + 2 * last(hidden)[..., 0]
        return scores
