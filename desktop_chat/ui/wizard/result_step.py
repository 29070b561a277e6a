"""Step five: the person's portrait, and replies before and after, side by side."""

import math

from PySide6.QtWidgets import QWidget

from desktop_chat.chat.personas import IMITATION
from desktop_chat.chat.voices import Comparison, Finished
from desktop_chat.ui.kit import STRETCH, Emblem, column, frame, halves, label, refill, row, wording
from desktop_chat.ui.wizard.portrait import PortraitCard


class ResultStep(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._avatar = Emblem(48)
        self.heading = label(look="heading")
        self.summary = label(look="muted")
        self.comparisons = column(gap=12)
        self.kind = label(look="small")
        self.portrait = PortraitCard()
        words = column(self.heading, self.kind, gap=1)
        top = row(self._avatar, words, gap=12, grow=words)
        self.setLayout(column(top, self.summary, self.portrait, self.comparisons, STRETCH, gap=12))

    def show_result(self, result: Finished) -> None:
        self._avatar.set_name(result.persona)
        self.heading.setText(f"{'Your voice' if result.is_own_voice else result.persona} is ready")
        own = f"It is the persona “{result.persona}”, learned from your messages."
        self.kind.setText(own if result.is_own_voice else IMITATION)
        self.portrait.setVisible(result.portrait is not None)
        if result.portrait:
            self.portrait.show_portrait(result.portrait)
        sentences = [f"It has {wording.count(result.messages, 'message')} to go by."]
        before, after = result.perplexity_before or 1, result.perplexity_after or 1
        if after < before:
            # Surprise is the plot's measure, the logarithm of perplexity. A share needs no unit.
            gain = max(0.01, 1 - math.log(after) / math.log(before))
            sentences.append(
                f"It is {gain:.0%} less surprised by unseen messages than it was before."
            )
        self.summary.setText(" ".join((*sentences, *result.notes)))
        titles = frame(halves(label("Before", "section"), label("After", "section")))
        rows = [_compared(one) for one in result.comparisons]
        refill(self.comparisons, *([titles, *rows] if rows else []))


def _compared(one: Comparison) -> QWidget:
    replies = halves(label(one.before, "quote"), label(one.after, "accent-quote"))
    return frame(column(label(f"You: {one.prompt}", "strong"), replies, gap=5))
