from . import backups, checks, cleanup, own_files
from .backups import automatic_backups, keep_automatic_backup
from .checks import check_pages, is_as_we_write_it, is_large
from .cleanup import word_indexes
from .connection import connect, transaction
from .failures import DamagedStoreError, explain, explained
from .in_use import LOCK_FILE, mark_in_use, sole_use
from .own_files import DAMAGED, SETTINGS, STORE, all_persona_files

__all__ = [
    "DAMAGED",
    "LOCK_FILE",
    "SETTINGS",
    "STORE",
    "DamagedStoreError",
    "all_persona_files",
    "automatic_backups",
    "backups",
    "check_pages",
    "checks",
    "cleanup",
    "connect",
    "explain",
    "explained",
    "is_as_we_write_it",
    "is_large",
    "keep_automatic_backup",
    "mark_in_use",
    "own_files",
    "sole_use",
    "transaction",
    "word_indexes",
]
