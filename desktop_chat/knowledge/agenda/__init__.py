"""Plans, reminders and what happened when: reading them, keeping them, and speaking of them."""
