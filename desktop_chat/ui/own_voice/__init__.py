"""What the window does with the user's own voice."""
