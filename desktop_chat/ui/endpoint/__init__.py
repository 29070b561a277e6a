"""The local endpoint, as the window runs and shows it."""
