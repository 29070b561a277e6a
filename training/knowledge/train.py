"""Train the fact tagger on the frozen encoder's word states.

python -m training.knowledge.silver && python -m training.knowledge.train
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from desktop_chat.knowledge.english.lexicon import ontology_file
from desktop_chat.models import fact_tagger
from desktop_chat.models.encoders.minilm import WIDTH, shared_encoder
from training.knowledge.examples import Clause
from training.knowledge.mixing import Mixer

IGNORED = -100
VOCABULARY, EMBEDDING, HIDDEN, POINTER, BATCH = 1500, 48, 128, 48, 48
LABELS = {
    "clause": ["inside", "start"],
    "kind": ["chat", "statement", "question", "forget"],
    "span": ["outside", "start", "inside"],
    "relation": ["none", "of", "named", "partner", "bare", "about", *ontology_file("relations")],
    "mode": ["yes", "no", "past"],
    "asked": ["no", "yes"],
}


class Network(nn.Module):
    """The same sums as `FactTagger.forward`, with gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.projection = nn.Linear(WIDTH + fact_tagger.SHAPES + EMBEDDING, 192)
        self.lstm = nn.LSTM(192, HIDDEN, fact_tagger.LAYERS, batch_first=True, bidirectional=True)
        self.heads = nn.ModuleDict({n: nn.Linear(2 * HIDDEN, len(v)) for n, v in LABELS.items()})
        self.query, self.key = nn.Linear(2 * HIDDEN, POINTER), nn.Linear(2 * HIDDEN, POINTER)
        self.distance = nn.Linear(2 * HIDDEN, 2 * fact_tagger.REACH + 1)
        self.unsaid = nn.Linear(2 * HIDDEN, 1)

    def forward(self, states: Tensor, ids: Tensor) -> dict[str, Tensor]:
        if self.training:
            # Noise and unknown words make it lean on context, as it must for words never seen.
            states = states + 0.5 * (torch.rand_like(states) - 0.5)
            ids = ids * (torch.rand(ids.shape) > 0.12)
        hidden = self.lstm(self.projection(torch.cat([states, self.embedding(ids)], -1)).relu())[0]
        places, reach = torch.arange(ids.shape[1]), fact_tagger.REACH
        distances = (places - places[:, None]).clamp(-reach, reach) + reach
        pairs = self.query(hidden) @ self.key(hidden).transpose(1, 2)
        pairs = pairs + self.distance(hidden).gather(2, distances.expand_as(pairs))
        scores = {name: head(hidden) for name, head in self.heads.items()}
        return scores | {"subject": torch.cat([self.unsaid(hidden), pairs], -1)}


def targets(message: list[Clause]) -> np.ndarray:
    """(words, heads): a label for each of LABELS, then the subject."""
    rows: list[list[int]] = []
    for clause in message:
        offset, kind = len(rows), LABELS["kind"].index(clause.kind)
        outside = IGNORED if clause.spans is None else 0
        rows += [[int(at == 0), kind, outside, *[IGNORED] * 4] for at in range(len(clause.words))]
        for span in clause.spans or []:
            for at in range(span.start, span.end):
                rows[offset + at][2:] = [
                    1 if at == span.start else 2,
                    LABELS["relation"].index(span.relation),
                    LABELS["mode"].index(span.mode),
                    span.asked,
                    0 if span.subject < 0 else 1 + offset + span.subject,
                ]
    return np.array(rows)


def batches(lengths: list[int], rng: random.Random) -> list[list[int]]:
    """Messages of one length together, so that no padding reaches the backward direction."""
    groups: dict[int, list[int]] = {}
    for index in rng.sample(range(len(lengths)), len(lengths)):
        groups.setdefault(lengths[index], []).append(index)
    found = [g[at : at + BATCH] for g in groups.values() for at in range(0, len(g), BATCH)]
    return rng.sample(found, len(found))


def train(made_up: int, epochs: int, seed: int, start_from: Path | None) -> None:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    rng = random.Random(seed)
    messages = list(Mixer(seed, set(shared_encoder().tokenizer.get_vocab())).messages(made_up))
    texts = [[word for clause in message for word in clause.words] for message in messages]
    labels = list(map(targets, messages))
    counts = Counter(word.lower() for text in texts for word in text)
    vocabulary = ["", *(word for word, _ in counts.most_common(VOCABULARY - 1))]
    network = Network()
    if start_from:
        network.load_state_dict(load_file(start_from))
        with safe_open(start_from, "pt") as file:
            vocabulary = json.loads(file.metadata()["vocabulary"])
    numbers = {word: number for number, word in enumerate(vocabulary)}
    ids = [np.array([numbers.get(word.lower(), 0) for word in text]) for text in texts]
    states = [
        found.astype(np.float16)
        for at in range(0, len(texts), 5000)
        for found in fact_tagger.word_states(texts[at : at + 5000])
    ]
    print(f"{len(texts)} messages encoded, {time.process_time():.0f} s", flush=True)

    plan = [batches(list(map(len, texts)), rng) for _ in range(epochs)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 5e-3, total_steps=sum(map(len, plan)), pct_start=0.08, anneal_strategy="linear"
    )
    for epoch in plan:
        total = 0.0
        for batch in epoch:
            inputs, words, wanted = (
                torch.from_numpy(np.stack([part[i] for i in batch]))
                for part in (states, ids, labels)
            )
            scores = network(inputs.float(), words)
            losses = [
                nn.functional.cross_entropy(
                    head.flatten(0, 1), wanted[..., at].flatten(), reduction="sum"
                )
                for at, head in enumerate(scores.values())
            ]
            loss = torch.stack(losses).sum() / (BATCH * (4 + words.shape[1] / 2))
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"loss {total / len(epoch):.3f}, {time.process_time():.0f} s", flush=True)

    weights = {name: tensor.half() for name, tensor in network.state_dict().items()}
    about = {"labels": json.dumps(LABELS), "vocabulary": json.dumps(vocabulary)}
    fact_tagger.WEIGHTS.parent.mkdir(exist_ok=True)
    save_file(weights, fact_tagger.WEIGHTS, about)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--made-up", type=int, default=45_000)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start-from", type=Path, help="Weights to go on from.")
    train(**vars(parser.parse_args()))
