"""How well the app learns a voice and recalls a history, measured through its own code."""
