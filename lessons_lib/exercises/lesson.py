"""How a notebook's module declares its exercises and questions."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from lessons_lib.exercises.coding import Exercise, Recipe
from lessons_lib.exercises.concept import Choice, Question
from lessons_lib.exercises.replies import Hints

Function = TypeVar("Function", bound=Recipe)


class Lesson:
    """The practice of one notebook, in the order that it is declared.

    Each keyword names a given and the function that makes it, as `given` does.
    """

    def __init__(self, **givens: Recipe) -> None:
        self.givens = givens
        self.items: dict[str, Exercise | Question] = {}

    def given(self, recipe: Function) -> Function:
        """Declare the check's own copy of the notebook variable that has this function's name."""
        self.givens[recipe.__name__] = recipe
        return recipe

    def exercise(
        self,
        name: str,
        *,
        praise: str,
        hints: Sequence[str],
        mistakes: Mapping[str, Recipe],
        trials: Recipe | None = None,
        judge: Recipe | None = None,
        tolerance: float = 1e-6,
    ) -> Callable[[Function], Function]:
        """Declare the decorated function as an exercise's solution.

        Its parameters name givens, its body is the code that a student is shown, and its last
        line returns the answer. The other functions name givens in the same way.

        praise: what a right answer teaches.
        mistakes: for each message, a function that returns the wrong answer which earns it. It
            may ask for `right`, the right answer.
        trials: where the answer is a function, returns the tuples of arguments to try it on.
        judge: where many answers are right, returns a complaint or None. It may ask for `answer`
            (in the form of the right one), `right` and a trial's `inputs`. It must itself give
            each mistake's message.
        """

        def declare(solve: Function) -> Function:
            self.items[name] = Exercise(
                name, solve, self.givens, praise, Hints(hints), mistakes, trials, judge, tolerance
            )
            return solve

        return declare

    def question(self, name: str, prompt: str, *choices: Choice, hints: Sequence[str]) -> None:
        """Declare a concept question. Exactly one choice is right."""
        self.items[name] = Question(name, prompt, choices, Hints(hints))
