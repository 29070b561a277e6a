"""Readers for the dialogue corpora, and their cleaning."""
