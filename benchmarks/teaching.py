"""Teaching 1,500 prompts, adding one more, and answering with 10,000 taught.

Needs the corpora in DESKTOP_CHAT_DATA. Each time includes getting ready for the next message.
"""

import json
import random
import statistics
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.contests.rounds import seconds
from desktop_chat.chat.taught.lessons import TaughtReplies
from desktop_chat.store.database import open_store
from desktop_chat.store.personas import add_persona
from training.taught import corpora

MANY = 10_000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(open_store(Path(folder, "db"))) as db:
        taught = TaughtReplies(db)
        few, many = (add_persona(db, name, kind="custom", voice="") for name in ("Few", "Many"))
        rng = random.Random(0)

        def teach(pairs: corpora.Examples) -> None:
            taught.teach(few.id, pairs)
            taught.reply(few, "where can I find the spare key", rng)

        teach_s = seconds(partial(teach, corpora.clinc_ten_shot()))
        add_s = seconds(partial(teach, [("Where is the spare key?", "Under the pot.")]))

        prompts = list(dict.fromkeys(prompt for prompt, _ in corpora.clinc("train")))[:MANY]
        pairs = [(prompt, f"Reply {number}") for number, prompt in enumerate(prompts)]
        taught.teach(many.id, pairs)
        load_s = seconds(partial(taught.warm_up, many.id))
        answers = [taught.reply(many, prompt, rng) for prompt in prompts]
        texts = [answer.text if answer else None for answer in answers]
        right = [text == reply for text, (_, reply) in zip(texts, pairs, strict=True)]
        reworded = [prompt for prompt, _ in corpora.clinc("val")[::30]]
        match_s = statistics.median(
            seconds(partial(taught.reply, many, text, rng)) for text in reworded
        )
    figures = {
        "teach_1500_s": round(teach_s, 2),
        "add_one_s": round(add_s, 3),
        "word_for_word_10000_percent": 100 * statistics.mean(right),
        "load_10000_s": round(load_s, 2),
        "match_10000_ms": round(1000 * match_s, 1),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
