"""What the window shows when the store cannot be opened: the cause, and the ways out."""

from datetime import datetime

from desktop_chat.chat.app import DamagedStoreError, automatic_backups
from desktop_chat.core import paths
from desktop_chat.core.errors import UserError
from desktop_chat.ui.actions import data
from desktop_chat.ui.kit import Button, EmptyView, column, wording
from desktop_chat.ui.services import Services


class RecoveryPage(EmptyView):
    def __init__(self, services: Services, error: UserError) -> None:
        heading, advice, ways = "Your data could not be opened", str(error), {}
        if isinstance(error, DamagedStoreError):
            heading = "Your data is damaged"
            advice = f"The file {paths.store_file()} cannot be read, and has been left as it is."
            for latest in automatic_backups()[:1]:
                taken = wording.moment(datetime.fromtimestamp(latest.stat().st_mtime))
                advice += f"\nLatest automatic backup: {taken}."
                ways["Restore the automatic backup"] = lambda: data.restore_automatic(services)
            ways["Restore a backup of my own…"] = lambda: data.restore(self, services)
            ways["Start afresh…"] = lambda: data.start_afresh(self, services)
        ways["Try again"] = lambda: data.try_opening_again(services)
        buttons = [
            Button(caption, action, "" if number else "primary")
            for number, (caption, action) in enumerate(ways.items())
        ]
        super().__init__("warning", heading, advice, column(*buttons, margins=(56, 0, 56, 0)))
