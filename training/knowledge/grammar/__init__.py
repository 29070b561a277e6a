"""Made-up messages with their labels, for what real turns show too seldom."""
