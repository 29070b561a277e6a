"""Answering from memory, and holding a reply against it."""
