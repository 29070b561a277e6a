"""The entry point: the window, or a command when there are arguments."""

import multiprocessing
import os
import sys


def main() -> None:
    # A windowed build on Windows starts without the standard streams.
    for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, mode))  # noqa: PTH123, SIM115
    # In a bundle the training process starts here too, and must turn off before anything loads.
    multiprocessing.freeze_support()

    if len(sys.argv) > 1:
        from desktop_chat.cli.main import run
    else:
        from desktop_chat.ui.app import run
    sys.exit(run())


if __name__ == "__main__":
    main()
