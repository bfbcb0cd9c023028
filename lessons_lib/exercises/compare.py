"""Comparing a student's answer with an expected one, whatever container it comes in."""

import reprlib
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


class WrongForm(Exception):
    """The answer is not the kind of thing that was asked for. The message tells the student so."""


def conform(answer: Any, model: Any) -> Any:
    """The answer in the same form as `model`. The student's own object is left as it is."""
    if answer is None:
        raise WrongForm("That is `None`. Is a `return` missing, or did you assign a `print`?")
    if answer is ...:
        raise WrongForm("Part of your answer is still `...`.")
    if isinstance(model, tuple):
        if not pd.api.types.is_list_like(answer) or len(answer) != len(model):
            raise WrongForm(f"This needs {len(model)} values, and you gave {describe(answer)}.")
        return tuple(map(conform, answer, model))
    if isinstance(model, pd.DataFrame):
        return _table(answer, model)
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
    """Whether a conformed answer is the expected one, or if `rounded`, that to some `digits`."""
    if isinstance(expected, pd.DataFrame):
        answer, expected = (tuple(table[c] for c in expected) for table in (answer, expected))
    if isinstance(expected, tuple):
        pairs = zip(answer, expected, strict=True)
        return all(agrees(*pair, tolerance, rounded=rounded, digits=digits) for pair in pairs)
    if isinstance(expected, set):
        return bool(answer == expected)
    given, wanted = np.asarray(answer), np.asarray(expected)
    if wanted.dtype.kind in "OU":
        given, wanted = (np.char.lower(np.char.strip(a.astype(str))) for a in (given, wanted))
    if wanted.dtype.kind != "f":
        return np.array_equal(given, wanted)
    size = np.abs(wanted).max(initial=0)
    if np.allclose(given, wanted, rtol=tolerance, atol=1e-9 * (1 + size)):
        return True
    roundings = (wanted.round(n) for n in range(-6, 9) if size * 10.0**n >= 10 ** (digits - 1))
    return rounded and any(np.allclose(given, r, rtol=1e-12, atol=0) for r in roundings)


def describe(value: object) -> str:
    """A few words for any object, to quote in a reply."""
    if isinstance(value, pd.DataFrame):
        return "a table of {} rows and {} columns".format(*value.shape)
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray | pd.Series | pd.Index) and value.size <= 6:
        value = value.tolist()
    if isinstance(value, float | np.floating):
        return f"{value:,.6g}" if abs(float(value)) < 1e6 else f"{value:,.0f}"
    if isinstance(value, str):
        return f"the text {reprlib.repr(value)}"
    if value is None or isinstance(value, int | np.integer | np.bool_):
        return str(value)
    if isinstance(value, list | tuple) and len(value) <= 6 and all(map(np.isscalar, value)):
        items = (reprlib.repr(item) if isinstance(item, str) else describe(item) for item in value)
        return f"[{', '.join(items)}]"
    if isinstance(value, np.ndarray | pd.Series | pd.Index | list | tuple | set):
        return f"{len(value):,} values"
    return "a function" if callable(value) else f"an object of type `{type(value).__name__}`"


def _in_order(answer: Any, labels: pd.Index) -> Any:
    """A labelled answer in the order of `labels`; any other answer is taken by position."""
    series = pd.Series(answer) if isinstance(answer, dict) else answer
    if isinstance(series, pd.Series) and labels.is_unique and set(series.index) == set(labels):
        return series.loc[labels]
    return series


def _table(answer: Any, model: pd.DataFrame) -> pd.DataFrame:
    if isinstance(answer, dict):
        answer = pd.DataFrame(answer)
    if not isinstance(answer, pd.DataFrame):
        raise WrongForm(f"This needs a DataFrame, and you gave {describe(answer)}.")
    if answer.index.name in model.columns and answer.index.name not in answer.columns:
        answer = answer.reset_index()
    if missing := [column for column in model if column not in answer]:
        raise WrongForm(f"Your table has no column `{missing[0]}`.")
    if len(answer) != len(model):
        raise WrongForm(f"Your table has {len(answer):,} rows, and should have {len(model):,}.")
    if not pd.api.types.is_numeric_dtype(model.index) and set(answer.index) == set(model.index):
        answer = answer.loc[model.index]
    return pd.DataFrame({c: _values(answer[c], model[c].to_numpy()) for c in model}, model.index)


def _values(answer: Any, model: np.ndarray) -> np.ndarray:
    numeric = model.dtype.kind in "biuf"
    noun = "number" if numeric else "name"
    wanted = f"one {noun}" if model.ndim == 0 else f"{model.size:,} {noun}s"
    complaint = WrongForm(f"This needs {wanted}, and you gave {describe(answer)}.")
    values = np.array([*answer.values()] if isinstance(answer, dict) else answer, dtype=object)
    if values.squeeze().shape != model.squeeze().shape:
        raise complaint
    if any(value is ... for value in values.flat):
        raise WrongForm("Part of your answer is still `...`.")
    if pd.isna(values.ravel()).any():
        raise WrongForm("Your answer has a missing value (`NaN`). Look for where it first appears.")
    if not all(isinstance(v, (Real, np.bool_) if numeric else str) for v in values.flat):
        raise complaint
    return values.astype(float if numeric else str).reshape(model.shape)
