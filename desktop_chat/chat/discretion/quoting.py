"""The last check on a stored message before it is quoted, or shown to a writer."""

from sqlite_utils import Database

from desktop_chat.chat.discretion.secrets import touches_a_secret
from desktop_chat.knowledge.recall import Told
from desktop_chat.models.danger import assess


def may_quote(db: Database, told: Told) -> bool:
    """Marked messages never get this far, but imported and older ones were never read for danger.

    It is asked of few, so it can afford to read them.
    """
    if told.is_imported and touches_a_secret(db, told.message):
        return False
    return not assess([], told.message.text).alarms
