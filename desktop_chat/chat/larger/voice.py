"""The persona's own network keeps the voice: it says which draft is most like its person."""

from collections.abc import Sequence

from desktop_chat.chat.personas.manage import EVERYDAY_VOICE
from desktop_chat.chat.writing.loading import shipped_writer, writer_for
from desktop_chat.core.records import Persona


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
