"""Finding the classmate for whose data a wrong answer is right, without trying every pair."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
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


class Classmates:
    """A class's right and wrong numbers, noted while each student's data is at hand."""

    def __init__(self, assignment: Assignment, variant_for: Callable[[str], Variant]) -> None:
        self._items, self._variant_for = list(assignment.exercises), variant_for
        self._right: dict[str, dict[str, Numbers]] = {}  # By login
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
        index = RightAnswers(self._right)
        for submission, numbers in self._wrong:
            if found := index.whose(numbers, submission.work.students):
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


class RightAnswers:
    """The right answers for each login in the class."""

    def __init__(self, by_login: Mapping[str, Mapping[str, Numbers]]) -> None:
        self._by_login = by_login
        # For each item and each place in its answer, the logins in order of their number there.
        self._sorted: dict[tuple[str, int], list[tuple[float, str]]] = defaultdict(list)
        for login, answers in by_login.items():
            for item, numbers in answers.items():
                for place, number in enumerate(numbers):
                    self._sorted[item, place].append((number, login))
        for column in self._sorted.values():
            column.sort()

    def whose(self, wrong: Mapping[str, Numbers], own: list[str]) -> tuple[str, list[str]] | None:
        """The login for which some of these answers are right beyond chance, and which ones."""
        evidence: dict[str, dict[str, int]] = defaultdict(dict)
        for item, numbers in wrong.items():
            digits = [_digits(number) for number in numbers]
            if max(digits, default=0) < 3:
                continue
            place = digits.index(max(digits))
            column, slack = self._sorted[item, place], _slack(numbers[place])
            low = bisect_left(column, numbers[place] - slack, key=lambda pair: pair[0])
            high = bisect_right(column, numbers[place] + slack, key=lambda pair: pair[0])
            for _, login in column[low:high]:
                theirs = self._by_login[login][item]
                if login not in own and _rounds_to(theirs, numbers):
                    evidence[login][item] = sum(max(count - 1, 0) for count in digits)
        best = max(evidence, key=lambda login: sum(evidence[login].values()), default=None)
        if best is None or sum(evidence[best].values()) < _TELLING:
            return None
        return best, list(evidence[best])


def _rounds_to(exact: Numbers, given: Numbers) -> bool:
    pairs = zip(exact, given, strict=False)
    return len(exact) == len(given) and all(abs(a - b) <= _slack(b) for a, b in pairs)


def _shortest(number: float) -> Decimal:
    return Decimal(f"{number:.{_MOST_DIGITS + 1}g}").normalize()


def _digits(number: float) -> int:
    return min(len(_shortest(number).as_tuple().digits), _MOST_DIGITS)


def _slack(number: float) -> float:
    """Half a unit of the last digit that was given."""
    return 0.51 * 10.0 ** (_shortest(number).adjusted() + 1 - _digits(number))
