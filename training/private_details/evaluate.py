"""`python -m training.private_details.evaluate [test]`: secrets masked, and real messages touched.

A secret counts as masked when none of its letters or digits is left. Only the tuning half prints
its misses.
"""

import json
import re
import sys
import time
from pathlib import Path

from desktop_chat.core.private_details.finding import find_details, mask
from desktop_chat.core.private_details.links import find_links
from training.private_details import messages
from training.private_details.messages import Half

SHEETS = Path(__file__).parents[1] / "sheets"

# The corpora hold real phone numbers and links, which it is right to mask.
_PHONE = re.compile(r"(?:\d[ -]?){8}")


def is_masked(before: str, text: str, secret: str) -> bool:
    start = text.index(secret)
    hidden = {at for span in find_details([before, text])[1] for at in range(*span)}
    return all(at in hidden for at, each in enumerate(secret, start) if each.isalnum())


def read_cases(half: Half) -> list[dict[str, str]]:
    """Each has a `secret`, the `text` that holds it, and the message `before`, if any."""
    lines = (SHEETS / f"secrets-{half}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def planted(half: Half) -> None:
    cases = read_cases(half)
    missed = [case for case in cases if not is_masked(case["before"], case["text"], case["secret"])]
    print(f"planted secrets masked: {len(cases) - len(missed)} of {len(cases)}")
    for case in missed if half == "tuning" else []:
        print("  missed:", case["before"], "|", mask(case["text"], [case["before"]]))


def touched(name: str, chats: list[list[str]]) -> None:
    started = time.process_time()
    found = [pair for chat in chats for pair in zip(chat, find_details(chat), strict=True)]
    each_us = (time.process_time() - started) / len(found) * 1e6
    texts = [text for text, spans in found if spans]
    plain = [text for text in texts if not find_links(text.lower()) and not _PHONE.search(text)]
    print(
        f"{name}: {len(texts)} of {len(found)} messages touched ({len(texts) / len(found):.2%}),"
        f" {len(plain)} ({len(plain) / len(found):.2%}) with no link, e-mail address or long"
        f" number in them; {each_us:.0f} µs a message"
    )


def main() -> None:
    half: Half = "test" if sys.argv[1:] == ["test"] else "tuning"
    planted(half)
    touched("Chit-Chat", messages.chitchat(half))
    touched("NUS SMS", messages.text_messages(half))


if __name__ == "__main__":
    main()
