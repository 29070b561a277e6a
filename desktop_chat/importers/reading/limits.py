"""How much is read before an export is refused. docs/importing.md states the same limits."""

MAX_MESSAGES = 5_000_000
MAX_FILES = 1_000_000
MAX_FILE_BYTES = 16 * 2**30
MAX_RECORD_CHARACTERS = 100_000_000
"""One line, or one JSON, XML or HTML record. An SMS backup holds whole videos in one."""
MAX_ZIP_DEPTH = 3
MAX_ZIP_RATIO = 300
"""Chats shrink about tenfold. The ratio binds only members above `LARGE_MEMBER_BYTES`."""
LARGE_MEMBER_BYTES = 100 * 2**20
MAX_SMALL_FILE_BYTES = 64 * 2**20
"""Cards and YAML, which are parsed whole."""
MAX_YAML_DEPTH = 20
