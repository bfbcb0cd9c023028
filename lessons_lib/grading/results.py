"""A class's results: the automatic marks, with what a marker has entered laid over them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from string import ascii_lowercase

from tqdm import tqdm

from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question
from lessons_lib.grading.assignment import Assignment, Item
from lessons_lib.grading.classmates import Classmates
from lessons_lib.grading.flags import Flag
from lessons_lib.grading.marking import TOO_ROUNDED, Mark, mark_answers
from lessons_lib.grading.owners import Submission
from lessons_lib.grading.records import code_digest, digest
from lessons_lib.grading.rosters import Student
from lessons_lib.grading.values import in_brief
from lessons_lib.grading.variant import Variant

WHOLE = "total"  # In place of an item, for an entry on a whole submission


@dataclass(frozen=True)
class Entry:
    """What a marker entered in one row of the sheet.

    deduction: points to take off a total, however that comes out.
    work: the digest of the work that the row showed.
    stale: the work has changed since, and the marker has not yet looked again.
    extra: cells in columns of the marker's own.
    """

    student: str = ""
    points: float | None = None
    deduction: float = 0
    comment: str = ""
    confirmed: bool = False
    work: str = ""
    stale: bool = False
    extra: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_decision(self) -> bool:
        """Whether it bears on the mark or the feedback."""
        return self.points is not None or bool(self.deduction or self.confirmed or self.comment)


Entries = dict[tuple[str, str], Entry]  # By a student's key and an item


@dataclass
class Result:
    """One student's marks. With nothing that could be marked, `marks` is empty."""

    submission: Submission
    marks: dict[str, Mark] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def student(self) -> Student:
        """Whose they are."""
        return self.submission.student

    @property
    def flags(self) -> list[Flag]:
        """All that the teacher is told."""
        return self.submission.flags

    def entry(self, item: str) -> Entry:
        """What a marker entered for an item, which may be nothing."""
        return self.entries.get(item, Entry())

    def answer_text(self, item: Item) -> str:
        """What the student gave, in a few words unless it is written. "" if nothing."""
        answer = self.submission.work.answers.get(item.name)
        if answer is None or not answer.results or answer.is_blank:
            return ""
        first = answer.results[0]
        if isinstance(item.task, Exercise):
            shown = in_brief(answer.results)
            return f"A function that returned {shown}" if item.task.trials else shown
        if isinstance(item.task, Question):
            choice = dict(zip(ascii_lowercase, item.task.choices, strict=False)).get(first)
            return f"({first}) {choice.text}" if choice else first[:80]
        return str(first)

    def work_digest(self, item: str) -> str:
        """Changes when this answer does, or for the whole submission, when any does."""
        answers = self.submission.work.answers
        if item != WHOLE:
            return f"w{answers[item].digest}" if item in answers else "none"
        files = [file.path for file in self.submission.files]
        return "w" + digest(str(self.submission.work.digests or files))

    def automatic(self, item: str) -> float | None:
        """An item's points before any marker's."""
        mark = self.marks.get(item)
        if mark is None or (mark.state == "no record" and self._has_no_outputs):
            return None
        return mark.points

    def points(self, item: str) -> float | None:
        """An item's points, or None while it has none."""
        entered = self.entry(item).points
        return self.automatic(item) if entered is None else entered

    def is_settled(self, flag: Flag) -> bool:
        """Whether a marker has dealt with a flag."""
        whole, item = self.entry(WHOLE), self.entry(flag.item)
        if flag.kind == "resubmitted":
            return False
        if (whole.confirmed or whole.points is not None) and not whole.stale:
            return True
        if flag.kind == "late":
            return bool(whole.deduction) and not whole.stale
        return item.points is not None and not item.stale

    @property
    def is_held(self) -> bool:
        """Whether the gradebook must wait for the teacher."""
        return any(flag.weight == "holds" and not self.is_settled(flag) for flag in self.flags)

    @property
    def total(self) -> float | None:
        """The points so far, or None where a total would be a zero that nobody decided on."""
        if (entered := self.entry(WHOLE).points) is not None:
            return entered
        is_by_hand = any(entry.points is not None for entry in self.entries.values())
        if (not self.marks or self._has_no_outputs) and self.is_held and not is_by_hand:
            return None
        items = (self.marks.keys() | self.entries.keys()) - {WHOLE}
        earned = sum(self.points(item) or 0 for item in items)
        return round(max(earned - self.entry(WHOLE).deduction, 0), 2)

    @property
    def awaited(self) -> list[str]:
        """The items that wait for a marker."""
        if self.entry(WHOLE).points is not None:
            return []
        states = ("to be read", "undecided", "cannot be marked")
        return [
            item
            for item, mark in self.marks.items()
            if mark.state in states and self.entry(item).points is None
        ]

    @property
    def _has_no_outputs(self) -> bool:
        return any(flag.kind == "no-outputs" for flag in self.flags)


def mark_class(assignment: Assignment, submissions: list[Submission]) -> list[Result]:
    """The automatic marks, and the flags that come of them."""
    variant_for = lru_cache(maxsize=4)(partial(Variant, assignment))
    classmates, results = Classmates(assignment, variant_for), []
    for submission in tqdm(submissions, desc="Marking", unit="student", leave=False, disable=None):
        results.append(result := Result(submission))
        if submission.marked:
            result.marks = mark_answers(assignment, submission.work.answers, variant_for)
            result.flags.extend(_flags_from(result, assignment))
            classmates.note(submission, result.marks)
    classmates.flag(submissions)
    return results


def _flag_kind(mark: Mark) -> str | None:
    if mark.state == "undecided":
        return "rounded" if mark.mistake == TOO_ROUNDED else "follow-through"
    if mark.state == "cannot be marked":
        return "cannot-be-marked"
    return "wrong-form" if mark.misshapen else None


def _flags_from(result: Result, assignment: Assignment) -> list[Flag]:
    marks = result.marks
    flags = [Flag(kind, m.message, item) for item, m in marks.items() if (kind := _flag_kind(m))]
    if result.submission.work.editions - {code_digest(assignment.data_source)}:
        # A function or a count may be right on any data, so a few right answers show little.
        answered = [item for item in assignment.exercises if marks[item].state != "blank"]
        unfit = [item for item in answered if marks[item].is_unexplained]
        why = "Either the student changed it, or the assignment changed after it was handed out."
        if 2 * len(unfit) >= len(answered) > 0:
            return [*flags, Flag("other-data", why)]
        flags += [Flag("changed-data", why, item) for item in unfit] or [Flag("data-cell-changed")]
    return flags


def apply_entries(results: list[Result], entries: Entries, assignment: Assignment) -> Entries:
    """Give each result its entries. Returns those that belong to no row of this run."""
    left = dict(entries)
    for result in results:
        # Marking without a roster may have filed an entry under a login.
        keys = dict.fromkeys([result.student.key, *result.student.logins])
        for key, item in product(keys, [WHOLE, *assignment.items]):
            if item in result.entries or (entry := left.get((key, item))) is None:
                continue
            is_changed = entry.work != result.work_digest(item)
            if is_changed and not result.submission.files:
                continue  # The work is not resubmitted, but only left out of this run.
            if entry.is_decision and (entry.stale or is_changed):
                entry = replace(entry, stale=True)
                why = "The entry is kept. Look again, and clear its cell under `changed`."
                result.flags.append(Flag("resubmitted", why, "" if item == WHOLE else item))
            result.entries[item] = entry
            del left[key, item]
    return left
