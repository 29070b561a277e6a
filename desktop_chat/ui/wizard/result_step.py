"""Step five: replies before and after, side by side."""

from PySide6.QtWidgets import QWidget

from desktop_chat.chat.personas.versions import IMITATION
from desktop_chat.chat.voices.records import Comparison, Finished
from desktop_chat.ui.kit import wording
from desktop_chat.ui.kit.layouts import STRETCH, column, frame, halves, refill, row
from desktop_chat.ui.kit.widgets import Emblem, label


class ResultStep(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._avatar = Emblem(48)
        self.heading = label(look="heading")
        self.summary = label(look="muted")
        self.comparisons = column(gap=12)
        words = column(self.heading, label(IMITATION, "small"), gap=1)
        top = row(self._avatar, words, gap=12, grow=words)
        self.setLayout(column(top, self.summary, self.comparisons, STRETCH, gap=12))

    def show_result(self, result: Finished) -> None:
        self._avatar.set_name(result.persona)
        self.heading.setText(f"{result.persona} is ready")
        sentences = [f"It has {wording.count(result.messages, 'message')} to go by."]
        if (before := result.perplexity_before) and (after := result.perplexity_after):
            sentences.append(
                f"On messages kept aside, its uncertainty about each next letter (perplexity) "
                f"went from {before:.2f} to {after:.2f}."
            )
        self.summary.setText(" ".join((*sentences, *result.notes)))
        titles = frame(halves(label("Before", "section"), label("After", "section")))
        rows = [_compared(one) for one in result.comparisons]
        refill(self.comparisons, *([titles, *rows] if rows else []))


def _compared(one: Comparison) -> QWidget:
    replies = halves(label(one.before, "quote"), label(one.after, "accent-quote"))
    return frame(column(label(f"You: {one.prompt}", "strong"), replies, gap=5))
