"""What every package shares: paths, errors and plain records."""
