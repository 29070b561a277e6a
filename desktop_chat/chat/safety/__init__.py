"""Noticing danger in a message, and answering it with care."""
