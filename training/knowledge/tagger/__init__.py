"""Training and measuring the fact tagger."""
