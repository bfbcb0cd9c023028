"""Run a factor's code on every row, while learning from the training rows only."""

import ast
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import (
    Floats,
    Mask,
    cleaned,
    column,
    numbers,
    reject_stray_words,
    which_rows,
)
from lessons_lib.modeling.formulas.parsing import ALIAS, readable
from lessons_lib.modeling.formulas.transforms import LEARNERS, NAMES

_ROW_BY_ROW = (NAMES["I"], NAMES["C"], np.where)


class Evaluator(ast.NodeTransformer):
    """Runs one factor's code a step at a time, from the inside out, and checks each result."""

    def __init__(self, data: pd.DataFrame, train: Mask) -> None:
        self.data, self.train = data, train
        self.values: dict[str, Any] = {}
        self.learnt = False  # Whether other training rows could have given another result.
        self.inside: list[str] = []  # The functions whose arguments are being worked out.

    def evaluate(self, code: str) -> pd.Series | Floats:
        """Return the factor's value on every row, as a Series or a two-dimensional array."""
        if alias := ALIAS.fullmatch(code):
            return self._column(int(alias[1]))
        text = readable(code, self.data.columns)
        try:
            with np.errstate(all="ignore"):
                value = self._run(self.visit(ast.parse(code, mode="eval").body), self.values)
        except LessonsError:
            raise
        except Exception as error:  # The code is the user's, so it can fail in any way.
            reason = readable(f"{type(error).__name__}: {error}", self.data.columns)
            raise LessonsError(f"Cannot work out {text}. {reason}") from None
        if not _has_rows(value, len(self.data)):
            raise LessonsError(f"{text} must give one value for each row. Mend the formula.")
        if value.ndim == 2:
            return np.asarray(value, float)
        return cleaned(pd.Series(value, name=text).set_axis(self.data.index))

    def visit_Name(self, node: ast.Name) -> ast.expr:
        alias = ALIAS.fullmatch(node.id)
        return self._store(self._column(int(alias[1])).reset_index(drop=True)) if alias else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        text = self._text(node)
        if isinstance(node.op, ast.BitXor):
            raise LessonsError(f"In {text}, Python reads ^ as exclusive or. Write ** for a power.")
        self.generic_visit(node)
        if not isinstance(node.op, ast.BitAnd | ast.BitOr):
            node.left, node.right = self._as_number(node.left), self._as_number(node.right)
        return self._checked(self._run(node, self.values), text)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.USub):
            node.operand = self._as_number(node.operand)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        text = self._text(node)
        self.generic_visit(node)
        return self._checked(self._run_without_leaks(node, text), text)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        text, name = self._text(node), ast.unparse(node.func)
        self.inside.append(name)
        self.generic_visit(node)
        self.inside.pop()
        function = self._run(node.func, self.values)
        if name in LEARNERS:
            self.learnt = True
            node.keywords.append(ast.keyword("train", self._store(self.train)))
        elif not (isinstance(function, np.ufunc) or function in _ROW_BY_ROW):
            return self._checked(self._run_without_leaks(node, text), text)
        return self._checked(self._run(node, self.values), text)

    def _run_without_leaks(self, node: ast.expr, text: str) -> Any:
        """Return a summary, such as a mean, of the training rows, or else a value for every row."""
        self.learnt = True
        training = {
            name: value[self.train] if _has_rows(value, len(self.train)) else value
            for name, value in self.values.items()
        }
        on_training = self._run(node, training)
        if not _has_rows(on_training, int(self.train.sum())):
            return on_training
        on_all = self._run(node, self.values)
        if not (_has_rows(on_all, len(self.train)) and _same(on_all[self.train], on_training)):
            raise LessonsError(
                f"{text} lets held-out rows change the training rows' values. "
                "If you mean that, make it a column of the data first."
            )
        return on_all

    def _column(self, position: int) -> pd.Series:
        values = cleaned(column(self.data, self.data.columns[position]))
        if self.inside[-1:] != ["C"]:
            reject_stray_words(values)
        if values.dtype.kind == "f":
            numbers(values)  # Refuses infinities.
        return values

    def _as_number(self, node: ast.expr) -> ast.expr:
        """Use floats: integers wrap round, True + True is True, and text times 2 is text."""
        value = self._run(node, self.values)
        if _has_rows(value, len(self.data)) and value.ndim == 1 and value.dtype.kind not in "fmM":
            value = pd.Series(numbers(pd.Series(value).set_axis(self.data.index)))
        return self._store(value)

    def _checked(self, value: Any, text: str) -> ast.expr:
        # np.where works out both of its branches on every row, and then discards the unwanted one.
        if _has_rows(value, len(self.data)) and "np.where" not in self.inside:
            array = np.asarray(value).reshape(len(self.data), -1)
            if array.dtype.kind == "f" and (bad := ~np.isfinite(array).all(axis=1)).any():
                raise LessonsError(
                    f"{text} is infinite or undefined in {which_rows(self.data.index, bad)}. "
                    "Drop those rows or choose another transform: a log needs values above 0."
                )
        return self._store(value)

    def _store(self, value: Any) -> ast.expr:
        name = f"_value{len(self.values)}"
        self.values[name] = value
        return ast.Name(name, ast.Load())

    def _text(self, node: ast.expr) -> str:
        return readable(ast.unparse(node), self.data.columns)

    @staticmethod
    def _run(node: ast.expr, values: dict[str, Any]) -> Any:
        code = compile(ast.fix_missing_locations(ast.Expression(node)), "<formula>", "eval")
        return eval(code, {**NAMES, **values})


def _has_rows(value: Any, n: int) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame | np.ndarray) and value.shape[:1] == (n,)


def _same(first: Any, second: Any) -> bool:
    return pd.DataFrame(np.asarray(first)).equals(pd.DataFrame(np.asarray(second)))
