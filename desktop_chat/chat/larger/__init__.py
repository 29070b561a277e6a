"""The larger writer: a language model that the user may add, held to the same checks."""
