"""SmolLM2 in llama.cpp, compiled for this processor by `llama-cpp-python`."""

import statistics
import time
from itertools import islice

from llama_cpp import Llama

from benchmarks.contests.gguf_file import converted
from benchmarks.contests.rounds import THREADS, Side

SYSTEM = "You are a friendly companion. Reply in one or two short sentences."


def chat_turn(role: str, text: str) -> str:
    return f"<|im_start|>{role}\n{text}<|im_end|>\n"


def prompt_for(text: str) -> str:
    return chat_turn("user", text) + "<|im_start|>assistant\n"


def load(repository: str, quantisation: str) -> Llama:
    model = str(converted(repository, quantisation))
    return Llama(
        model,
        n_ctx=2048,
        n_threads=THREADS,
        n_threads_batch=THREADS,
        flash_attn=True,
        verbose=False,
    )


def peer() -> Side:
    """One reply as long as ours, at 4 bits and greedy, with all but the new message cached."""
    llm = load("HuggingFaceTB/SmolLM2-135M-Instruct", "Q4_0")

    def tokens(text: str) -> list[int]:
        return llm.tokenize(text.encode(), add_bos=False, special=True)

    ours = yield {}
    while True:
        llm.reset()
        llm.eval(tokens(chat_turn("system", SYSTEM)))
        times, written = [], []
        for text, our_reply, counts in ours["transcript"]:
            # One more token, for the end of the turn, which we write too.
            length = len(tokens(our_reply)) + 1
            started = time.perf_counter()
            list(islice(llm.generate(tokens(prompt_for(text)), temp=0, reset=False), length))
            times += [1000 * (time.perf_counter() - started)] * counts
            written += [length] * counts
            llm.eval(tokens("<|im_end|>\n"))
        ours = yield {"cost": statistics.median(times), "reply_tokens": statistics.median(written)}
