"""Step four: watch it learn."""

from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_chat.chat.voices import Progress
from desktop_chat.ui.kit import card, column, label, row, set_look, wording
from desktop_chat.ui.wizard.loss_plot import LossPlot


class ProgressStep(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.stage = label(look="heading")
        self.time_left = label(look="muted", wrap=False)
        self.advice = label(look="muted")
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.plot = LossPlot()
        caption = label(
            "How surprised it is by each of the person's words. Lower is better.", "section"
        )
        plot = card(caption, self.plot, grow=self.plot)
        top = row(self.stage, self.time_left, grow=self.stage)
        self.setLayout(column(top, self.bar, self.advice, 4, plot, gap=10, grow=plot))

    def begin(self) -> None:
        self.plot.clear()
        self.bar.setValue(0)
        self.say("Starting", "You can go back to your chats meanwhile.")

    def say(self, stage: str, advice: str, look: str = "muted") -> None:
        self.stage.setText(stage)
        self.time_left.clear()
        self.advice.setText(advice)
        set_look(self.advice, look)

    def advance(self, progress: Progress) -> None:
        self.stage.setText(progress.label)
        self.bar.setValue(round(1000 * progress.fraction))
        self.plot.add(progress)
        if (left := progress.seconds_left) is not None:
            rounded = (
                (round(left / 60), "minute")
                if left > 90
                else (max(5, 5 * round(left / 5)), "second")
            )
            self.time_left.setText(f"About {wording.count(*rounded)} left")
