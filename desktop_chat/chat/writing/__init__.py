"""The built-in writer: candidate replies, their checks, and the choice among them."""
