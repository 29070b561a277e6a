"""The replies that every persona has, and the suggested next messages."""
