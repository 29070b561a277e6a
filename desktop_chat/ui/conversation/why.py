"""The "why this reply" dialog."""

from PySide6.QtWidgets import QWidget

from desktop_chat.core.records import SavedMessage, Source
from desktop_chat.ui.conversation.attention import AttentionGrid
from desktop_chat.ui.kit import STRETCH, Dialog, Part, column, label, scrolling

# For each source: where the reply came from, and the heading over what it drew on.
_SOURCES: dict[Source, tuple[str, str]] = {
    "model": (
        "The reply network wrote several answers, and this one fitted best. It is small talk, "
        "not knowledge, so it can be wrong.",
        "It had these in mind",
    ),
    "written": (
        "This was written in advance for messages like yours, and fitted best. It is small talk, "
        "not knowledge, so it can be wrong.",
        "It had these in mind",
    ),
    "larger": (
        "The larger model wrote this on your computer. What it says of the world is unchecked.",
        "It had these in mind",
    ),
    "history": ("This comes from the imported chat history.", "The real messages"),
    "memory": ("This comes from memory. You can change what it knows under Memory.", "It drew on"),
    "taught": ("This is a prepared reply: one that you taught, or a built-in one.", "It matched"),
    "story": ("This was worked out from the story that you told.", "It used these sentences"),
}
_WIDTH = 560
_MOST_HEIGHT = 380


def why_dialog(parent: QWidget, reply: SavedMessage) -> Dialog:
    assert reply.why
    why = reply.why
    origin, evidence_heading = _SOURCES[why.source]
    if why.confidence is not None and why.source == "taught":
        origin += f" Your message was {why.confidence:.0%} like its prompt."
    parts: list[Part] = [label(reply.text[:600], "quote"), label(origin)]
    if why.attention:
        advice = "The network reads the story several times. Stronger colour means more attention."
        parts += [4, AttentionGrid(why), label(advice, "small")]
    elif why.evidence:
        parts += [4, label(evidence_heading, "section")]
        parts += [label(line[:600], "accent-quote") for line in why.evidence]
    content = column(*parts, STRETCH)
    area = scrolling(content)
    dialog = Dialog(parent, "Why this reply", area)
    dialog.ensurePolished()
    area.setFixedHeight(min(content.totalHeightForWidth(_WIDTH - 48) + 4, _MOST_HEIGHT))
    dialog.set_width(_WIDTH)
    return dialog
