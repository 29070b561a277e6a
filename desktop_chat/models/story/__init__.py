"""The story grammar, and the memory network that reads its clauses."""
