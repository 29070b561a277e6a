"""A turn through the endpoint, in the small and the large data folder.

`python -m benchmarks.endpoint` talks with the official client, which resends the conversation.
"""

import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import openai

from benchmarks.contests.turns import TURNS
from benchmarks.homes import LARGE, SMALL, filled_home
from desktop_chat.server.access import Holder, change_access
from desktop_chat.server.standalone import serving
from training.corpora.everyday import messages

HOLDERS: tuple[Holder, ...] = ("owner", "guest")


def turn_times(url: str, key: str) -> list[float]:
    """Milliseconds for each message to the first persona, after one that loads the models."""
    direct = openai.DefaultHttpxClient(trust_env=False)
    sent: list[Any] = []
    times = []
    with openai.OpenAI(base_url=url, api_key=key, max_retries=0, http_client=direct) as client:
        persona = client.models.list().data[0].id
        for text in messages("long_chat")[: TURNS + 1]:
            sent.append({"role": "user", "content": text})
            started = time.perf_counter()
            answer = client.chat.completions.create(model=persona, messages=sent, seed=0)
            times.append(1000 * (time.perf_counter() - started))
            sent.append({"role": "assistant", "content": answer.choices[0].message.content})
    return times[1:]


def measure(count: int, holder: Holder) -> list[float]:
    with filled_home(count), serving(0) as listener:
        access = change_access()
        return turn_times(listener.url, access.key if holder == "owner" else access.guest_key)


def main() -> None:
    # A process for each, so that none gains from what the encoders remember of the one before.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for holder in HOLDERS:
            for count in (SMALL, LARGE):
                times = pool.submit(measure, count, holder).result()
                print(
                    f"the {holder}'s key, {count:,} messages: "
                    f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
                )


if __name__ == "__main__":
    main()
