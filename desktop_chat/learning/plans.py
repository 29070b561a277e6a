"""How far fine-tuning may move each part of the network."""

from dataclasses import dataclass, replace

from desktop_chat.learning.loop import Recipe


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    epochs: int = 3
    most_steps: int = 320
    """For a history of ordinary length, however many passes that makes."""
    frozen: tuple[str, ...] = ()
    """The beginnings of the names of the weights that stay as they were shipped."""
    familiar_share: float = 1
    """Of the embeddings' rate, for subwords that pretraining already taught."""
    settling_count: int = 0
    """A familiar subword that the history uses this often learns at half of that again."""


_READING = (
    *("input_norm", "utterance_lstm", "memory_norm", "sentinel", "remember"),
    *("turn_norm", "context_", "from_context", "attention", "attended", "pointer"),
)

NEW_VOICE = Plan(
    Recipe(7e-4, embedding_rate=1e-2, voice_rate=2e-2, weight_decay=0, dropout=0.15, rotate=False),
    frozen=_READING,
    familiar_share=0.2,
    settling_count=5,
)
"""The layers that follow a conversation and copy from facts are left alone."""

NEW_LANGUAGE = replace(
    NEW_VOICE,
    recipe=replace(NEW_VOICE.recipe, rate=2e-3, dropout=0.2, rotate=True),
    epochs=8,
    most_steps=260,
)
"""Its steps cost more, so it gets fewer."""
NEW_LANGUAGE_SHARE = 0.2
"""A history is in another language when new subwords make up more of it than this."""
