"""One student's version of an assignment, made again from the teacher's source."""

from collections.abc import Mapping
from copy import copy, deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.givens import Givens
from lessons_lib.exercises.running import quietly
from lessons_lib.grading.assignment import Assignment

_FEWEST_DIGITS = 3  # Rounded further, many students' answers are the same.
_OF_ONE_ANSWER = {"right", "answer", "as_given", "inputs"}  # What a check hands to a given


class _Remembered(Givens):
    """Givens that are each worked out once, when they are first asked for."""

    def __init__(self, assignment: Assignment, values: Mapping[str, object]) -> None:
        super().__init__(assignment.givens)
        self.values_so_far = dict(values)
        self._made_from = assignment.made_from

    def value(self, name: str, /, **known: object) -> object:
        if name in known:
            return super().value(name, **known)
        if name not in self.values_so_far:
            if self._made_from.get(name, set()) & _OF_ONE_ANSWER:
                return super().value(name, **known)
            self.values_so_far[name] = super().value(name)
        return _fresh(self.values_so_far[name])


class Variant:
    """The data that a student's hand-out drew, and the exercises as they stand on that data."""

    def __init__(self, assignment: Assignment, student: str) -> None:
        self._assignment = assignment
        self.data: dict[str, Any] = {"STUDENT": student}
        with quietly():
            exec(assignment.data_code, self.data)
        self._start_from(self.data)

    def _start_from(self, values: Mapping[str, object]) -> None:
        self._givens = _Remembered(self._assignment, values)
        self._exercises: dict[str, Exercise] = {}
        self._results: dict[str, list[Any]] = {}

    def following(self, own: Mapping[str, object]) -> "Variant":
        """This variant, going on from the student's own answers to these items."""
        values = {self._assignment.exercises[item].solve.__name__: own[item] for item in own}
        unmoved = {
            name: value
            for name, value in self._givens.values_so_far.items()
            if name in self.data or not self._assignment.made_from[name] & values.keys()
        }
        other = copy(self)
        other._start_from(unmoved | values)
        return other

    def exercise(self, name: str) -> Exercise:
        """The exercise on this data."""
        if name not in self._exercises:
            task, givens = self._assignment.exercises[name], self._givens
            given = task.solve.__name__
            # A variable of the data cell, or a declared given, may have the solution's name.
            is_given = givens[given] is task.solve and given not in self.data
            solve = (lambda: givens.value(given)) if is_given else task.solve
            self._exercises[name] = replace(
                task, givens=givens, solve=solve, fewest_digits=_FEWEST_DIGITS
            )
        return self._exercises[name]

    def right(self, name: str) -> Any:
        """The solution's answer."""
        return self._givens.call(self.exercise(name).solve)

    def right_results(self, name: str) -> list[Any]:
        """What the solution's cell would record."""
        if name not in self._results:
            self._results[name] = self.exercise(name).results(self.right(name))
        return self._results[name]


def _fresh(value: Any, /) -> Any:
    """A copy of what a solution might change in place. A fitted model is slow to copy."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return value.copy()
    is_used_up = isinstance(value, list | dict | set | tuple) or hasattr(value, "permutation")
    return deepcopy(value) if is_used_up else value
