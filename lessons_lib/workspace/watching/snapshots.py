"""Enough of a value to tell later that it has changed. Large values are sampled."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, is_dataclass
from itertools import islice
from numbers import Real
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

_MOST_NUMBERS = 200_000
_MOST_ITEMS = 300
_MOST_COLUMNS = 500
_DEEPEST = 4
# The same number, worked out in another way, differs in its last digits.
_RELATIVE, _ABSOLUTE = 1e-9, 1e-12
_TIMINGS = "fit_time", "score_time", "fit_time_"  # scikit-learn's, which differ at every run
_GENERATORS = np.random.Generator, np.random.RandomState, np.random.BitGenerator


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A value's kind, its size and a sample of it."""

    kind: object
    size: tuple[int, ...] = ()
    sample: Any = None

    def differs_from(self, earlier: "Snapshot") -> bool:
        """Whether the value is surely another one."""
        if "unknown" in (self.kind, earlier.kind):
            return False
        if (self.kind, self.size) != (earlier.kind, earlier.size):
            return True
        try:
            return not _same(self.sample, earlier.sample)
        except Exception:  # A student's object may compare in any way.
            return False

    def new_columns(self, earlier: "Snapshot") -> list[str]:
        """The columns that a table has gained, if nothing else has happened to it."""
        if not self.kind == earlier.kind == "table" or self.size[0] != earlier.size[0]:
            return []
        old = self.sample.columns.isin(earlier.sample.columns)
        rest = Snapshot("table", (self.size[0], int(old.sum())), self.sample.loc[:, old])
        return [] if rest.differs_from(earlier) else list(map(str, self.sample.columns[~old]))

    def difference(self, earlier: "Snapshot") -> str:
        """How it differs, where a few words can say so."""
        if self.kind == "deleted":
            return "it has been deleted"
        if self.kind == earlier.kind == "number":
            return f"it is {self.sample:,.10g}, not {earlier.sample:,.10g}"
        if columns := self.new_columns(earlier):
            return f"it has gained `{columns[0]}`" + " and other columns" * (len(columns) > 1)
        if self.kind == earlier.kind in ("table", "column") and self.size[0] != earlier.size[0]:
            return f"it has {self.size[0]:,} rows, not {earlier.size[0]:,}"
        return "numbers have been drawn from it, or it is a new one" * is_random(earlier)


DELETED = Snapshot("deleted")


def snapshot(value: object) -> Snapshot:
    """The value as it is now."""
    try:
        return _snapshot(value, _MOST_NUMBERS, _DEEPEST)
    except Exception:  # A student's object may fail in any way.
        return Snapshot("unknown")


def is_random(taken: Snapshot) -> bool:
    """Whether it is of a random generator, or of an object around one. Using that changes it."""
    parts = taken.sample.values() if isinstance(taken.sample, dict) else ()
    return any(part.kind == "generator" for part in (taken, *parts))


def _snapshot(value: Any, room: int, depth: int) -> Snapshot:
    def each(parts: dict[Any, Any]) -> dict[Any, Snapshot]:
        share = max(room // max(len(parts), 1), 100)
        steady = (key for key in parts if not str(key).endswith(_TIMINGS))
        return {key: _snapshot(parts[key], share, depth - 1) for key in steady}

    match value:
        case Real() | np.bool_():
            return Snapshot("number", (), float(value))
        case pd.DataFrame():
            # By rows alone, so that a new column leaves the sample of the others as it was.
            rows = value.iloc[:: _step(len(value), max(room // 100, 10)), :_MOST_COLUMNS]
            return Snapshot("table", value.shape, rows.copy())
        case pd.Series():
            column = value.iloc[:: _step(len(value), room // 10)]
            return Snapshot("column", value.shape, column.to_frame(0).copy())
        case np.ndarray() if value.size and hasattr(value.flat[0], "fit"):  # An ensemble's models
            return _snapshot(list(value.flat), room, depth)
        case np.ndarray() | pd.Index():
            flat = np.asarray(value).flat
            return Snapshot("array", value.shape, flat[:: _step(value.size, room)])
        case FunctionType():
            defaults = [value.__defaults__, value.__kwdefaults__]
            code = Snapshot("plain", (), _instructions(value.__code__))
            return Snapshot("function", (), {"code": code, **each({"defaults": defaults})})
        case type() | ModuleType():
            return Snapshot("plain", (), value)
        case np.random.Generator():
            return _snapshot(value.bit_generator, room, depth)
        case np.random.BitGenerator() | np.random.RandomState():
            state = value.state if hasattr(value, "state") else value.get_state(legacy=False)
            return Snapshot("generator", (), {"state": _snapshot(state, room, _DEEPEST)})
        case Artist():  # Drawing changes it, and no result depends on it.
            return Snapshot(type(value))
        case _ if depth == 0:
            return Snapshot("unknown")
        case dict():
            items = dict(islice(value.items(), _MOST_ITEMS))
            return Snapshot("dict", (len(value),), each({...: list(items), **items}))
        case list() | tuple() | range():
            sampled = value[:: _step(len(value), _MOST_ITEMS)]
            return Snapshot("list", (len(value),), each(dict(enumerate(sampled))))
        case set():
            return Snapshot("set", (len(value),), set(value) if len(value) < room else None)
        case Hashable() if type(value).__eq__ is not object.__eq__ and not is_dataclass(value):
            return Snapshot("plain", (), value)
    return Snapshot(type(value), (), each(_attributes(value)))


def _instructions(code: CodeType) -> tuple[object, ...]:
    """What the code does, wherever it was written."""
    constants = [_instructions(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code, code.co_names, constants


def _attributes(value: Any) -> dict[str, Any]:
    if hasattr(value, "params"):  # A statsmodels fit, whose other attributes fill in with use
        return {"params": value.params}
    hidden = () if hasattr(value, "fit") else _GENERATORS  # Using a model draws no numbers.
    return {
        name: part
        for name, part in getattr(value, "__dict__", {}).items()
        if isinstance(part, hidden) or not (name.startswith("_") or part is None)
    }


def _step(count: int, most: int) -> int:
    return max(math.ceil(count / most), 1)


def _same(now: Any, then: Any) -> bool:
    match now:
        case dict():  # An attribute that only one has was worked out on demand.
            return not any(now[key].differs_from(then[key]) for key in now.keys() & then.keys())
        case pd.DataFrame():
            return now.equals(then) or (
                now.index.equals(then.index)
                and now.columns.equals(then.columns)
                and all(
                    _same(now.iloc[:, at].to_numpy(), then.iloc[:, at].to_numpy())
                    for at in range(now.shape[1])
                )
            )
        case np.ndarray() if {now.dtype.kind, then.dtype.kind} <= set("biuf"):
            return np.array_equal(now, then) or np.allclose(now, then, _RELATIVE, _ABSOLUTE, True)
        case np.ndarray():
            return pd.Series(now, dtype=object).equals(pd.Series(then, dtype=object))
        case float():  # No absolute slack here, since a p-value can be tiny.
            return math.isclose(now, then, rel_tol=_RELATIVE) or (now != now and then != then)
    return bool(now == then)
