"""Tell the companion things that change, are not meant, or are easily mixed up, and ask later.

python -m training.knowledge.cases tuning|test
"""

import argparse
import json
import re

from training.trial import SHEETS, trial


def evaluate(split: str) -> None:
    lines = (SHEETS / f"memory-{split}.jsonl").read_text("utf-8").splitlines()
    right = 0
    for case in map(json.loads, lines):
        with trial() as chat:
            for text in case["tell"]:
                chat.say(text)
            chat.start_again()
            reply = chat.say(case["q"]).text
            facts = chat.companion.knowledge.facts(chat.persona)
        passed = re.search(case["has"], reply) and not re.search(case.get("not", "^$"), reply)
        right += bool(passed)
        if split == "tuning" and not passed:
            stored = [fact.text for fact in facts if fact.persona_id is None and fact.current]
            print(f"{case['tell']} {case['q']}\n    {reply}\n    {stored}")
    print(f"{right} of {len(lines)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["tuning", "test"])
    evaluate(**vars(parser.parse_args()))
