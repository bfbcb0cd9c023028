"""What a formula can name besides the data's columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS
from numpy.typing import ArrayLike

from lessons_lib.modeling.columns import Floats, Mask, vector


def polynomials(x: Floats, degree: int, train: Mask) -> Floats:
    """Return (x − a), (x − a)(x − b), ... up to the degree, as rows and each in its own scale.

    With a constant they give the same fit as x, x², ..., but stay distinct in floating point,
    because a, b, ... are training values that lie far apart.
    """
    rows = np.empty((degree, len(x)))
    known = x[train]
    root = known[np.abs(known - known.mean()).argmin()]
    for k, row in enumerate(rows):
        np.subtract(x, root, out=row)
        if k:
            row *= rows[k - 1]
        size = np.abs(row[train])
        row /= size.max() or 1
        root = known[size.argmax()]
    return rows


def poly(x: ArrayLike, degree: int = 1, raw: bool = False, *, train: Mask) -> Floats:
    """Return columns that give the same fit as R's poly."""
    if degree < 1 or degree % 1:
        raise ValueError("The degree must be a whole number, 1 or more.")
    x = vector(x, "poly's argument")
    if raw:
        return x[:, None] ** np.arange(1, degree + 1)
    rows = polynomials(x, int(degree), train)
    return np.asarray(rows.T - rows[:, train].mean(axis=1))


def _learner(transform: Callable[..., Any], **defaults: object) -> Callable[..., Any]:
    """Return one of formulaic's transforms, made to learn from the training rows."""

    def apply(x: ArrayLike, *args: object, train: Mask, **options: object) -> Any:
        x, options = vector(x, "its argument"), {**defaults, **options, "_state": {}}
        transform(x[train], *args, **options)
        result = transform(x, *args, **options)
        return np.column_stack(list(result.values())) if isinstance(result, dict) else result

    return apply


def categories(values: Any, contrasts: object = None, levels: object = None) -> pd.Series:
    """Return the values as categories. Contrasts and the order of levels change no error."""
    return pd.Series(values).astype("category")


# These are told which rows to learn from.
LEARNERS = {
    "poly": poly,
    "bs": _learner(TRANSFORMS["bs"], extrapolation="extend"),
    **{name: _learner(TRANSFORMS[name]) for name in ("cr", "center", "scale", "standardize")},
}
NAMES = {
    **LEARNERS,
    **{name: TRANSFORMS[name] for name in ("I", "contr", "Treatment", "Sum", "Helmert", "Poly")},
    **{name: getattr(np, name) for name in ("abs", "sqrt", "exp", "log", "log2", "log10")},
    **{"np": np, "C": categories, "float": float, "int": int, "str": str},
}
