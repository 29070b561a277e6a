"""The listener: its labels, its training, and the written replies that it searches."""
