from . import files, manage, versions
from .files import describe_export, export_persona, import_persona, shareable
from .manage import (
    EVERYDAY_VOICE,
    MAX_NAME_CHARACTERS,
    ensure_starters,
    find_persona,
    manner_of,
    persona_named,
    pictures_by_name,
    rename_persona,
    set_picture,
)
from .versions import (
    CONSENT,
    IMITATION,
    MIN_MESSAGES,
    advice_on_size,
    current,
    go_back,
    use_version,
)

__all__ = [
    "CONSENT",
    "EVERYDAY_VOICE",
    "IMITATION",
    "MAX_NAME_CHARACTERS",
    "MIN_MESSAGES",
    "advice_on_size",
    "current",
    "describe_export",
    "ensure_starters",
    "export_persona",
    "files",
    "find_persona",
    "go_back",
    "import_persona",
    "manage",
    "manner_of",
    "persona_named",
    "pictures_by_name",
    "rename_persona",
    "set_picture",
    "shareable",
    "use_version",
    "versions",
]
