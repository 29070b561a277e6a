"""Personas: the starters, making and deleting them, their files and their versions."""
