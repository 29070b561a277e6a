"""Measure the shipped weights: `python -m training.evaluate convai2|babi|long-chat`."""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path

from desktop_chat.core import paths
from desktop_chat.models.reply.decoding import Decoder
from training.babi.evaluate import evaluate as evaluate_babi
from training.replies import convai2, conversing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["convai2", "babi", "long-chat"])
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--model", type=Path, default=paths.resource("reply_model"))
    parser.add_argument("--ranked", type=int, default=0, help="replies for hits@1; 0 for all")
    parser.add_argument("--written", type=int, default=1000, help="replies for F1; 0 for all")
    options = parser.parse_args()
    figures: Mapping[str, object]
    if options.measure == "convai2":
        decoder = Decoder.load(options.model)
        figures = convai2.evaluate(decoder, ranked=options.ranked, written=options.written)
    elif options.measure == "babi":
        figures = evaluate_babi()
    else:
        figures = conversing.long_chat()
    if options.json:
        print(json.dumps(figures))
    else:
        print(*(f"{name}: {value}" for name, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
