"""The reply model as training holds it: in torch, with its vocabulary and voices."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch

from desktop_chat.models.reply.files import DamagedModel, SavedModel
from desktop_chat.models.reply.network import ReplyModel
from desktop_chat.models.reply.tokenizer import Subwords


@dataclass
class Generator:
    model: ReplyModel
    subwords: Subwords
    voices: list[str]

    @classmethod
    def load(cls, folder: Path, device: torch.device | str = "cpu") -> Self:
        saved = SavedModel.load(folder)
        try:
            model = ReplyModel.of(saved)
        except ValueError as error:
            raise DamagedModel(folder) from error
        return cls(model.to(device), saved.subwords, saved.voices)

    def saved(self) -> SavedModel:
        state = self.model.state_dict()
        weights = {name: tensor.half().cpu().numpy() for name, tensor in state.items()}
        return SavedModel(self.model.shape, weights, self.subwords, list(self.voices))

    def save(self, folder: Path) -> None:
        self.saved().save(folder)
