"""Answers as plain JSON and back. Reading one builds numbers, text and tables, and nothing else."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.exercises.compare import describe

MOST_VALUES = 20_000


class Unrecordable(Exception):
    """The value cannot go in a record. The message tells the student why."""


def encode(value: object) -> Any:
    """The value in JSON's types. Any other container becomes `{kind: content}`."""
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if value is ...:
        return {"blank": 0}
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else {"float": str(float(value))}
    if isinstance(value, str | pd.Timestamp | pd.Interval | pd.Period):
        return str(value)
    if isinstance(value, pd.DataFrame):
        _require_few(value.size)
        return {"table": [_labels(value.index), _labels(value.columns), _columns(value)]}
    if isinstance(value, pd.Series):
        return {"series": [_labels(value.index), _each(value), encode(value.name)]}
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        _require_few(value.size)
        return {"array": encode(np.asarray(value).tolist())}
    if isinstance(value, Mapping):
        return {"dict": _each([list(pair) for pair in value.items()])}
    if isinstance(value, set | frozenset):
        return {"set": _each(sorted(value, key=str))}
    if isinstance(value, tuple):
        return {"tuple": _each(value)}
    if isinstance(value, list | range | type({}.values()) | type({}.keys())):
        return _each(value)
    raise Unrecordable(
        f"An answer is made of numbers, names or tables, and this is a `{type(value).__name__}`."
    )


def decode(stored: Any) -> Any:
    """The value that `encode` was given. Anything that it could not have made is an error."""
    if isinstance(stored, list):
        return [decode(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((kind, content),) = stored.items()
    content = decode(content)
    match kind:
        case "blank":
            return ...
        case "float":
            return float(content)
        case "tuple":
            return tuple(content)
        case "set":
            return set(content)
        case "dict":
            return dict(content)
        case "array":
            values = np.array(content, dtype=object)
            is_numeric = all(isinstance(value, Real) for value in values.flat)
            return np.array(content) if is_numeric else values
        case "series":
            return pd.Series(list(content[1]), _index(*content[0]), name=content[2])
        case "table":
            table = pd.DataFrame(dict(enumerate(map(list, content[2]))), _index(*content[0]))
            return table.set_axis(_index(*content[1]), axis="columns")
    raise ValueError(kind)


def leaves(value: object) -> Iterator[Any]:
    """Each number or name in an answer, in order."""
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index | np.ndarray):
        yield from np.asarray(value).ravel().tolist()
    elif isinstance(value, dict | list | tuple | set):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    else:
        yield value


def form_of(value: object) -> str:
    """What kind of answer this is, with no word of its values: "3 numbers"."""
    if isinstance(value, pd.DataFrame):
        return f"a table of {counted(len(value), 'row')} and {counted(value.shape[1], 'column')}"
    found = list(leaves(value))
    names = sum(isinstance(leaf, str) for leaf in found)
    counts = {"name": names, "number": len(found) - names}
    return " and ".join(counted(n, noun) for noun, n in counts.items() if n) or "an empty list"


def in_brief(results: Sequence[object]) -> str:
    """The first few results of a coding answer."""
    with suppress(Exception):  # A record may hold anything.
        return "; ".join(map(describe, results[:4]))[:300]
    return "something that cannot be shown"


def counted(count: float, noun: str) -> str:
    """Such as "1 point" or "2.5 points"."""
    return f"{count:,g} {noun}{'' if count == 1 else 's'}"


def _require_few(count: int) -> None:
    if count > MOST_VALUES:
        raise Unrecordable(f"That is {count:,} values, and no answer has over {MOST_VALUES:,}.")


def _each(values: Any) -> list[Any]:
    _require_few(len(values))
    return [encode(value) for value in values]


def _columns(table: pd.DataFrame) -> list[Any]:
    return [_each(column) for _, column in table.items()]


def _labels(index: pd.Index) -> list[Any]:
    return [_each(index), _each(list(index.names))]


def _index(labels: list[Any], names: list[Any]) -> pd.Index:
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(labels, names=names)
    index: pd.Index = pd.Index(list(labels), name=names[0])
    return index
