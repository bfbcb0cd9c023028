"""Deal rows into folds, and read fold labels back."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lessons_lib.errors import LessonsError


class Shuffler(Protocol):
    """An RRandom or a NumPy Generator."""

    def permutation(self, x: NDArray[Any], /) -> NDArray[Any]: ...


def assign_folds(n: int, k: int, rng: Shuffler) -> NDArray[np.int64]:
    """Return n shuffled labels from 1 to k, as R's sample(rep_len(1:k, n)) does."""
    if not (isinstance(n, int | np.integer) and isinstance(k, int | np.integer) and 2 <= k <= n):
        raise LessonsError(
            f"Cannot deal n={n!r} rows into k={k!r} folds. Use whole numbers, with k from 2 to n."
        )
    if not hasattr(rng, "permutation"):
        raise LessonsError("rng must be a generator: RRandom(23) or np.random.default_rng(23).")
    return rng.permutation(np.arange(n) % k + 1)


def read_folds(folds: ArrayLike, n: int) -> tuple[pd.Index, NDArray[np.intp]]:
    """Return the sorted distinct labels, and for each row the position of its label among them."""
    if np.shape(folds) != (n,):
        raise LessonsError(
            f"folds needs one label for each of the {n} rows, but has the shape "
            f"{np.shape(folds)}. Make the labels with assign_folds(len(data), k, rng)."
        )
    positions, labels = pd.Index(folds).factorize(sort=True)  # type: ignore[arg-type]
    if positions.min(initial=0) < 0:
        raise LessonsError("folds has missing labels. Give every row a fold.")
    if len(labels) < 2:
        raise LessonsError("folds needs at least two different labels, or no rows are left to fit.")
    return pd.Index(labels, name="fold"), positions
