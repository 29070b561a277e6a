"""Tell of plans on some days and ask on a later one: `python -m training.agenda.measure SHEET`.

Each day is a new conversation. Replies are printed for the tuning sheet alone.
"""

import argparse
import json
import re
from datetime import datetime, timedelta
from typing import Any

from training.trial import SHEETS, trial


def reply_to(case: dict[str, Any]) -> str:
    now, day = datetime.min, ""
    with trial(clock=lambda: now) as chat:
        for on, text in [*case["tell"], (case["on"], case["q"])]:
            if on != day:
                day, now = on, datetime.fromisoformat(on).replace(hour=9)
                chat.start_again()
            now += timedelta(minutes=1)
            reply = chat.say(text)
    return reply.text


def is_right(case: dict[str, Any], reply: str) -> bool:
    return bool(re.search(case["has"], reply)) and not re.search(case.get("not", "(?!)"), reply)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", choices=["tuning", "test"])
    sheet = parser.parse_args().sheet
    lines = (SHEETS / f"plans-{sheet}.jsonl").read_text("utf-8").splitlines()
    right = 0
    for case in map(json.loads, lines):
        reply = reply_to(case)
        right += is_right(case, reply)
        if sheet == "tuning":
            print("right" if is_right(case, reply) else "WRONG", case["q"], "->", reply)
    print(f"{right} of {len(lines)} right")


if __name__ == "__main__":
    main()
