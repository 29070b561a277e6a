"""A private, offline desktop companion."""
