"""The wizard that learns a voice from a chat export."""
