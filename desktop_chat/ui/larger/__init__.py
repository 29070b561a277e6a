"""Choosing the larger model, in Settings and on the welcome page."""
