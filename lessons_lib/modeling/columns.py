"""Read a user's columns, and say where one cannot be used."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import as_numbers

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def which_rows(index: pd.Index, chosen: Mask) -> str:
    """Return a phrase such as "3 rows, first in row 7"."""
    count, first = chosen.sum(), index[int(chosen.argmax())]
    return f"1 row (row {first})" if count == 1 else f"{count} rows, first in row {first}"


def require_rows(data: object) -> None:
    """Raise an error unless the data is a DataFrame with something in it."""
    if not isinstance(data, pd.DataFrame):
        raise LessonsError(f"The data comes first, as a DataFrame, not as {type(data).__name__}.")
    if not len(data):
        raise LessonsError("The data has no rows. Check how it was filtered.")


def column_named(data: pd.DataFrame, name: Hashable) -> pd.Series:
    """Return the one column that has this name."""
    if not isinstance(name, Hashable) or name not in data.columns:
        raise LessonsError(f"The data has no column {name!r}. Check the name against data.columns.")
    found = data[name]
    if found.ndim > 1:
        raise LessonsError(f"The data has several columns named {name!r}. Rename all but one.")
    return found


def without_gaps(values: pd.Series) -> pd.Series:
    """Return the column with no gaps, and with any numbers as floats, which do not wrap round."""
    if values.hasnans:
        raise LessonsError(
            f"{values.name!r} is missing in {which_rows(values.index, values.isna().to_numpy())}. "
            "Drop those rows or fill them in."
        )
    if values.dtype == float:
        return values
    kind = pd.api.types.infer_dtype(values)
    if kind == "boolean":
        return values.astype(bool)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
        return values.astype(float)
    return values


def reject_stray_words(values: pd.Series) -> None:
    """Raise an error for whatever keeps a column that is meant as numbers from being numeric."""
    if values.dtype.kind != "O" or (meant := as_numbers(values)) is None:
        return
    stray = meant.values.isna().to_numpy()
    if not stray.any():  # Then €7 or 1,200 among plain numbers is what keeps the column as text.
        stray = pd.to_numeric(values, errors="coerce").isna().to_numpy()
    if stray.any() and not stray.all():
        first = int(stray.argmax())
        raise LessonsError(
            f"{values.name!r} holds numbers, but row {values.index[first]} has "
            f"{values.iloc[first]!r}. Mend that value, or use .astype('category') for labels."
        )


def finite_floats(values: pd.Series) -> Floats:
    """Return a column as finite floats. True and False count as 1 and 0."""
    if values.dtype.kind in "biuf":
        floats = values.to_numpy(float, na_value=np.nan)
        if np.isfinite(floats).all():
            return floats
    values = without_gaps(values)
    reject_stray_words(values)
    if values.dtype.kind not in "bf":
        raise LessonsError(
            f"{values.name!r} must be numeric, but has the type {values.dtype}: row "
            f"{values.index[0]} has {values.iloc[0]!r}. Convert it or leave it out."
        )
    floats = values.to_numpy(float)
    if np.isinf(floats).any():
        raise LessonsError(
            f"{values.name!r} is infinite in {which_rows(values.index, np.isinf(floats))}. "
            "Drop those rows or mend them."
        )
    return floats


def table_floats(table: pd.DataFrame) -> Floats:
    """Return a table as finite floats, or name the column that is not."""
    if all(dtype.kind in "biuf" for dtype in set(table.dtypes)):
        floats = table.to_numpy(float, na_value=np.nan)
        if np.isfinite(floats).all():
            return floats
    # Column by column is slower, but can say what is wrong.
    return np.column_stack([finite_floats(values) for _, values in table.items()])


def flat_floats(values: ArrayLike, name: str) -> Floats:
    """Return a number, list, array or Series as a flat array of finite floats."""
    array = values.to_numpy() if isinstance(values, pd.Series) else np.atleast_1d(values)
    if array.ndim != 1:
        raise LessonsError(f"{name!r} has the shape {array.shape}. Pass one flat column of values.")
    plain = array.dtype.kind in "biuf" and not isinstance(array, np.ma.MaskedArray)
    if plain and np.isfinite(array).all():
        return np.asarray(array, float)
    if isinstance(values, pd.Series):
        return finite_floats(values.rename(name) if values.name is None else values)
    return finite_floats(pd.Series(array, name=name))


def paired_floats(**two: ArrayLike) -> tuple[Floats, Floats]:
    """Return two named arguments as flat arrays of finite floats that match row for row."""
    names = " and ".join(map(repr, two))
    first, second = (flat_floats(values, name) for name, values in two.items())
    if len(first) != len(second):
        raise LessonsError(
            f"{names} have different lengths, {len(first)} and {len(second)}. "
            "Pass one value of each for every row."
        )
    if not len(first):
        raise LessonsError(f"{names} are empty. Pass at least one row.")
    indexes = [values.index for values in two.values() if isinstance(values, pd.Series)]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise LessonsError(
            f"{names} have different indexes, so their rows may not match. "
            "Select the same rows in the same order, or pair them by position with .to_numpy()."
        )
    return first, second
