"""Keep linear algebra on one thread: at a course's sizes, more threads only wait for each other."""

from contextlib import AbstractContextManager
from functools import cache

import scipy.linalg  # noqa: F401  (SciPy has its own BLAS, which must be loaded to be found.)
from threadpoolctl import ThreadpoolController

# Finding the loaded libraries takes longer than most fits, so it is done once.
_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """Return a context in which BLAS uses one thread."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
