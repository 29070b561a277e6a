"""The failure log. It says where the code failed and never what was said."""

import contextlib
import traceback
from datetime import datetime
from pathlib import Path

from desktop_chat.core import paths

MAX_LOG_BYTES = 200_000


def log_file() -> Path:
    return paths.data_folder() / "failures.log"


def log_failure(error: BaseException) -> None:
    """Append the error's type and stack. Its text is left out, since that may quote a message."""
    lines = [f"{datetime.now():%Y-%m-%d %H:%M:%S}"]
    cause: BaseException | None = error
    while cause:
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "errno", None) or ""
        lines.append(f"{type(cause).__name__} {code}".strip())
        lines += [
            f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
            for frame in traceback.extract_tb(cause.__traceback__)
        ]
        cause = cause.__cause__
    # The failure may be the disk itself, and the user must still hear of the first error.
    with contextlib.suppress(OSError):
        file = log_file()
        file.touch(mode=0o600)
        mode = "a" if file.stat().st_size < MAX_LOG_BYTES else "w"
        with file.open(mode, encoding="utf-8") as log:
            log.write("\n".join(lines) + "\n\n")
