"""The lesson's value of a variable whose line the student edited before ever running it.

The lesson's own statements make it again, apart from the student's variables.
"""

import inspect
import io
import os
import pickle
import re
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import cache

import numpy as np

from lessons_lib.exercises.coding import Exercise
from lessons_lib.workspace.watching.script import Step
from lessons_lib.workspace.watching.snapshots import Snapshot, is_random, snapshot
from lessons_lib.workspace.watching.statements import Statement, Variables

_MOST_SECONDS = 1  # No further statement starts after this long.
_HARMLESS_PACKAGES = (
    "itertools", "lessons_lib.data", "lessons_lib.modeling", "math", "numpy", "pandas", "scipy",
    "sklearn", "statsmodels",
)  # fmt: skip
# The functions and methods that show something, or reach outside the kernel.
_SIDE_EFFECT = re.compile(
    r"display|eval|exec|get_ipython|input|open|.*plot.*|hist|from_(estimator|predictions)"
    r"|dump|save.*|write.*|tofile|to_(clipboard|csv|excel|feather|json|parquet|pickle|sql)"
)

# A statement to run, or the name of a variable to copy from the kernel.
_Plan = list[Statement | str]


def remade(
    name: str, steps: Sequence[Step], variables: Variables, intact: dict[str, Step]
) -> Snapshot | None:
    """The variable as these steps leave it, or None if that cannot be told quickly and safely.

    intact: the kernel's variables that are still as the lesson left them, and where it did.
    """
    return _quietly(lambda: _run(_plan(name, steps, variables, intact), variables)[name])


def given(exercise: Exercise, name: str) -> Snapshot | None:
    """A check's own copy of a variable."""
    return _quietly(lambda: exercise.givens.call(exercise.givens[name]))


def givens_of(exercise: Exercise) -> set[str]:
    """The lesson's variables of which a check uses its own copy."""
    found: set[str] = set()
    waiting = [exercise.solve, *filter(None, [exercise.trials, exercise.judge])]
    while waiting:
        asked = inspect.signature(waiting.pop()).parameters.keys() & exercise.givens.keys()
        new = asked - found - set(exercise.earlier)
        waiting += [exercise.givens[name] for name in new]
        found |= new
    return found


class _CannotTell(Exception):
    pass


def _plan(name: str, steps: Sequence[Step], variables: Variables, intact: dict[str, Step]) -> _Plan:
    """Only what the variable rests on, found by reading upwards."""
    plan: _Plan = []
    needed = {name}
    is_generator = cache(lambda need: is_random(snapshot(variables.get(need))))

    def can_be_copied(need: str, step: Step, statement: Statement) -> bool:
        is_current = intact.get(need) == step and statement is step.writing(need)[-1]
        return is_current and not (is_generator(need) or inspect.isfunction(variables[need]))

    for step in reversed(steps):
        for statement in reversed(step.statements):
            reads = statement.reads(variables)
            written = needed & statement.writes
            copied = {need for need in written if can_be_copied(need, step, statement)}
            plan += copied
            needed -= copied
            if written - copied or any(map(is_generator, reads & needed)):
                if step.is_settings:  # They are what the student made them, not what was delivered.
                    raise _CannotTell
                plan.append(statement)
                needed = (needed - statement.binds) | reads
    return plan[::-1]


def _run(plan: _Plan, variables: Variables) -> Variables:
    # A formula may name a library that no statement does.
    apart = {name: value for name, value in variables.items() if _is_library(value)}
    deadline = time.process_time() + _MOST_SECONDS
    for each in plan:
        if isinstance(each, str):
            value = variables[each]
            apart[each] = value if inspect.ismodule(value) else deepcopy(value)
        elif time.process_time() < deadline and _is_harmless(each, apart):
            exec(each.code, apart)
        else:
            raise _CannotTell
    return apart


def _is_harmless(statement: Statement, apart: Variables) -> bool:
    reads = statement.reads(apart)
    if any(map(_SIDE_EFFECT.fullmatch, statement.attributes | (reads - apart.keys()))):
        return False
    return all(
        _is_library(value) or getattr(value, "__globals__", None) is apart
        for value in map(apart.get, reads)
        if _is_code(value) or isinstance(value, os.PathLike)
    )


def _is_code(value: object) -> bool:
    return inspect.ismodule(value) or inspect.isroutine(value) or inspect.isclass(value)


def _is_library(value: object) -> bool:
    is_free = _is_code(value) and not inspect.ismethod(value)
    module = inspect.getmodule(value) if is_free else None
    return module is not None and module.__name__.startswith(_HARMLESS_PACKAGES)


def _quietly(make: Callable[[], object]) -> Snapshot | None:
    """What it makes, unless it fails or depends on draws from NumPy's shared generator."""
    shared, unseen = np.random.get_state(), io.StringIO()
    try:
        with (
            redirect_stdout(unseen),
            redirect_stderr(unseen),
            warnings.catch_warnings(action="ignore"),
        ):
            made = snapshot(make())
            has_drawn = pickle.dumps(np.random.get_state()) != pickle.dumps(shared)
            return None if has_drawn and snapshot(make()).differs_from(made) else made
    except Exception:  # Then it cannot be told, and nothing is said.
        return None
    finally:
        np.random.set_state(shared)
