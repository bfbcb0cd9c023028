"""What the teacher is told about a submission. A flag states a fact, and accuses nobody."""

from dataclasses import dataclass
from typing import Literal

# holds: the gradebook gets no mark until the teacher confirms it or gives a total.
# look: the mark stands, but may be short. note: there is nothing to decide.
Weight = Literal["holds", "look", "note"]

KINDS: dict[str, tuple[Weight, str]] = {
    "no-submission": ("holds", "Nothing was handed in"),
    "no-notebook": ("holds", "No notebook among the files"),
    "unreadable": ("holds", "A file that cannot be read"),
    "wrong-assignment": ("holds", "Another notebook than this assignment"),
    "no-outputs": ("holds", "Saved without its outputs"),
    "student-blank": ("holds", "STUDENT is blank"),
    "student-differs": ("holds", "STUDENT is not this student's login"),
    "student-classmate": ("holds", "STUDENT is a classmate's login"),
    "student-shared": ("holds", "STUDENT is the same in two submissions"),
    "other-data": ("holds", "Wrong answers, on a data cell that is not the assignment's"),
    "cannot-be-marked": ("holds", "The assignment's own code failed"),
    "not-on-roster": ("look", "Not on the roster"),
    "classmate-answers": ("look", "Answers that are right for a classmate's data"),
    "earlier-login": ("look", "Answers that are right for another of this student's logins"),
    "unreadable-extra": ("look", "A file that cannot be read, beside the one that is marked"),
    "several-files": ("look", "More than one notebook"),
    "late": ("look", "Handed in late"),
    "not-run": ("look", "A cell with no recorded answer"),
    "wrong-form": ("look", "An answer that is not of the form asked for"),
    "text-elsewhere": ("look", "A written answer outside its quotes"),
    "cell-deleted": ("look", "An answer cell is gone"),
    "edited": ("look", "A cell was edited after it was run"),
    "cell-copied": ("look", "An answer cell is there twice"),
    "follow-through": ("look", "Follow-through for a marker to decide"),
    "changed-data": ("look", "A wrong answer, on a data cell that is not the assignment's"),
    "rounded": ("look", "An answer that is rounded too far to tell"),
    "resubmitted": ("look", "The work has changed since a marker's entry"),
    "data-cell-changed": ("note", "The data cell is not the assignment's"),
    "same-name": ("note", "Two students with one name"),
    "other-files": ("note", "Other files beside the notebook"),
}


@dataclass(frozen=True)
class Flag:
    """One fact. Its `detail` may name a classmate, so only the teacher sees it."""

    kind: str
    detail: str = ""
    item: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.item}" if self.item else self.kind

    @property
    def weight(self) -> Weight:
        """What it asks of the teacher."""
        return KINDS[self.kind][0]

    @property
    def title(self) -> str:
        """Its kind, in words."""
        return KINDS[self.kind][1]
