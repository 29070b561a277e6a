"""Evidence recall@10 on LoCoMo, categories 1 to 4, through `Recall.search`.

    python -m training.reader.search [--fit]

`--fit` first refits the weights of the search's clues, on the first two conversations only.
"""

import json
import lzma
from dataclasses import dataclass
from datetime import datetime

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sqlite_utils import Database

from desktop_chat.core.records import Message
from desktop_chat.knowledge.recall.clues import SHORTLIST, gather_clues
from desktop_chat.knowledge.recall.index import message_index
from desktop_chat.knowledge.recall.question import read_question
from desktop_chat.knowledge.recall.search import WEIGHTS_FILE, Recall
from desktop_chat.store.database import open_store
from desktop_chat.store.messages.imports import add_history, read_history
from desktop_chat.store.personas import add_persona, list_personas
from training.data import RUNS, data_path

TOP = 10
TUNING_CONVERSATIONS = 2
WEIGHT_DECAY = 0.01


@dataclass(frozen=True)
class Case:
    persona_id: int
    question: str
    evidence: list[int | None]
    """Message ids. A few labels name no turn; they count as missed."""


def load_cases(db: Database) -> list[list[Case]]:
    """Import each conversation once, without its photo captions, and give its questions."""
    with lzma.open(data_path("locomo", "locomo_first5.json.xz")) as file:
        samples = json.load(file)
    cases = []
    for sample in samples:
        turns = _turns(sample["conversation"])
        persona = next((p for p in list_personas(db) if p.name == sample["sample_id"]), None)
        if persona is None:
            persona = add_persona(db, sample["sample_id"], kind="learned", voice="everyday")
            roles = {sample["conversation"]["speaker_a"]: "persona"}
            add_history(db, persona.id, list(turns.values()), roles)  # type: ignore[arg-type]
        Recall(db).catch_up(persona.id, len(turns))
        ids = dict(zip(turns, (saved.id for saved in read_history(db, persona.id)), strict=True))
        cases.append(
            [
                Case(persona.id, asked["question"], [ids.get(turn) for turn in asked["evidence"]])
                for asked in sample["qa"]
                if asked["category"] != 5 and asked["evidence"]
            ]
        )
    return cases


def _turns(conversation: dict) -> dict[str, Message]:
    return {
        turn["dia_id"]: Message(
            turn["speaker"],
            turn["text"],
            datetime.strptime(conversation[f"{key}_date_time"], "%I:%M %p on %d %B, %Y"),
        )
        for key, session in conversation.items()
        if isinstance(session, list)
        for turn in session
    }


def fit_weights(db: Database, cases: list[Case]) -> dict[str, float]:
    """Softmax regression over each question's shortlist."""
    lists = []
    for case in cases:
        index = message_index(db, case.persona_id)
        question = read_question(case.question, index.sender_codes)
        rows, clues = gather_clues(
            db, index, question, index.own, shortlist=SHORTLIST, may_encode=0
        )
        right = np.isin(index.ids[rows], [each for each in case.evidence if each])
        if right.any():
            lists.append((np.stack(list(clues.values()), axis=1), right / right.sum()))
    spread = np.concatenate([table for table, _ in lists]).std(axis=0)

    def loss(weights: np.ndarray) -> float:
        misses = [-log_softmax(table @ (weights / spread)) @ right for table, right in lists]
        return float(np.mean(misses) + WEIGHT_DECAY * weights @ weights)

    fitted = minimize(loss, np.zeros(len(spread))).x / spread
    return {name: round(float(weight), 2) for name, weight in zip(clues, fitted, strict=True)}


def recall_of(db: Database, case: Case) -> float:
    found = {saved.id for saved in Recall(db).search(case.persona_id, case.question, TOP)}
    return sum(each in found for each in case.evidence) / len(case.evidence)


@click.command(help=__doc__)
@click.option("--fit", is_flag=True)
def main(fit: bool) -> None:
    db = open_store(RUNS / "reader" / "locomo.sqlite")
    cases = load_cases(db)
    if fit:
        tuning = [case for group in cases[:TUNING_CONVERSATIONS] for case in group]
        WEIGHTS_FILE.write_text(json.dumps(fit_weights(db, tuning), indent=2) + "\n")
    scores = [[recall_of(db, case) for case in group] for group in cases]
    parts = {
        "tuning": scores[:TUNING_CONVERSATIONS],
        "held_out": scores[TUNING_CONVERSATIONS:],
        "all": scores,
    }
    pooled = {name: np.concatenate(part) for name, part in parts.items()}
    report = {
        n: {"questions": len(s), "recall": round(100 * s.mean(), 1)} for n, s in pooled.items()
    }
    click.echo(json.dumps(report))


if __name__ == "__main__":
    main()
