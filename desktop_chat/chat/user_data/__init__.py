"""Backing up, restoring, moving, exporting and erasing the data folder."""
