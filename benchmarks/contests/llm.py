"""SmolLM2 in llama.cpp, the same build that runs the app's larger model."""

import functools
import os
import statistics
import time
from collections.abc import Sequence
from itertools import cycle

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.contests.gguf_file import converted
from benchmarks.contests.rounds import Side
from desktop_chat.chat.turn.larger_talk import tidy
from desktop_chat.models.larger.llama import Llama
from desktop_chat.models.larger.records import Request, Role, Said

PEER = os.environ.get("DESKTOP_CHAT_PEER", "HuggingFaceTB/SmolLM2-360M-Instruct")
SYSTEM = "You are Mira, a friendly companion. Reply in one or two short sentences."
_ROLES: tuple[Role, Role] = ("user", "assistant")


@functools.cache
def _model(quantisation: str) -> Llama:
    return Llama(converted(PEER, quantisation))


def plain_request(turns: Sequence[str], system: str = SYSTEM, max_tokens: int = 48) -> Request:
    """Greedy. The turns begin with the user's."""
    messages = (Said("system", system), *map(Said, cycle(_ROLES), turns))
    return Request(messages, max_tokens=max_tokens, temperature=0)


def plain_reply(turns: Sequence[str], system: str = SYSTEM) -> str:
    """At 8 bits, where it is at its best, and without a sentence that was cut off."""
    (draft,) = _model("Q8_0").write(plain_request(turns, system))
    return tidy(draft, "Mira") or draft.text


def peer() -> Side:
    """One reply no longer than ours, at 4 bits, with all but the new message cached."""
    model, tokenizer = _model("Q4_0"), Tokenizer.from_file(hf_hub_download(PEER, "tokenizer.json"))
    ours = yield {}
    while True:
        model.write(plain_request(["Hello"], max_tokens=1))
        turns, times, written = [], [], []
        for text, our_reply, counts in ours["transcript"]:
            # One more token, for the end of the turn, which we write too.
            length = len(tokenizer.encode(our_reply).ids) + 1
            turns.append(text)
            started = time.perf_counter()
            (draft,) = model.write(plain_request(turns, max_tokens=length))
            times += [1000 * (time.perf_counter() - started)] * counts
            written += [len(tokenizer.encode(draft.text).ids)] * counts
            turns.append(draft.text)
        ours = yield {"cost": statistics.median(times), "reply_tokens": statistics.median(written)}
