"""Comparing a student's answer with an expected one, whatever container it comes in."""

import reprlib
from collections.abc import Iterator, KeysView, ValuesView
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

_NOISE = 1e-9  # What floating-point arithmetic may add to a value of about one


class WrongForm(Exception):
    """The answer is not the kind of thing that was asked for. The message tells the student so."""


def conform(answer: Any, model: Any) -> Any:
    """The answer in the same form as `model`. The student's own object is left as it is."""
    try:
        return _conform(answer, model)
    except (TypeError, ValueError, KeyError, AttributeError):
        raise WrongForm(f"The check cannot read {describe(answer)} as an answer.") from None


def _conform(answer: Any, model: Any) -> Any:
    if answer is None:
        raise WrongForm("That is `None`. Is a `return` missing, or did you assign a `print`?")
    if answer is ...:
        raise WrongForm("Part of your answer is still `...`.")
    if isinstance(model, tuple):
        if isinstance(answer, dict):
            answer = list(answer.values())
        if isinstance(answer, pd.DataFrame | np.ndarray) and answer.size == len(model):
            answer = np.ravel(answer)
        if not pd.api.types.is_list_like(answer) or len(answer) != len(model):
            raise WrongForm(f"This needs {len(model)} values, and you gave {describe(answer)}.")
        return tuple(map(conform, answer, model))
    if isinstance(model, dict):
        return _entries(answer, model)
    if isinstance(model, pd.DataFrame):
        return _table(answer, model)
    if isinstance(model, pd.Timestamp) and model.tz is None:
        return pd.Timestamp(conform(answer, model.to_datetime64()))
    if isinstance(model, pd.Series):
        return pd.Series(_values(_in_order(answer, model.index), model.to_numpy()), model.index)
    if isinstance(model, np.ndarray | list | pd.Index | Real | np.generic | str):
        return _values(answer, np.asarray(model))[()]
    if isinstance(model, set):
        if isinstance(answer, str) or not hasattr(answer, "__len__"):
            raise WrongForm(f"This needs a list or a set, and you gave {describe(answer)}.")
        return set(answer)
    if not isinstance(answer, type(model)):
        raise WrongForm(f"This needs {describe(model)}, and you gave {describe(answer)}.")
    return answer


def agrees(
    answer: Any, expected: Any, tolerance: float, *, rounded: bool = False, digits: int = 3
) -> bool:
    """Whether a conformed answer is the expected one, within a relative tolerance.

    If `rounded`, it may also be rounded to so many significant `digits` or more, or be cut to a
    whole number from 100 up. Two decimals count as two digits.
    """
    if isinstance(expected, pd.DataFrame | dict):
        answer, expected = (tuple(each[key] for key in expected) for each in (answer, expected))
    if isinstance(expected, tuple):
        pairs = zip(answer, expected, strict=True)
        return all(agrees(*pair, tolerance, rounded=rounded, digits=digits) for pair in pairs)
    if isinstance(expected, set):
        return bool(answer == expected)
    given, wanted = np.asarray(answer), np.asarray(expected)
    if wanted.dtype.kind in "OU":
        given, wanted = (np.char.lower(np.char.strip(a.astype(str))) for a in (given, wanted))
    if wanted.dtype.kind in "biu":  # A count may have been worked out in floats.
        return bool(np.allclose(given, wanted, rtol=0, atol=_NOISE))
    if wanted.dtype.kind != "f":
        return np.array_equal(given, wanted)
    sizes = np.abs(np.where(np.isfinite(wanted), wanted, 0))
    noise = _NOISE * (1 + sizes.max(initial=0))
    close = np.isclose(given, wanted, rtol=tolerance, atol=noise, equal_nan=True)
    if close.all() or not rounded or not (sizes > noise).any():
        return bool(close.all())
    # Values are rounded together, so the smallest quarter may keep only the others' decimals.
    sizes = np.maximum(sizes, np.quantile(sizes[sizes > noise], 0.25, method="lower"))
    return bool((close | _is_rounding(given, wanted, sizes, tolerance, digits)).all())


def matches(answer: Any, expected: Any, tolerance: float, digits: int = 0) -> bool:
    """Whether an answer in any form agrees. With `digits`, it may be rounded to so many."""
    try:
        answer = conform(answer, expected)
    except WrongForm:
        return False
    return agrees(answer, expected, tolerance, rounded=digits > 0, digits=digits)


def _is_rounding(
    given: np.ndarray, wanted: np.ndarray, sizes: np.ndarray, tolerance: float, digits: int
) -> np.ndarray:
    """For each value, whether it is the wanted one, rounded as a number of that size may be."""
    first_digit = 10 ** np.floor(np.log10(sizes))
    coarsest = np.where(
        (digits == 2) & (sizes < 0.1), first_digit, first_digit / 10 ** (digits - 1)
    )
    gap = np.abs(given - wanted)
    fits = (given == np.round(given)) & (gap < 1) & (sizes >= 100)
    for step in (coarsest / 10**finer for finer in range(8)):
        near = gap <= 0.500001 * step + tolerance * np.abs(wanted)
        if not near.any():
            break
        fits |= near & np.isclose(given, np.round(given / step) * step, rtol=1e-12, atol=0)
    return np.asarray(fits)


def describe(value: object) -> str:
    """A few words for any object, to quote in a reply."""
    if isinstance(value, pd.DataFrame):
        return "a table of {} rows and {} columns".format(*value.shape)
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray | pd.Series | pd.Index) and value.size <= 6:
        value = value.tolist()
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if 1e6 <= abs(float(value)) < 1e15 else f"{value:,.6g}"
    if isinstance(value, Iterator):
        return "an iterator, which `list(...)` would turn into its values"
    if isinstance(value, str):
        return f"the text {reprlib.repr(value)}"
    if value is None or isinstance(value, int | np.integer | np.bool_):
        return str(value)
    if isinstance(value, list | tuple) and len(value) <= 6 and all(map(np.isscalar, value)):
        items = (reprlib.repr(item) if isinstance(item, str) else describe(item) for item in value)
        return f"[{', '.join(items)}]"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, set):
        return f"a set of {len(value):,}, in no order"
    if isinstance(value, np.ndarray | pd.Series | pd.Index | list | tuple | range | dict):
        return "one value" if len(value) == 1 else f"{len(value):,} values"
    return "a function" if callable(value) else f"an object of type `{type(value).__name__}`"


def _in_order(answer: Any, labels: pd.Index) -> Any:
    """A labelled answer in the order of `labels`; any other answer is taken by position."""
    series = _as_series(answer, len(labels))
    if isinstance(series, pd.Series) and labels.is_unique and set(series.index) == set(labels):
        return series.loc[labels]
    return series


def _as_series(answer: Any, size: int) -> Any:
    """So many labelled values as a Series, if they came in a dict or a table."""
    if isinstance(answer, dict):
        return pd.Series(answer)
    if not isinstance(answer, pd.DataFrame):
        return answer
    if answer.shape == (size, 1):
        return answer.iloc[:, 0]
    if answer.shape == (1, size):
        return answer.iloc[0]
    if answer.shape == (size, 2) and not pd.api.types.is_float_dtype(answer.iloc[:, 0]):
        return answer.iloc[:, 1].set_axis(answer.iloc[:, 0])  # as `reset_index` leaves it
    return answer


def _entries(answer: Any, model: dict[Any, Any]) -> dict[Any, Any]:
    given = answer if isinstance(answer, dict) else _as_series(answer, len(model))
    if not isinstance(given, dict | pd.Series | pd.DataFrame):
        raise WrongForm(f"This needs a dictionary, and you gave {describe(answer)}.")
    given = dict(given)
    if missing := [key for key in model if key not in given]:
        raise WrongForm(f"Your answer has no entry for `{missing[0]}`.")
    if spare := [key for key in given if key not in model]:
        raise WrongForm(f"Your answer should have no entry for `{spare[0]}`.")
    return {key: conform(given[key], wanted) for key, wanted in model.items()}


def _table(answer: Any, model: pd.DataFrame) -> pd.DataFrame:
    if isinstance(answer, dict):
        answer = pd.DataFrame(answer)
    if not isinstance(answer, pd.DataFrame):
        raise WrongForm(f"This needs a DataFrame, and you gave {describe(answer)}.")
    if answer.index.name in model.columns and answer.index.name not in answer.columns:
        answer = answer.reset_index()
    if missing := [column for column in model if column not in answer]:
        if set(model) <= set(answer.index):
            raise WrongForm("Your table has its rows and columns the other way round. Try `.T`.")
        spare = [f" It has one called `{name}`." for name in answer if name not in model]
        raise WrongForm(f"Your table has no column `{missing[0]}`.{''.join(spare[:1])}")
    if len(answer) != len(model):
        raise WrongForm(f"Your table has {len(answer):,} rows, and should have {len(model):,}.")
    is_labelled = model.index.is_unique and not model.index.equals(pd.RangeIndex(len(model)))
    if is_labelled and set(answer.index) == set(model.index):
        answer = answer.loc[model.index]
    return pd.DataFrame({c: _values(answer[c], model[c].to_numpy()) for c in model}, model.index)


def _values(answer: Any, model: np.ndarray) -> np.ndarray:
    noun = "number" if model.dtype.kind in "biuf" else "date" if model.dtype.kind == "M" else "name"
    wanted = f"one {noun}" if model.ndim == 0 else f"{model.size:,} {noun}s"
    complaint = WrongForm(f"This needs {wanted}, and you gave {describe(answer)}.")
    if isinstance(answer, pd.DataFrame) and model.ndim == 1:
        answer = _as_series(answer, len(model))
    if isinstance(answer, KeysView | ValuesView):
        answer = list(answer)
    if isinstance(answer, np.ndarray) and answer.dtype.kind == "M":
        answer = answer.astype(str)  # As objects, they would be counts of nanoseconds.
    values = np.array([*answer.values()] if isinstance(answer, dict) else answer, dtype=object)
    if values.squeeze().shape != model.squeeze().shape:
        raise complaint
    if any(value is ... for value in values.flat):
        raise WrongForm("Part of your answer is still `...`.")
    values.flat[:] = [v[()] if isinstance(v, np.ndarray) else v for v in values.flat]
    if pd.isna(values.ravel()).any() and not pd.isna(model).any():
        raise WrongForm("Your answer has a missing value (`NaN`). Look for where it first appears.")
    if noun == "date":
        dates = pd.to_datetime(values.ravel(), format="ISO8601")
        return dates.to_numpy().reshape(model.shape)
    if not all(isinstance(v, str if noun == "name" else (Real, np.bool_)) for v in values.flat):
        raise complaint
    return values.astype(str if noun == "name" else float).reshape(model.shape)
