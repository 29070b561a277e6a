"""Learning facts from messages and settling them against the store."""
