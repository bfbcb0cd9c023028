"""Noticing when a lesson's cell or a check uses a variable that is no longer the lesson's.

Only a student's own code can make a change. So values are compared before and after the cells
that have some, and the lesson's cells can be rerun in any order.
"""

from dataclasses import replace

from lessons_lib.course import Course
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.progress import state_of
from lessons_lib.practice.catalog import practice
from lessons_lib.workspace.watching.note import Change, note
from lessons_lib.workspace.watching.remaking import given, givens_of, remade
from lessons_lib.workspace.watching.script import Recogniser, Step
from lessons_lib.workspace.watching.snapshots import DELETED, Snapshot, is_random, snapshot
from lessons_lib.workspace.watching.statements import Statement, Variables, bound_by, statements


class ChangeWatch:
    """Call `before` and `after` around each cell."""

    def __init__(self, course: Course, variables: Variables) -> None:
        self._course, self._variables = course, variables
        self._recogniser = Recogniser(course)
        self._script = self._recogniser.script_after("")
        self._made_in: dict[str, Step] = {}  # Where the lesson last wrote each of its variables
        self._ran: set[str] = set()  # The text of each of its statements that has run
        self._values: dict[str, Snapshot] = {}  # The lesson's, as last seen
        self._up_to_date = False
        self._changes: dict[str, Change] = {}
        self._in_vain: set[tuple[str, Statement]] = set()  # Doubts that remaking cannot settle
        self._cell: tuple[Statement, ...] = ()  # The one that is running, or has just run
        self._is_an_answer: dict[str, bool] = {}  # Whether it was last written in an exercise
        self._earlier_ids: dict[str, int] = {}

    def before(self, source: str) -> None:
        """Take note of the lesson's values, if this cell could change them."""
        script = self._script = self._recogniser.script_after(source)
        self._cell = statements(source)
        self._earlier_ids = {n: id(self._variables.get(n)) for n in bound_by(self._cell)}
        if len(script.recognise(source)[1]) < len(self._cell) and not self._up_to_date:
            for name in self._made_in.keys() - self._changes.keys():
                self._values[name] = self._now(name)
            self._up_to_date = True

    def after(self, source: str, *, failed: bool, checked: list[str]) -> str | None:
        """The note for a cell that has run and has `checked` these exercises, if it needs one."""
        step, lessons = self._script.recognise(source)
        own = [statement for statement in self._cell if statement not in lessons]
        # Any call of the student's may alter a variable that it never names.
        at_risk = set(self._made_in) if own and self._up_to_date else set()
        used: dict[str, Change] = {}
        used_by_student: set[str] = set()
        made_here: set[str] = set()
        for statement in self._cell:
            reads = statement.reads(self._variables)
            if step and statement in lessons:
                changed = self._changed(reads, step)
                used |= {name: changed[name] for name in changed if name not in made_here}
                at_risk -= reads | statement.binds  # So may a call of the lesson's.
                if not failed or self._has_run(statement):
                    self._lesson_ran(statement, step, reads, changed)
            else:
                used_by_student |= (reads - made_here) & self._changes.keys()
                for name in filter(self._script.writers, statement.writes):
                    self._student_wrote(name, statement)
                    at_risk.discard(name)
                    self._is_an_answer[name] = bool(step and step.exercise)
            made_here |= statement.binds
        for name in at_risk:
            self._look_again(name, suspect=own[0] if len(own) == 1 else None)
        for name in {name for s in lessons for name in s.alters} - self._changes.keys():
            used.pop(name, None)  # The lesson's cell has put it right.
        for name in checked:
            step = self._script.step_of(name) or step
            used |= self._used_by_check(name, step, used_by_student)
        if not (used and self._recogniser.is_sure):
            return None
        refused = any(state_of(name) != "solved" for name in checked)
        return note(used, self._changes, self._script, step, refused=refused)

    def _now(self, name: str) -> Snapshot:
        return snapshot(self._variables[name]) if name in self._variables else DELETED

    def _is_as_it_was(self, name: str) -> bool:
        return name in self._values and not self._now(name).differs_from(self._values[name])

    def _has_run(self, statement: Statement) -> bool:
        """Whether a failed cell surely got as far as this statement."""
        return any(id(self._variables.get(n)) != self._earlier_ids.get(n) for n in statement.binds)

    def _lesson_ran(
        self, statement: Statement, step: Step, reads: set[str], changed: dict[str, Change]
    ) -> None:
        """What the lesson makes is its own, unless it is made from something changed."""
        self._up_to_date = False
        self._ran |= {each.text for each in (step.statements if step.is_settings else [statement])}
        in_doubt = (reads & self._changes.keys()) - changed.keys()
        for name in statement.binds | (statement.alters & self._made_in.keys()):
            if name in in_doubt or (self._made_in.get(name) != step and name not in changed):
                self._values.pop(name, None)  # It is of another stage in the variable's life.
            self._made_in[name] = step
            self._changes.pop(name, None)
            earlier = changed.get(name)
            sources = _sources({n: change for n, change in changed.items() if n != name})
            if name in in_doubt or (name in statement.binds and in_doubt and not sources):
                change: Change | None = Change(is_sure=False)
            elif name in statement.binds:
                change = Change(made_from=sources) if sources else earlier
            else:
                change = _after_altering(earlier, statement, sources)
            if change and not self._is_as_it_was(name):
                self._changes[name] = change

    def _student_wrote(self, name: str, statement: Statement | None) -> None:
        if name not in self._values:
            self._changes[name] = Change(by=statement, is_sure=False)
        elif (now := self._now(name)).differs_from(self._values[name]):
            self._changes[name] = Change.between(self._values[name], now, statement)
        else:
            self._changes.pop(name, None)

    def _look_again(self, name: str, suspect: Statement | None) -> None:
        earlier = self._changes.get(name)
        if name in self._values and (earlier is None or earlier.only_gained_columns):
            self._student_wrote(name, suspect)
            if earlier and self._changes.get(name, earlier).only_gained_columns:
                self._changes[name] = earlier
        if earlier and self._is_as_it_was(name):
            self._changes.pop(name, None)

    def _changed(self, names: set[str], step: Step | None) -> dict[str, Change]:
        """Those of these variables that surely differ from what the lesson has at this step."""
        found = {}
        for name in sorted(names & self._changes.keys()):
            change, writers = self._changes[name], self._script.writers_for(name, step)
            if not writers:
                continue
            missed = self._missed(name, writers[-1], step)
            if change.was_remade or (change.is_sure and not missed):
                found[name] = change
            elif change.by and (name, change.by) not in self._in_vain:
                # The whole cell has run by now, so the lesson's value is also taken after it.
                last = max(writers[-1].position, step.position if step else 0)
                if (lessons := self._remade(name, last)) is None:
                    self._in_vain.add((name, change.by))
                found |= self._against(name, lessons, missed)
        return found

    def _remade(self, name: str, last: int) -> Snapshot | None:
        """The lesson's value after the step at this position."""
        spoilt = self._changes.keys() | {n for statement in self._cell for n in statement.writes}
        intact = {n: step for n, step in self._made_in.items() if n not in spoilt}
        return remade(name, self._script.steps[: last + 1], self._variables, intact)

    def _missed(self, name: str, writer: Step, step: Step | None) -> Statement | None:
        """A statement behind the lesson's value that never ran. The student's may do the same."""
        needed = writer.writing(name)
        if step and name in self._values and is_random(self._values[name]):
            above = (s for each in self._script.steps[: step.position + 1] for s in each.statements)
            needed += [statement for statement in above if name in statement.reads({})]
        elif step:
            needed += step.writing(name)
        ran = self._ran | {statement.text for statement in self._cell}
        return next((statement for statement in needed if statement.text not in ran), None)

    def _against(
        self, name: str, lessons: Snapshot | None, missed: Statement | None = None
    ) -> dict[str, Change]:
        """Settle a doubt about a variable, by a copy of the lesson's that was made apart."""
        if lessons is None:
            return {}
        if not (now := self._now(name)).differs_from(lessons):
            self._changes.pop(name)
            return {}
        change = Change.between(lessons, now, self._changes[name].by)
        self._changes[name] = replace(change, was_remade=True, missed=missed)
        return {name: self._changes[name]}

    def _used_by_check(
        self, name: str, step: Step | None, used_by_student: set[str]
    ) -> dict[str, Change]:
        exercise = practice(self._course, self._script.lesson).items.get(name)
        if not isinstance(exercise, Exercise) or not self._changes:
            return {}
        givens, is_refused = givens_of(exercise), state_of(name) != "solved"
        # A name that the lesson has finished with is free, unless it may have misled the student.
        mattering = {
            variable
            for variable in used_by_student
            if (step and self._script.needs(variable, step))
            or (is_refused and not self._is_an_answer.get(variable))
        }
        found = self._changed(givens | mattering, step)
        for variable in (givens & self._changes.keys()) - found.keys() if is_refused else ():
            if self._changes[variable].by:
                found |= self._against(variable, given(exercise, variable))
        return found


def _sources(changed: dict[str, Change]) -> tuple[str, ...]:
    """The variables that the student changed, behind these ones. A new column rarely matters."""
    telling = {name: c for name, c in changed.items() if not c.only_gained_columns}
    return tuple(
        sorted({source for name, c in telling.items() for source in c.made_from or [name]})
    )


def _after_altering(
    earlier: Change | None, statement: Statement, sources: tuple[str, ...]
) -> Change | None:
    """A variable that was filled from changed ones is mended once each such step is run again."""
    if earlier and not earlier.altered_by:
        return earlier
    others = earlier.altered_by - {statement.text} if earlier else frozenset()
    if sources:
        return Change(made_from=sources, altered_by=others | {statement.text})
    return replace(earlier, altered_by=others) if earlier and others else None
