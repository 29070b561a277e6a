"""Use every part of the app once: `python -m tests.promises.day_of_use FOLDER`."""

import sys
from pathlib import Path

SECRET = "Quillhaven"
EXPORT = Path(__file__).parents[1] / "fixtures" / "whatsapp.txt"


def main(folder):
    # Imported here, because the training process imports this file too.
    from benchmarks.window_driver import Driver
    from desktop_chat.cli.main import cli
    from desktop_chat.ui.app import make_application

    def command(*arguments):
        cli.main(list(map(str, arguments)), standalone_mode=False)

    _app = make_application()
    window = Driver()
    window.settle()
    window.say(f"I live in {SECRET}")
    window.say(f"The buses in {SECRET} were late again this morning")
    assert SECRET in window.say("Where do I live?").text
    window.quit()

    (folder / "lesson.csv").write_text("prompt,reply\nKnock knock,Who is there?\n")
    (folder / "story.txt").write_text("Runa went to the garden.\nWhere is Runa?\n")
    command("teach", folder / "lesson.csv")
    command("story", folder / "story.txt")
    command("train", EXPORT, "--speaker", "Runa", "--max-seconds", 0.1)
    command("say", f"Have you been to {SECRET}?", "--persona", "Runa")
    command("recall", "Where is the spare key?", "--persona", "Runa")
    command("backup", folder / "backup.zip")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
