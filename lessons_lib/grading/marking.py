"""Points for one student's answers: the checks' verdicts, part marks and follow-through."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, islice
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.compare import WrongForm, conform
from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.running import quietly
from lessons_lib.grading.assignment import Assignment, Item
from lessons_lib.grading.values import leaves
from lessons_lib.grading.variant import Variant
from lessons_lib.grading.work import Answer

State = Literal[
    "right", "followed through", "mistake", "wrong", "undecided",
    "blank", "no record", "to be read", "cannot be marked",
]  # fmt: skip
TOO_ROUNDED = "general:rounded"
_MOST_REPLAYS = 8
_OUTSIZE = 20
# These say where an answer is wrong. The other general mistakes say how it came from the right one.
_NAMES_NO_CAUSE = {f"general:{kind}" for kind in ("form", "which-part", "which-values", "constant")}
_POINTS_TO_HINT = re.compile(r"[^.]*`exercise\([^`]*`[^.]*\.")


@dataclass(frozen=True)
class Mark:
    """The outcome of one item. `points` is None while only a marker can give them.

    after: the earlier items whose slips were followed through.
    misshapen: the answer was not of the form asked for, so its values were not compared.
    expected: the right results, where the answer is short of them. Only a marker sees these.
    """

    state: State
    points: float | None
    message: str = ""
    mistake: str | None = None
    after: tuple[str, ...] = ()
    misshapen: bool = False
    expected: tuple[Any, ...] = ()

    @property
    def is_explained(self) -> bool:
        """Whether we know how the answer came from the student's own data."""
        return self.state in ("right", "followed through", "mistake")

    @property
    def is_unexplained(self) -> bool:
        """Whether there is an answer, and we do not know how it came about."""
        return self.state in ("wrong", "undecided")


_BLANK = Mark("blank", 0, "Not answered.")


def mark_answers(
    assignment: Assignment, answers: Mapping[str, Answer], variant_for: Callable[[str], Variant]
) -> dict[str, Mark]:
    """A mark for each item. `variant_for` gives the version that a value of STUDENT draws."""
    marks: dict[str, Mark] = {}
    steps_for = cache(lambda login: _Steps(assignment, variant_for(login), answers, marks))
    with quietly():
        for name, item in assignment.items.items():
            answer = answers.get(name)
            if answer is None:
                marks[name] = Mark("no record", 0, "The file holds no recorded answer to this.")
            elif isinstance(item.task, Exercise):
                try:
                    marks[name] = steps_for(answer.student).mark(item)
                except Exception as error:
                    marks[name] = Mark("cannot be marked", None, f"{type(error).__name__}: {error}")
            else:
                marks[name] = _typed_mark(item, answer.results[0])
    return marks


def _typed_mark(item: Item, text: str) -> Mark:
    if not text:
        return _BLANK
    if not isinstance(item.task, Question):
        return Mark("to be read", None)
    verdict = item.task.verdict(text)
    if verdict.state == "solved":
        return Mark("right", item.points, verdict.message)
    if verdict.mistake is None:
        return Mark("wrong", 0, "That is not the letter of one of the choices.", misshapen=True)
    return Mark("mistake", 0, verdict.message, verdict.mistake)


def assessed(exercise: Exercise, points: float, results: list[Any]) -> Mark:
    """The mark that the exercise's own verdict gives. Each right part earns its share."""
    if Answer(results).is_blank:
        return _BLANK
    trials = len(exercise.givens.call(exercise.trials)) if exercise.trials else 1
    if len(results) != trials:
        changed = "The line that records this answer is not as it was handed out."
        return Mark("wrong", 0, changed, misshapen=True)
    verdict = exercise.assess(results)
    if verdict.state == "solved":
        return Mark("right", points, verdict.message)
    if verdict.state == "cannot be checked":
        return Mark("cannot be marked", None, verdict.message)
    parts = verdict.parts or _right_parts(exercise, results)
    share = sum(parts) / len(parts) if parts and not all(parts) else 0
    message = _POINTS_TO_HINT.sub("", verdict.message).strip()
    if verdict.mistake == TOO_ROUNDED:
        message = "That is rounded too far to tell whether it is right. A marker decides."
        return Mark("undecided", round(points * share, 2), message, TOO_ROUNDED)
    named = None if verdict.mistake in _NAMES_NO_CAUSE else verdict.mistake
    state: State = "mistake" if named and _is_traced(exercise, named, results) else "wrong"
    misshapen = verdict.mistake == "general:form" and not any(
        leaf is ... for leaf in leaves(results)
    )
    return Mark(state, round(points * share, 2), message, named, misshapen=misshapen)


def _is_traced(exercise: Exercise, named: str, results: list[Any]) -> bool:
    """Whether a mistake was made on this data. A judge or a `when` may say it of any numbers."""
    declared = [mistake for mistake in exercise.mistakes if mistake.id == named]
    if exercise.judge is None and not any(mistake.when for mistake in declared):
        return True
    by_example = [replace(mistake, when=None) for mistake in declared]
    with suppress(Exception):
        strict = replace(exercise, judge=None, mistakes=by_example)
        return strict.assess(results).mistake == named
    return False


def _right_parts(exercise: Exercise, results: list[Any]) -> list[bool]:
    """Each part judged beside the right others, for when one that is unreadable hides the rest."""
    if not exercise.parts or exercise.trials:
        return []
    given, right = results[0], exercise.givens.call(exercise.solve)
    if not isinstance(given, tuple | list) or len(given) != len(right):
        return []
    mended = ([(*right[:n], part, *right[n + 1 :])] for n, part in enumerate(given))
    return [exercise.assess(answer).state == "solved" for answer in mended]


@dataclass(frozen=True)
class _Steps:
    """One student's coding answers, with the marks given so far."""

    assignment: Assignment
    variant: Variant
    answers: Mapping[str, Answer]
    marks: Mapping[str, Mark]
    _followed: dict[tuple[str, ...], Variant] = field(default_factory=dict)

    def mark(self, item: Item) -> Mark:
        answer = self.answers[item.name]
        if answer.failure:
            mark = Mark("wrong", 0, answer.failure, misshapen=True)
        else:
            exercise = self.variant.exercise(item.name)
            if _same(answer.results, self.variant.right_results(item.name)):
                exercise = replace(exercise, also=())  # They take time, and are not needed.
            mark = assessed(exercise, item.points, answer.results)
            # Any method gives NaN from an earlier gap, so NaN shows none of them.
            has_gap = pd.isna(list(leaves(answer.results))).any()
            if (mark.state == "mistake" or mark.is_unexplained) and not has_gap:
                mark = self._followed_through(item, mark)
        if mark.is_unexplained:
            return replace(mark, expected=tuple(self.variant.right_results(item.name)))
        return mark

    def _followed_through(self, item: Item, best: Mark) -> Mark:
        """The best mark that going on from the student's own earlier answers gives."""
        own, lost = self._own_answers(item.name)
        doubtful = [] if best.is_explained else lost  # Steps that only a marker can go on from
        for steps in self._choices(own):
            slips = [step for step in steps if self.marks[step].state != "right"]
            unexplained = [step for step in steps if not self.marks[step].is_explained]
            try:
                exercise = self._following({step: own[step] for step in steps}).exercise(item.name)
                if unexplained:  # Only points matter, and mistakes take time.
                    exercise = replace(exercise, mistakes=())
                mark = assessed(exercise, item.points, self.answers[item.name].results)
            except Exception:  # The solution need not work on a wrong earlier answer.
                doubtful = doubtful or ([] if best.is_explained else slips)
                continue
            if _rank(mark) <= _rank(best):
                continue
            if not unexplained:
                made = [step for step in slips if self.marks[step].state == "mistake"]
                best = _after_slips(mark, made or slips) if slips else mark
                if mark.state == "right":
                    return best
            elif mark.points:
                doubtful = unexplained
                break
        if doubtful:
            message = f"This may follow from your answer to {listed(doubtful)}. A marker decides."
            return Mark("undecided", best.points, message)
        return best

    def _choices(self, own: Collection[str]) -> list[tuple[str, ...]]:
        """Which own answers to go on from, as some may have been worked afresh. Explained first."""
        explained = tuple(step for step in own if self.marks[step].is_explained)
        subsets = (c for n in range(len(own), 0, -1) for c in combinations(own, n))
        choices = filter(None, dict.fromkeys([explained, *islice(subsets, _MOST_REPLAYS)]))
        return sorted(choices, key=lambda steps: not set(steps) <= set(explained))

    def _following(self, own: dict[str, Any]) -> Variant:
        if tuple(own) not in self._followed:
            self._followed[tuple(own)] = self.variant.following(own)
        return self._followed[tuple(own)]

    def _own_answers(self, name: str) -> tuple[dict[str, Any], list[str]]:
        """The earlier answers that are not exactly ours, and the wrong ones that we cannot use."""
        own: dict[str, Any] = {}
        lost = []
        for step in self.assignment.builds_on[name]:
            answer = self.answers.get(step)
            if answer is None or answer.failure or self.marks[step].state == "blank":
                continue
            if answer.student != self.answers[name].student:
                continue
            try:
                own |= self._own_answer(step, own)
            except Exception:
                lost += [] if self.marks[step].state == "right" else [step]
        return own, lost

    def _own_answer(self, step: str, before: dict[str, Any]) -> dict[str, Any]:
        exercise, right = self.variant.exercise(step), self.variant.right(step)
        results, mark = self.answers[step].results, self.marks[step]
        if mark.state == "right" and _same(results, self.variant.right_results(step)):
            return {}
        if exercise.trials is None:
            if _is_outsize(results[0], right, mark):
                raise LookupError(step)
            # A mistake may have another shape than the right answer, such as more rows.
            made = (m for m in exercise.mistakes if m.id == mark.mistake and mark.is_explained)
            examples = [e for m in made for e in (m.example, *m.also) if e]
            for example in (exercise.solve, *examples):
                with suppress(WrongForm):
                    return {step: _like(results[0], exercise.givens.call(example, right=right))}
            raise LookupError(step)
        # A student's function is never run. Ours stands in, where one gives the same results.
        following = self._following(before)
        exercise, right = following.exercise(step), following.right(step)
        slips = (e for m in exercise.mistakes for e in (m.example, *m.also) if e)
        functions = [
            right,
            *(exercise.givens.call(e, right=right) for e in (*exercise.also, *slips)),
        ]
        return {step: next(f for f in functions if _same(results, exercise.results(f)))}


def _rank(mark: Mark) -> tuple[float, bool, bool]:
    return mark.points or 0, mark.is_explained, mark.state == "undecided"


def _after_slips(mark: Mark, slips: list[str]) -> Mark:
    if mark.state != "right":
        return replace(mark, after=tuple(slips))
    message = f"This follows from your answer to {listed(slips)}, so that slip costs nothing here."
    return Mark("followed through", mark.points, message)


def listed(steps: Iterable[str]) -> str:
    """Items' names, as a message has them."""
    return " and ".join(f"`{step}`" for step in steps)


def _is_outsize(given: Any, right: Any, mark: Mark) -> bool:
    """Whether going on from an answer could take for ever, as a degree of a million would."""

    def sizes(answer: Any) -> list[Any]:
        return [abs(leaf) for leaf in leaves(answer) if isinstance(leaf, Real)]

    theirs, ours = sizes(given), sizes(right)
    could_be_a_count = not mark.is_explained or all(isinstance(n, Integral) for n in ours)
    most = _OUTSIZE * (1 + max(ours, default=0))
    return could_be_a_count and any(size > most for size in theirs)


def _same(given: list[Any], ours: list[Any]) -> bool:
    mine, theirs = list(leaves(ours)), list(leaves(given))
    try:
        return len(mine) == len(theirs) and np.allclose(theirs, mine, rtol=1e-9, atol=0)
    except (TypeError, OverflowError):
        return mine == theirs


def _like(given: Any, right: Any) -> Any:
    """An answer in the types of the right one, so that a solution can go on from it."""
    given = conform(given, right)
    if isinstance(right, tuple):
        return tuple(map(_like, given, right))
    if isinstance(right, int | np.integer | np.bool_ | list | np.ndarray):
        given, kind = np.asarray(given), np.asarray(right).dtype
        if kind.kind in "bi" and (given == given.astype(kind)).all():
            given = given.astype(kind)
        return given if isinstance(right, np.ndarray) else given.tolist()
    return given
