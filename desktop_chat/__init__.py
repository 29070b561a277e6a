"""A private, offline desktop companion."""

import os

# After each call NumPy's threads would spin for a while, on cores that the networks need next.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
