"""Searching saved and imported messages."""
