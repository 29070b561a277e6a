"""The word list behind `core.private_details`, and how well it masks."""
