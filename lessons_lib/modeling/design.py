"""Turn a model's terms into the numeric variables of a least-squares fit, as R's lm does."""

import ast
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lessons_lib.errors import LessonsError
from lessons_lib.modeling.columns import Floats, Mask, numbers
from lessons_lib.modeling.factors import Evaluator
from lessons_lib.modeling.formula import Model
from lessons_lib.modeling.transforms import polynomials

# A term as its factors and their powers: x:I(x*z) is {"x": 2, "z": 1}.
Powers = Counter[str]


class Design:
    """Builds a model's variables for one fold after another, and reuses what it can."""

    def __init__(
        self, model: Model, data: pd.DataFrame, labels: pd.Index, fold: NDArray[np.intp]
    ) -> None:
        self.model, self.data, self.labels, self.fold = model, data, labels, fold
        self.learns = False  # Whether the variables change with the training rows.
        self._fixed: dict[str, Floats] = {}
        self._categorical: set[str] = set()

    def build(self, train: Mask) -> tuple[Floats, bool]:
        """Return the predictors and then the response as rows, and whether to add an intercept."""
        self._train, self._values = train, dict(self._fixed)
        response = self._factor(self.model.response, as_response=True)
        terms = [
            sum(choice, Powers())
            for term in self.model.terms
            for choice in product(*map(self._as_powers, term))
        ]
        # A category's dummies sum to 1, so they bring the intercept back.
        intercept = self.model.intercept or any(
            len(term) == 1 and term.keys() <= self._categorical for term in terms
        )
        present = {frozenset(term.items()) for term in terms + [Powers()] * intercept}
        blocks = [self._term(term, terms[:i], present) for i, term in enumerate(terms)]
        return np.concatenate([*blocks, response]), intercept

    def _term(
        self, term: Powers, earlier: list[Powers], present: set[frozenset[tuple[str, int]]]
    ) -> Floats:
        numeric = [code for code in term if self._is_number(code)]
        # With all its lower powers in the model, a power can give way to any polynomial of that
        # degree. The fit is the same, and it survives rounding when x is a year or a distance.
        replace_powers = term.total() > 1 and all(
            frozenset((term - Powers(dict(zip(numeric, less, strict=True)))).items()) in present
            for less in product(*(range(term[code] + 1) for code in numeric))
        )
        block = None
        for code, power in term.items():
            rows = self._factor(code)
            if code in self._categorical:
                rest = term - Powers([code])
                # R leaves out the first level when earlier terms already account for it.
                if not rest or any(rest.items() <= other.items() for other in earlier):
                    rows = rows[1:]
            elif code in numeric and replace_powers:
                self.learns = True
                rows = polynomials(rows[0], power, self._train)[-1:]
            elif power > 1:
                rows = (rows / (np.abs(rows).max() or 1)) ** power
            block = rows if block is None else (rows[:, None] * block).reshape(-1, rows.shape[1])
        assert block is not None
        return block

    def _as_powers(self, code: str) -> list[Powers]:
        """Return a factor as one product of powers, or as several for a raw poly."""
        if code.isidentifier():
            options = [Powers([code])]
        else:
            options = _read_powers(ast.parse(code, mode="eval").body)
        # Working out the factor as it was written also checks it.
        self._factor(code)
        plain = all(option and all(map(self._is_number, option)) for option in options)
        return options if plain else [Powers([code])]

    def _is_number(self, code: str) -> bool:
        return len(self._factor(code)) == 1 and code not in self._categorical

    def _factor(self, code: str, as_response: bool = False) -> Floats:
        """Return a factor's variables as rows. A category has a dummy for every level."""
        if code not in self._values:
            evaluator = Evaluator(self.data, self._train)
            value = evaluator.evaluate(code)
            if value.ndim == 2:
                if as_response:
                    raise LessonsError("The response has several columns. Use one at a time.")
                rows = value.T
            elif value.dtype.kind in "mM":
                rows = numbers((value - _zero(value)) / pd.Timedelta(days=1))[None]
            elif value.dtype.kind == "f" or as_response:
                rows = numbers(value)[None]
            else:
                self._categorical.add(code)
                rows = self._dummies(value)
            self._values[code] = rows
            if evaluator.learnt:
                self.learns = True
            else:
                self._fixed[code] = rows
        return self._values[code]

    def _dummies(self, values: pd.Series) -> Floats:
        codes, levels = values.factorize(sort=True)
        some_fold = np.empty(len(levels), int)
        some_fold[codes] = self.fold
        lonely = np.bincount(codes, self.fold != some_fold[codes]) == 0
        if lonely.any():
            first = int(lonely.argmax())
            raise LessonsError(
                f"{values.name!r} has the level {levels.tolist()[first]!r} only in fold "
                f"{self.labels[some_fold[first]]}, so a fit to the other folds cannot predict it. "
                "Merge rare levels, or leave the column out."
            )
        return np.asarray(codes == np.arange(len(levels))[:, None], float)


def _zero(times: pd.Series) -> pd.Timestamp | pd.Timedelta:
    """R counts dates in days from the start of 1970."""
    return pd.Timestamp(0, tz=times.dt.tz) if times.dtype.kind == "M" else pd.Timedelta(0)


def _read_powers(node: ast.expr) -> list[Powers]:
    match node:
        case ast.Call(
            ast.Name("poly"),
            [x, ast.Constant(int(degree))],
            [ast.keyword("raw", ast.Constant(True))],
        ):
            return [_raised(_product(x), k) for k in range(1, degree + 1)]
    return [_product(node)]


def _product(node: ast.expr) -> Powers:
    """Return the powers that the code multiplies together. Constants only change the units."""
    match node:
        case ast.Call(ast.Name("I"), [inner]):
            return _product(inner)
        case ast.Constant(int(number) | float(number)) if number:
            return Powers()
        case ast.BinOp(left, ast.Mult(), right):
            return _product(left) + _product(right)
        case ast.BinOp(left, ast.Div(), ast.Constant()):
            return _product(left)
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(k) | float(k))) | ast.Call(
            ast.Attribute(ast.Name("np"), "power"), [base, ast.Constant(int(k))]
        ) if k % 1 == 0:
            return _raised(_product(base), int(k))
    return Powers([ast.unparse(node)])


def _raised(powers: Powers, k: int) -> Powers:
    return Powers({code: power * k for code, power in powers.items()})
