"""Comparisons behind the choice of methods. None of this enters the app."""
