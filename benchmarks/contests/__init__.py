"""Our side and a peer's, for each piece of work that `python -m benchmarks` compares."""
