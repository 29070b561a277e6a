"""A private, offline desktop companion."""

import os

# After each call NumPy's threads would spin for a while, on cores that the networks need next.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
# torch's threads wait for each other at every operation. If they spin for long, then on a busy
# machine each keeps the other off the cores, and training is many times slower than on one thread.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")  # On Linux.
os.environ.setdefault("KMP_BLOCKTIME", "1")  # On Windows and macOS, in milliseconds.
