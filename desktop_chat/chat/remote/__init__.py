"""Talking through another app, which sends its whole conversation with each message."""
