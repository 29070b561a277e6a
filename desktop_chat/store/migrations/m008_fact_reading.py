"""For each fact: whose history it came from, what ended it, and whether it is yet to be read."""

from sqlite_utils import Database

STEPS = (
    "ALTER TABLE facts ADD COLUMN imported_for INTEGER REFERENCES personas (id) ON DELETE CASCADE",
    "ALTER TABLE facts ADD COLUMN ended_by INTEGER",
    "ALTER TABLE facts ADD COLUMN reading TEXT",
    """UPDATE facts SET imported_for = (
        SELECT conversations.persona_id FROM messages
        JOIN conversations ON conversations.id = conversation_id WHERE messages.id = message_id
    ) WHERE origin = 'import' AND needs_review""",
    """UPDATE facts SET reading = 'outdated' WHERE NOT pinned
        AND (origin = 'chat' OR needs_review OR origin = 'reply' AND message_id)""",
    "UPDATE facts SET reading = 'unread' WHERE said = '' AND encoder IS NULL AND ended IS NULL",
    "CREATE INDEX facts_to_read ON facts (reading) WHERE reading IS NOT NULL",
    "CREATE INDEX facts_by_ending ON facts (ended_by) WHERE ended_by IS NOT NULL",
    "CREATE INDEX facts_by_import ON facts (imported_for) WHERE imported_for IS NOT NULL",
)


def apply(db: Database) -> None:
    for statement in STEPS:
        db.execute(statement)
