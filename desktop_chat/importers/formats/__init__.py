"""One reader for each export format."""
