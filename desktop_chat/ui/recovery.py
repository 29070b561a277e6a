"""What the window shows when the store cannot be opened: the cause, and the ways out."""

from desktop_chat.core.errors import UserError
from desktop_chat.store.backups import automatic_backups
from desktop_chat.store.failures import DamagedStoreError
from desktop_chat.ui.actions import data
from desktop_chat.ui.kit.layouts import column
from desktop_chat.ui.kit.widgets import Button, EmptyView
from desktop_chat.ui.services import Services


class RecoveryPage(EmptyView):
    def __init__(self, services: Services, error: UserError) -> None:
        damaged = isinstance(error, DamagedStoreError)
        ways = {}
        if damaged and automatic_backups():
            ways["Restore the latest automatic backup"] = lambda: data.restore_automatic(services)
        if damaged:
            ways["Restore a backup of my own…"] = lambda: data.restore(self, services)
            ways["Start afresh…"] = lambda: data.start_afresh(self, services)
        ways["Try again"] = lambda: data.try_opening_again(services)
        buttons = [
            Button(caption, action, "" if number else "primary")
            for number, (caption, action) in enumerate(ways.items())
        ]
        heading = "Your data is damaged" if damaged else "Your data could not be opened"
        super().__init__("warning", heading, str(error), column(*buttons, margins=(56, 0, 56, 0)))
