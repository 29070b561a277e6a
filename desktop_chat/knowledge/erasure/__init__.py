"""Forgetting facts and erasing their words."""
