"""A coding exercise: its solution, and the check that compares a student's answer with it."""

import inspect
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import Code, display

from lessons_lib.exercises.compare import WrongForm, agrees, conform, describe
from lessons_lib.exercises.listing import listing
from lessons_lib.exercises.replies import Hints, Reply, progress

# A function whose parameters are filled in by name, from the lesson's givens.
Recipe = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Exercise:
    """A coding exercise. `Lesson.exercise` explains the fields."""

    name: str
    solve: Recipe
    givens: Mapping[str, Recipe]
    praise: str
    hints: Hints
    mistakes: Mapping[str, Recipe]
    trials: Recipe | None
    judge: Recipe | None
    tolerance: float

    def __repr__(self) -> str:
        return f"Exercise {self.name}: use .check(your_answer), .hint() or .solution()"

    def check(self, /, *answers: object, **earlier: object) -> None:
        """Say whether the answer is right, and if not, what went wrong.

        Keywords hand over the student's results from earlier steps, to be used in place of ours.
        """
        reply = self.verdict(*answers, **earlier)
        progress[self.name] = reply.state
        reply.show()

    def hint(self) -> None:
        """Show one more hint."""
        self.hints.more().show()

    def solution(self) -> None:
        """Show code that solves the exercise."""
        display(Code(self.code, language="python"))

    @property
    def code(self) -> str:
        """The solution as a student would type it."""
        return listing(self.solve)

    def cook(self, recipe: Recipe, /, **known: object) -> Any:
        """Call a recipe on fresh copies of the givens that it names."""

        def given(name: str) -> object:
            if name not in known:
                return self.cook(self.givens[name], **known)
            return known[name] if name in ("answer", "right") else deepcopy(known[name])

        return recipe(**{name: given(name) for name in inspect.signature(recipe).parameters})

    def verdict(self, /, *answers: object, **earlier: object) -> Reply:
        """What `check` would say."""
        untouched = Reply("not attempted", f"Not attempted yet. For a hint, run {self._call_hint}.")
        if all(answer is ... for answer in answers):
            return untouched
        answer = answers[0] if len(answers) == 1 else answers
        unsolved = [name for name, value in earlier.items() if value is ...]
        try:
            with _quietly():
                cases = self._cases(answer, {} if unsolved else earlier)
                if all(result is ... for result, _ in cases):
                    return untouched
                if unsolved:
                    raise WrongForm(f"`{unsolved[0]}` is still `...`. Solve that step first.")
                complaint = self._complaint(cases, earlier)
        except WrongForm as wrong:
            complaint = str(wrong)
        except Exception:
            # Whatever was handed over, a traceback through this code would not help the student.
            complaint = f"The check cannot work with {describe(answer)}"
            names = " and ".join(f"`{name}`" for name in earlier)
            complaint += f" and your {names}. Solve the earlier steps first." if names else "."
        return Reply("not right yet", complaint) if complaint else Reply("solved", self.praise)

    @property
    def _call_hint(self) -> str:
        return f'`exercise("{self.name}").hint()`'

    def _cases(self, answer: object, earlier: dict[str, object]) -> list[tuple[Any, Any]]:
        """Each result of an answer, with the inputs that gave it. A value is its own result."""
        if self.trials is None:
            return [(answer, None)]
        if not callable(answer):
            raise WrongForm(f"Hand over the function itself, by name. You gave {describe(answer)}.")
        return [(_call(answer, inputs), inputs) for inputs in self.cook(self.trials, **earlier)]

    def _complaint(self, cases: list[tuple[Any, Any]], earlier: dict[str, object]) -> str | None:
        right = self.cook(self.solve, **earlier)
        expected = [result for result, _ in self._cases(right, earlier)]

        if self.judge is not None:
            for (given, inputs), wanted in zip(cases, expected, strict=True):
                facts = {"answer": conform(given, wanted), "right": wanted, "inputs": inputs}
                if complaint := self.cook(self.judge, **facts, **earlier):
                    return str(complaint)
            return None

        def first_miss(results: list[Any], rounded: bool = True, digits: int = 3) -> int | None:
            for trial, ((given, _), wanted) in enumerate(zip(cases, results, strict=True)):
                with suppress(WrongForm):
                    answer = conform(given, wanted)
                    if agrees(answer, wanted, self.tolerance, rounded=rounded, digits=digits):
                        continue
                return trial
            return None

        if first_miss(expected, rounded=False) is None:
            return None
        miss = first_miss(expected)
        for message, mistake in self.mistakes.items():
            # A mistake may be impossible to make on the student's own earlier results.
            with suppress(Exception):
                wrong = self._cases(self.cook(mistake, right=right, **earlier), earlier)
                if first_miss([result for result, _ in wrong], rounded=miss is not None) is None:
                    return message
        if miss is None:
            return None
        if first_miss(expected, digits=1) is None:
            return "That may be right, but it is rounded too far to tell. Keep all of its digits."
        given, inputs = cases[miss]
        conform(given, expected[miss])
        opening = "You gave" if inputs is None else f"Called with {_listed(inputs)}, it returns"
        return f"{opening} {describe(given)}, and that is not it. Try {self._call_hint}."


def _listed(inputs: tuple[object, ...]) -> str:
    return "; ".join(map(describe, inputs))


def _call(function: Recipe, inputs: tuple[object, ...]) -> Any:
    """Call a student's function, and turn a failure into a message about their own line."""
    try:
        return function(*deepcopy(inputs))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        own = [frame for frame in frames if frame.filename == frames[0].filename]
        where = f" at `{own[-1].line}`" if own and own[-1].line else ""
        reason = textwrap.shorten(f"{type(error).__name__}: {error}", 160)
        raise WrongForm(f"Called with {_listed(inputs)}, it failed{where}.\n{reason}") from None


@contextmanager
def _quietly() -> Iterator[None]:
    """Keep the warnings and figures that a check's own runs make out of the student's cell."""
    figures = set(plt.get_fignums())
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for number in set(plt.get_fignums()) - figures:
            plt.close(number)
