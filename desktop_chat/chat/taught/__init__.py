"""Replies that the user has taught."""
