"""Speed, measured beside the peers and on its own."""
