"""Training and measuring the network that reads plans, reminders and questions about time."""
