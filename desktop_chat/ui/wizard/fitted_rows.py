"""A list of things to tick that is as tall as its rows."""

from PySide6.QtCore import QEvent

from desktop_chat.ui.kit import RowList

_MOST_SHOWN = 5


class FittedRows(RowList):
    def __init__(self, name: str) -> None:
        super().__init__(name, checkable=True)
        self.spoken.modelReset.connect(self._fit)

    def changeEvent(self, event: QEvent) -> None:
        """The style sheet's font arrives after the rows do, and changes with the text size."""
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit()

    def _fit(self) -> None:
        if hasattr(self, "rows"):
            self.fit_rows(_MOST_SHOWN)
