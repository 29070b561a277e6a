"""The danger detector: its examples, its training and its test."""
