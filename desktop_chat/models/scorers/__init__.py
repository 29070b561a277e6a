"""The networks that score candidate replies."""
