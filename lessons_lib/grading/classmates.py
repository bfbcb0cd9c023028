"""Finding the classmate for whose data a wrong answer is right."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from operator import le
from statistics import mode
from typing import Any

from tqdm import tqdm

from lessons_lib.exercises.compare import conform
from lessons_lib.exercises.running import quietly
from lessons_lib.grading.assignment import Assignment
from lessons_lib.grading.flags import Flag
from lessons_lib.grading.marking import Mark
from lessons_lib.grading.owners import Submission
from lessons_lib.grading.values import leaves
from lessons_lib.grading.variant import Variant

_SAMPLED = 12
_MOST_DIGITS = 9  # Two right routes may differ beyond these.
# Digits that must agree, not counting each number's first. Chance gives that once in 10**8 pairs.
_TELLING = 8

Numbers = tuple[float, ...]
Right = dict[str, dict[str, Numbers]]  # By login, and then by item


class Classmates:
    """A class's right and wrong numbers, noted while each student's data is at hand."""

    def __init__(self, assignment: Assignment, variant_for: Callable[[str], Variant]) -> None:
        self._items, self._variant_for = list(assignment.exercises), variant_for
        self._right: Right = {}
        self._wrong: list[tuple[Submission, dict[str, Numbers]]] = []

    def note(self, submission: Submission, marks: Mapping[str, Mark]) -> None:
        """Note one student's right answers, and those that they gave and nothing explains."""
        for login in submission.work.students:
            self._note_right(login)
        answers = submission.work.answers
        if wrong := [item for item in self._items if marks[item].is_unexplained]:
            numbers = {n: self._numbers(answers[n].student, n, answers[n].results) for n in wrong}
            self._wrong.append((submission, numbers))

    def flag(self, submissions: list[Submission]) -> None:
        """Flag those whose wrong answers are right for another login in this class."""
        if not self._wrong:
            return
        # Whoever has not used a login of their own is tried with the kind that most have used.
        kinds = [
            s.student.logins.index(typed)
            for s in submissions
            for typed in s.work.students
            if typed in s.student.logins
        ]
        usual = mode(kinds or [0])
        unseen = [
            s.student.logins for s in submissions if not self._right.keys() & s.student.logins
        ]
        for logins in tqdm(unseen, desc="Comparing", unit="student", leave=False, disable=None):
            for login in logins[usual : usual + 1]:
                self._note_right(login)
        owners = {login: s.student for s in submissions if s.marked for login in s.work.students}
        owners |= {login: s.student for s in submissions for login in s.student.logins}
        for submission, numbers in self._wrong:
            own = submission.work.students
            if found := whose(numbers, {k: v for k, v in self._right.items() if k not in own}):
                owner, items = owners[found[0]], ", ".join(found[1])
                kind = "earlier-login" if owner == submission.student else "classmate-answers"
                submission.flags.append(Flag(kind, f"{items}: right for the data of {owner}."))

    def _note_right(self, login: str) -> None:
        if login not in self._right:
            self._right[login] = {item: self._numbers(login, item) for item in self._items}

    def _numbers(self, login: str, item: str, results: list[Any] | None = None) -> Numbers:
        """A sample of the numbers in these results, or in the right ones, in the latter's order."""
        with suppress(Exception), quietly():  # What cannot be read is like nobody's answer.
            right = self._variant_for(login).right_results(item)
            ordered = right if results is None else list(map(conform, results, right))
            found = [float(leaf) for leaf in leaves(ordered) if isinstance(leaf, Real)]
            return tuple(found[:: max(1, len(found) // _SAMPLED)])
        return ()


def whose(wrong: Mapping[str, Numbers], right: Right) -> tuple[str, list[str]] | None:
    """The login for which some of these answers are right beyond chance, and which ones."""
    evidence: dict[str, dict[str, int]] = defaultdict(dict)
    for item, numbers in wrong.items():
        digits, slacks = list(map(_digits, numbers)), list(map(_slack, numbers))
        for login, answers in right.items() if max(digits, default=0) >= 3 else []:
            gaps = (abs(a - b) for a, b in zip(answers[item], numbers, strict=True))
            if len(answers[item]) == len(numbers) and all(map(le, gaps, slacks)):
                evidence[login][item] = sum(count - 1 for count in digits)
    best = max(evidence, key=lambda login: sum(evidence[login].values()), default=None)
    if best is None or sum(evidence[best].values()) < _TELLING:
        return None
    return best, list(evidence[best])


def _shortest(number: float) -> Decimal:
    return Decimal(f"{number:.{_MOST_DIGITS + 1}g}").normalize()


def _digits(number: float) -> int:
    return min(len(_shortest(number).as_tuple().digits), _MOST_DIGITS)


def _slack(number: float) -> float:
    """Half a unit of the last digit that was given."""
    return 0.51 * 10.0 ** (_shortest(number).adjusted() + 1 - _digits(number))
