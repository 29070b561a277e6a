from .downloading import (
    download,
    downloaded_file,
    has_memory_to_spare,
    partial_files,
    remove_download,
)
from .records import MAX_DRAFTS, Draft, Request, Role, Said
from .runtime import ModelError, Runtime, check_file

__all__ = [
    "MAX_DRAFTS",
    "Draft",
    "ModelError",
    "Request",
    "Role",
    "Runtime",
    "Said",
    "check_file",
    "download",
    "downloaded_file",
    "has_memory_to_spare",
    "partial_files",
    "remove_download",
]
