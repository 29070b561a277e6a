"""Fine-tuning on a 10,000-message history: ours, and LoRA on SmolLM2-135M."""

import math
import random
import time
from itertools import cycle, islice
from typing import Any

import torch

from benchmarks.contests.rounds import Figures, Side, seconds
from desktop_chat.core import paths
from desktop_chat.learning.batches import make_batches
from desktop_chat.learning.fine_tuning import BATCH_TOKENS, Step, fine_tune
from desktop_chat.learning.sessions import Session, hold_out, learned_texts
from desktop_chat.learning.versions import OWN_VOICE
from desktop_chat.learning.voice_data import encode_sessions, perplexity_per_character
from desktop_chat.models.reply.trainable import Generator
from training.voices.speakers import chitchat_speakers

MESSAGES = 10_000
PEER = "HuggingFaceTB/SmolLM2-135M"
BLOCK_TOKENS = 256
TIMED_BLOCKS = 16
MOST_RACED_BLOCKS = 128


def _sessions() -> tuple[list[Session], list[Session]]:
    speaker = chitchat_speakers(MESSAGES, 0)[0]
    return hold_out(speaker.sessions(speaker.history[:MESSAGES]))


def ours() -> Side:
    """The default recipe, with the vocabulary's growth and the held-out checks."""
    sessions, held_out = _sessions()
    yield {}
    while True:
        started = time.perf_counter()
        generator = Generator.load(paths.resource("reply_model"))
        steps: list[Step] = []
        fine_tune(generator, sessions, held_out, report=steps.append)
        cost = time.perf_counter() - started
        bits = math.log2(perplexity_per_character(generator, OWN_VOICE, held_out))
        dialogues = encode_sessions(generator, OWN_VOICE, sessions)
        passes = len(steps) / len(make_batches(dialogues, batch_tokens=BATCH_TOKENS))
        yield {"cost": cost, "passes": passes, "bits_per_character": bits}


def peer() -> Side:
    """Rank 8 on the attention's queries and values, on packed blocks, with no padding.

    A pass takes many minutes, so each round trains on TIMED_BLOCKS and scales the time to as
    many passes as we made.

    The first round also times it to our bits per character, leaving out the checks. They come
    after 0, 1, 2, 4, 8... blocks, so the time is at most twice the least that would do.
    """
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PEER)
    base = AutoModelForCausalLM.from_pretrained(PEER, dtype=torch.float32)
    model = get_peft_model(base, LoraConfig(r=8, lora_alpha=16, task_type="CAUSAL_LM"))
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=1e-3)
    sessions, held_out = _sessions()
    blocks, checked = _blocks(tokenizer, sessions), _blocks(tokenizer, held_out)

    def loss_of(block: torch.Tensor) -> torch.Tensor:
        """Summed over the person's tokens. The output layer runs only where there is a target."""
        tokens, wanted = block[0], block[1, 1:].nonzero()[:, 0]
        logits = model(input_ids=tokens[None], logits_to_keep=wanted, use_cache=False).logits[0]
        return torch.nn.functional.cross_entropy(logits, tokens[wanted + 1], reduction="sum")

    def learn(some: list[torch.Tensor]) -> None:
        for block in some:
            (loss_of(block) / BLOCK_TOKENS).backward()
            optimizer.step()
            optimizer.zero_grad()

    @torch.no_grad()
    def bits() -> float:
        return sum(loss_of(block).item() for block in checked) / characters / math.log(2)

    def race(target: float) -> Figures:
        done, spent = 0, 0.0
        while (reached := bits()) > target and done < MOST_RACED_BLOCKS:
            some = list(islice(order, max(done, 1)))
            done, spent = done + len(some), spent + seconds(learn, some)
        outcome = "to_our_quality" if reached <= target else "without_reaching_our_quality"
        return {f"seconds_{outcome}": spent, f"blocks_{outcome}": done, "bits_by_then": reached}

    # The first step sets things up, and is kept out of the times and the weights.
    loss_of(blocks[0]).backward()
    optimizer.zero_grad()
    characters = sum(len(text) + 1 for text in learned_texts(held_out))
    order = cycle(random.Random(0).sample(blocks, len(blocks)))
    told = yield {}
    to_our_quality = race(told["bits_per_character"])
    while True:
        a_pass = seconds(learn, list(islice(order, TIMED_BLOCKS))) * len(blocks) / TIMED_BLOCKS
        told = yield {"cost": a_pass * told["passes"], **to_our_quality}


def _blocks(tokenizer: Any, sessions: list[Session]) -> list[torch.Tensor]:
    """Each is (2, tokens): the ids, and whether each is the person's. Blocks share one token."""
    rows = []
    for turn in (turn for session in sessions for turn in session):
        rows += [(token, False) for token in tokenizer.encode("B:" if turn.own else "A:")]
        rows += [(token, turn.learn) for token in tokenizer.encode(f" {turn.text}\n")]
    table = torch.tensor(rows).T
    return [table[:, at : at + BLOCK_TOKENS + 1] for at in range(0, len(rows) - 1, BLOCK_TOKENS)]
