"""Queries on taught prompts and their replies."""

from collections.abc import Iterable

from sqlite_utils import Database


def taught_revision(db: Database) -> int:
    """A number that changes whenever anything taught does."""
    return int(db.execute("SELECT number FROM taught_revision").fetchone()[0])


def taught_rows(db: Database, persona_id: int) -> list[tuple[int, str, str]]:
    """(prompt id, prompt, reply), in the order taught."""
    return db.execute(
        "SELECT prompt.id, prompt.text, reply.text FROM taught_prompts AS prompt"
        " JOIN taught_replies AS reply ON reply.prompt_id = prompt.id"
        " WHERE persona_id = ? ORDER BY reply.id",
        [persona_id],
    ).fetchall()


def prompt_vectors(db: Database, persona_id: int) -> dict[str, bytes]:
    return dict(
        db.execute("SELECT text, vector FROM taught_prompts WHERE persona_id = ?", [persona_id])
    )


def prompt_encoders(db: Database, persona_id: int) -> dict[str, str]:
    """Each prompt, with the name of the encoder that made its vector."""
    return dict(
        db.execute("SELECT text, encoder FROM taught_prompts WHERE persona_id = ?", [persona_id])
    )


def unread_prompts(db: Database, persona_id: int, limit: int) -> list[str]:
    """Those that still lack a vector."""
    query = "SELECT text FROM taught_prompts WHERE persona_id = ? AND length(vector) = 0 LIMIT ?"
    return [text for (text,) in db.execute(query, [persona_id, limit])]


def fill_vectors(db: Database, persona_id: int, encoder: str, vectors: dict[str, bytes]) -> None:
    """Save them, unless a prompt was erased or given another encoder meanwhile."""
    db.conn.executemany(
        "UPDATE taught_prompts SET vector = ? WHERE persona_id = ? AND text = ? AND encoder = ?",
        [(vector, persona_id, prompt, encoder) for prompt, vector in vectors.items()],
    )


def save_prompts(db: Database, persona_id: int, encoder: str, vectors: dict[str, bytes]) -> None:
    """A vector is empty if the prompt is to be encoded later."""
    db.conn.executemany(
        "INSERT INTO taught_prompts (persona_id, text, encoder, vector) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (persona_id, text)"
        " DO UPDATE SET encoder = excluded.encoder, vector = excluded.vector",
        [(persona_id, prompt, encoder, vector) for prompt, vector in vectors.items()],
    )


def add_replies(db: Database, persona_id: int, pairs: Iterable[tuple[str, str]]) -> None:
    db.conn.executemany(
        "INSERT OR IGNORE INTO taught_replies (prompt_id, text)"
        " SELECT id, ? FROM taught_prompts WHERE persona_id = ? AND text = ?",
        [(reply, persona_id, prompt) for prompt, reply in pairs],
    )


def delete_replies(db: Database, persona_id: int, prompts: Iterable[str]) -> None:
    db.conn.executemany(
        "DELETE FROM taught_replies WHERE prompt_id ="
        " (SELECT id FROM taught_prompts WHERE persona_id = ? AND text = ?)",
        [(persona_id, prompt) for prompt in prompts],
    )


def delete_unanswered_prompts(db: Database) -> None:
    db.execute("DELETE FROM taught_prompts WHERE id NOT IN (SELECT prompt_id FROM taught_replies)")
