"""Time us beside each peer: `python -m benchmarks [KEY...]`. See docs/performance.md."""

import argparse
import json
import os
import sys

from benchmarks.contests.rounds import THREADS, contest

CONTESTS = {
    "reply_vs_llm": ("turns", "llm", "ms a turn"),
    "reply_vs_chatterbot": ("large_history", "large_history", "ms a turn"),
    "finetune_vs_lora": ("fine_tuning", "fine_tuning", "s"),
    "training_vs_toolkit": ("pretraining", "pretraining", "µs a reply token"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", metavar="KEY", help=f"of {', '.join(CONTESTS)}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.keys) - CONTESTS.keys():
        parser.error(f"there is no contest named {', '.join(unknown)}")
    # The peers train in fp32, so we do too. `training_vs_toolkit` adds our speed in bf16.
    os.environ |= {
        "DESKTOP_CHAT_BF16": "0",
        "OMP_NUM_THREADS": str(THREADS),
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    ratios = {}
    for key in options.keys or CONTESTS:
        ours, peer, unit = CONTESTS[key]
        result = contest(ours, peer, options.rounds)
        ratios[key] = result["ratio"]
        report = sys.stderr if options.json else sys.stdout
        print(f"{key}: {result['ratio']} times as fast ({unit})", file=report)
        for side in ("ours", "peer"):
            listed = ", ".join(f"{name} {value}" for name, value in result[side].items())
            print(f"  {side}: {listed}", file=report, flush=True)
    if options.json:
        print(json.dumps(ratios))


if __name__ == "__main__":
    main()
