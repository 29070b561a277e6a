"""The look, and the small widgets that every view is built from."""
