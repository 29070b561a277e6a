"""What menus and buttons do: each action asks what it must, then queues one job."""
