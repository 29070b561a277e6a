"""Schema, migrations and queries: the only SQL."""
