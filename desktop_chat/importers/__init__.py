"""Readers for chat exports and character cards."""
