"""The verdict on an answer that is compared with the right ones, and with known mistakes."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import Any

from lessons_lib.exercises.compare import WrongForm, agrees, conform, describe, matches
from lessons_lib.exercises.general import pieces, place, slip
from lessons_lib.exercises.givens import TakesGivens
from lessons_lib.exercises.mistakes import Mistake, general, is_general
from lessons_lib.exercises.replies import Verdict
from lessons_lib.exercises.running import Inputs, called_with, tried

# A model answer's result on the trial with this number. Most are ruled out by their first.
Model = Callable[[int], Any]

EXACT = 1e-6
# However far a right answer may stray, a mistake is named only on a close match.
CLOSE = 2e-3
_ROUNDED = general(
    "rounded", "That may be right, but it is rounded too far to tell. Keep all of its digits."
)
_DOUBT = " A likely slip rounds to the same, so check it with all of its digits to be sure."
_SAYS_WHAT_IS_RIGHT = re.compile(r"\b(is|are) right\b")


@dataclass
class Comparison:
    """A student's result on each trial, and all that it is compared with.

    trials: holds one None where the answer is not a function.
    call: calls a function on the givens that it names, and on any keywords.
    rights: the solution's answer, then the others that are worth full marks.
    worked_out: the mistakes' examples, shared by all comparisons on the same data.
    """

    results: Sequence[Any]
    trials: Sequence[Inputs | None]
    call: Callable[..., Any]
    rights: Sequence[Any]
    mistakes: Sequence[Mistake]
    parts: Sequence[str]
    tolerance: float
    fewest_digits: int
    worked_out: list[tuple[Mistake, Model]]

    def verdict(self, praise: str, advice: str) -> Verdict:
        """The closest fit decides: an exact one, then a near or rounded one, then a coarse one."""
        if self._is_right(min(self.tolerance, EXACT)):
            return Verdict("solved", praise)
        if made := next(self._made(EXACT), None):
            return self._refusal(made)
        if self._is_right(self.tolerance):
            return Verdict("solved", praise)
        if self._is_right(self.tolerance, 3) or (self.parts and all(self._right_parts or [False])):
            return Verdict("solved", praise + (_DOUBT if self._may_hide_a_mistake(3) else ""))
        coarse = self._is_right(self.tolerance, self.fewest_digits)
        if coarse and not self._may_hide_a_mistake(self.fewest_digits):
            return Verdict("solved", praise)
        near = {mistake.id: mistake for mistake in self._made(self._close, 3)}
        if not coarse and len(near) == 1:
            return self._refusal(*near.values())
        if coarse or self._is_right(EXACT, 1):
            return self._refusal(_ROUNDED)
        return self._diagnosis(advice)

    def _diagnosis(self, advice: str) -> Verdict:
        if found := slip(self.results, self._expected, self.parts, self._close) or self._shown():
            return self._refusal(found)
        if found := place(self.results, self._expected, self.parts, self.tolerance, self._close):
            return self._refusal(found)
        fits = self._fits(self._right_models[0], self.tolerance, 3)
        given, inputs = next(
            case for *case, fit in zip(self.results, self.trials, fits, strict=True) if not fit
        )
        opening = "You gave" if inputs is None else f"{called_with(inputs)}, it returns"
        message = f"{opening} {describe(given)}, and that is not it. {advice}"
        return Verdict("not right yet", message, parts=self._right_parts)

    def _refusal(self, mistake: Mistake) -> Verdict:
        message = mistake.message
        if not is_general(mistake.id) and not _SAYS_WHAT_IS_RIGHT.search(message):
            # A wrong method can land within a wide tolerance by chance.
            sure = self._parts_within(self._close)
            if any(sure) and not all(sure):
                message += f" You can keep {' and '.join(compress(self.parts, sure))}."
        return Verdict("not right yet", message, mistake.id, self._right_parts)

    @property
    def _close(self) -> float:
        return min(self.tolerance, CLOSE)

    def _model(self, answer: Any) -> Model:
        @cache
        def result(trial: int) -> Any:
            inputs = self.trials[trial]
            try:
                return answer if inputs is None else tried(answer, inputs)
            except WrongForm as wrong:  # It must not pass for the student's.
                raise RuntimeError(wrong) from None

        return result

    @cached_property
    def _right_models(self) -> list[Model]:
        return [self._model(right) for right in self.rights]

    @property
    def _expected(self) -> list[Any]:
        """The solution's result on each trial."""
        return [self._right_models[0](n) for n in range(len(self.trials))]

    @property
    def _wrong_models(self) -> list[tuple[Mistake, Model]]:
        """Each mistake's examples. One that is made from `right` is made from every right one."""

        def on_demand(example: TakesGivens, right: Any) -> Model:
            model = cache(lambda: self._model(self.call(example, right=right)))
            return lambda trial: model()(trial)

        self.worked_out[:] = self.worked_out or [
            (mistake, on_demand(example, right))
            for mistake in self.mistakes
            for example in filter(None, [mistake.example, *mistake.also])
            for right in (self.rights if _takes_right(example) else [None])
        ]
        return self.worked_out

    def _fits(self, model: Model, tolerance: float, digits: int = 0) -> Iterator[bool]:
        for trial, given in enumerate(self.results):
            yield matches(given, model(trial), tolerance, digits)

    def _is_right(self, tolerance: float, digits: int = 0) -> bool:
        return any(all(self._fits(model, tolerance, digits)) for model in self._right_models)

    def _made(self, tolerance: float, digits: int = 0) -> Iterator[Mistake]:
        """The declared mistakes that give this answer."""
        for mistake, model in self._wrong_models:
            # A mistake may be impossible to make on the student's own earlier results.
            with suppress(Exception):
                if all(self._fits(model, tolerance, digits)) and not self._is_harmless(model):
                    yield mistake

    def _is_harmless(self, model: Model) -> bool:
        """Whether a mistake happens to give the right answer on these data."""
        return all(matches(model(n), right, EXACT) for n, right in enumerate(self._expected))

    def _may_hide_a_mistake(self, digits: int) -> bool:
        return any(not mistake.slight for mistake in self._made(EXACT, digits))

    def _shown(self) -> Mistake | None:
        """The first mistake whose `when` holds on every trial."""
        cases = list(zip(self.results, self._expected, self.trials, strict=True))
        for mistake in self.mistakes:
            with suppress(Exception):
                if mistake.when and all(
                    self.call(
                        mistake.when, answer=conform(given, right), right=right, inputs=inputs
                    )
                    for given, right, inputs in cases
                ):
                    return mistake
        return None

    @cached_property
    def _right_parts(self) -> tuple[bool, ...]:
        return self._parts_within(self.tolerance)

    def _parts_within(self, tolerance: float) -> tuple[bool, ...]:
        """For each named part, whether it is that of some right answer."""

        def is_right(part: str, model: Model) -> bool:
            for trial, given in enumerate(self.results):
                wanted = model(trial)
                ours, theirs = (pieces(v, self.parts) for v in (wanted, conform(given, wanted)))
                if not agrees(theirs[part], ours[part], tolerance, rounded=True):
                    return False
            return True

        try:
            return tuple(
                any(is_right(p, model) for model in self._right_models) for p in self.parts
            )
        except WrongForm:
            return ()


def _takes_right(example: TakesGivens) -> bool:
    return "right" in inspect.signature(example).parameters
