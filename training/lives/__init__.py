"""Messages that ask about a starter's life, or take something about it for granted."""
