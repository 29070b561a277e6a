"""The recipe for the reply model and its judge."""
