"""One student's version of an assignment, made again from the teacher's source."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.givens import Givens
from lessons_lib.exercises.running import quietly
from lessons_lib.grading.assignment import Assignment

_FEWEST_DIGITS = 3  # Rounded further, many students' answers are the same.
_OF_ONE_ANSWER = {"right", "answer", "as_given", "inputs"}  # What a check hands to a given


class Variant:
    """The data that a student's hand-out drew, and the exercises as they stand on that data.

    Each solution and each given is worked out once, when it is first asked for.
    """

    def __init__(self, assignment: Assignment, student: str) -> None:
        self._assignment = assignment
        self.data: dict[str, Any] = {"STUDENT": student}
        with quietly():
            exec(assignment.data_code, self.data)
        self._givens = Givens()
        self._set(self.data, anew=assignment.givens)

    def following(self, own: Mapping[str, object]) -> "Variant":
        """This variant, going on from the student's own answers to these items."""
        values = {self._assignment.exercises[item].solve.__name__: own[item] for item in own}
        other = copy(self)
        other._givens = Givens(self._givens)
        affected = [
            name for name, used in self._assignment.made_from.items() if used & values.keys()
        ]
        other._set(values, anew=[name for name in affected if name not in self.data])
        return other

    def exercise(self, name: str) -> Exercise:
        """The exercise on this data."""
        if name not in self._exercises:
            task = self._assignment.exercises[name]
            given = task.solve.__name__
            # A variable of the data cell, or a declared given, may have the solution's name.
            is_given = self._assignment.givens[given] is task.solve and given not in self.data
            self._exercises[name] = replace(
                task,
                givens=self._givens,
                solve=self._givens[given] if is_given else self._once(task.solve),
                fewest_digits=_FEWEST_DIGITS,
            )
        return self._exercises[name]

    def right(self, name: str) -> Any:
        """The solution's answer."""
        return self._givens.call(self.exercise(name).solve)

    def right_results(self, name: str) -> list[Any]:
        """What the solution's cell would record."""
        return self.exercise(name).results(self.right(name))

    def _set(self, values: Mapping[str, object], anew: Iterable[str]) -> None:
        self._exercises: dict[str, Exercise] = {}
        for name in anew:
            make = self._assignment.givens[name]
            varies = self._assignment.made_from[name] & _OF_ONE_ANSWER
            self._givens[name] = make if varies else self._once(make)
        self._givens.update({name: partial(_fresh, value) for name, value in values.items()})

    def _once(self, make: Callable[..., Any]) -> Callable[..., Any]:
        made = cache(lambda: self._givens.call(make))
        return lambda: _fresh(made())


def _fresh(value: Any, /) -> Any:
    """A copy of what a solution might change in place. A fitted model is slow to copy."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return value.copy()
    is_used_up = isinstance(value, list | dict | set | tuple) or hasattr(value, "permutation")
    return deepcopy(value) if is_used_up else value
