"""Following a story, and answering questions on it."""
