"""Training what the local endpoint needs."""
