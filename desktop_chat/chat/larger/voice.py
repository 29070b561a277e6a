"""Choosing among drafts. The persona's own network says which is most like its person."""

from collections.abc import Sequence

from desktop_chat.chat.personas import EVERYDAY_VOICE
from desktop_chat.chat.writing import shipped_writer, writer_for
from desktop_chat.core.records import Persona
from desktop_chat.core.text import sentences
from desktop_chat.models.encoders import shared_encoder
from desktop_chat.models.larger import Draft

VOICE_WEIGHT = 3.0
_AGREEMENT_WEIGHT = 4.0
"""Both are against the writer's own sureness."""
_HELP_DESK = (
    "I'm sorry, I can't help with that.",
    "Is there anything else I can help you with?",
    "As an AI, I don't have personal experiences.",
    "I'm just a chatbot.",
    "I'm here to provide support and information.",
    "I apologize for the inconvenience.",
)
"""What a chat model falls back on, and is very sure of."""
_AS_GOOD_AS = 0.55


def ranked(
    persona: Persona, turns: Sequence[str], drafts: Sequence[Draft], voice_weight: float
) -> list[str]:
    """The best first, each once.

    A draft more often makes sense if its writer was sure of it, and if the others say much the
    same, since each that goes wrong does so in its own way.
    """
    if not drafts:
        return []
    texts = [draft.text for draft in drafts]
    vectors = shared_encoder().encode(texts)
    signs = zip(drafts, vectors @ vectors.mean(0), likeness(persona, turns, texts), strict=True)
    worth = {
        draft.text: draft.sureness + _AGREEMENT_WEIGHT * agreement + voice_weight * alike
        for draft, agreement, alike in signs
    }
    return sorted(worth, key=lambda text: (_is_out_of_role(text), -worth[text]))


def _is_out_of_role(text: str) -> bool:
    encode = shared_encoder().encode
    return bool((encode(sentences(text) or [text]) @ encode(_HELP_DESK).T).max() >= _AS_GOOD_AS)


def likeness(persona: Persona, turns: Sequence[str], texts: Sequence[str]) -> list[float]:
    """How much likelier each text is from the persona than from anyone, in nats a character.

    The persona's likelihood alone would favour whatever is bland. It is by the character because
    a learned voice has subwords of its own.
    """
    if len(texts) < 2:
        return [0.0] * len(texts)
    writers = writer_for(persona, "cpu"), shipped_writer(EVERYDAY_VOICE)
    own, plain = (writer.log_likelihoods(turns, [], texts) for writer in writers)
    return [(sum(a) - sum(b)) / len(text) for a, b, text in zip(own, plain, texts, strict=True)]
