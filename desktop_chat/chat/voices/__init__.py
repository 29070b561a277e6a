"""Learning a voice from an export, in a process of its own."""
