"""Errors that are the user's to read."""


class UserError(Exception):
    """A failure that is not a bug. Its text names what is at fault and what to do next."""
