"""Tell the companion things, ask about them in a new conversation, and score its answers.

python -m training.reader.measure training/sheets/memory-tuning.jsonl [--show-misses]

A case has `tell`, the question `q`, and patterns that the reply `has` and must `not` have.
With `"memory": false`, the reply must not come from memory. Each `kind` is counted apart.
"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import click

from desktop_chat.core.records import SavedMessage
from training.trial import trial


def is_right(case: dict[str, Any], reply: SavedMessage) -> bool:
    if case.get("memory") is False:
        return not (reply.why and reply.why.source == "memory")
    unwanted = "not" in case and re.search(case["not"], reply.text)
    return bool(re.search(case["has"], reply.text)) and not unwanted


@click.command(help=__doc__)
@click.argument("sheet", type=click.Path(exists=True, path_type=Path))
@click.option("--show-misses", is_flag=True)
def main(sheet: Path, show_misses: bool) -> None:
    cases = [json.loads(line) for line in sheet.read_text("utf-8").splitlines()]
    right: Counter[str] = Counter()
    for case in cases:
        with trial() as chat:
            for text in case["tell"]:
                chat.say(text)
            chat.start_again()
            reply = chat.say(case["q"])
        right[case.get("kind", "all")] += is_right(case, reply)
        if show_misses and not is_right(case, reply):
            click.echo(f"{' / '.join(case['tell'])} | {case['q']}\n    {reply.text}")
    for kind, count in Counter(case.get("kind", "all") for case in cases).items():
        click.echo(f"{kind}: {right[kind]} of {count}")


if __name__ == "__main__":
    main()
