"""The words that name a changed variable, and the cell that restores it."""

import textwrap
from dataclasses import dataclass

from lessons_lib.workspace.watching.script import Script, Step
from lessons_lib.workspace.watching.snapshots import Snapshot
from lessons_lib.workspace.watching.statements import Statement

_MOST_NAMED = 4


@dataclass(frozen=True)
class Change:
    """Why a variable is not the lesson's."""

    by: Statement | None = None  # The student's statement, where it is known
    how: str = ""
    made_from: tuple[str, ...] = ()  # The changed variables from which the lesson's code made it
    altered_by: frozenset[str] = frozenset()  # The statements that did that, if it was in place
    only_gained_columns: bool = False
    is_sure: bool = True  # If not, the student's code made it, and may have made the same
    was_remade: bool = False  # The lesson's own value was never made in this kernel
    missed: Statement | None = None  # The lesson's statement that never ran, where it is known

    @staticmethod
    def between(then: Snapshot, now: Snapshot, by: Statement | None) -> "Change":
        """The change from the lesson's value to the present one."""
        return Change(by, now.difference(then), only_gained_columns=bool(now.new_columns(then)))


def note(
    used: dict[str, Change],
    changes: dict[str, Change],
    script: Script,
    step: Step | None,
    *,
    refused: bool,
) -> str:
    """The note under a step that has `used` some changed variables. `changes` has them all."""
    causes = {name: change for name, change in used.items() if not change.made_from}
    made: dict[str, list[str]] = {}
    for name, change in used.items():
        if standing := [s for s in change.made_from if s in causes or s in changes]:
            causes.setdefault(standing[0], changes.get(standing[0], change))
            made.setdefault(standing[0], []).append(name)
        else:
            causes[name] = change
    lines = [
        f"{_what(name, change, made.get(name, []))} "
        + _remedy(name, change, script, step, more=name in made)
        for name, change in list(causes.items())[:_MOST_NAMED]
    ]
    effect = (
        "The check uses the lesson's values, so this may be why it refused your answer."
        if refused
        else "Until then, results may differ from the text."
    )
    return "\n".join([*lines, effect])


def _what(name: str, change: Change, made: list[str]) -> str:
    if change.made_from:
        return f"`{name}` was made while `{change.made_from[0]}` was not the lesson's."
    sentences = [f"`{name}` is no longer the lesson's{': ' * bool(change.how)}{change.how}."]
    if change.by:
        sentences.append(f"Your line {_quoted(change.by)} changed it.")
    if made:
        *others, last = (f"`{each}`" for each in made)
        names = f"{', '.join(others)} and {last} were" if others else f"{last} was"
        sentences.append(f"{names} made from it.")
    return " ".join(sentences)


def _remedy(name: str, change: Change, script: Script, step: Step | None, *, more: bool) -> str:
    writers = script.writers_for(name, step)
    starts = [
        (writer, statement)
        for writer in writers
        for statement in writer.writing(name)
        if name in statement.binds and name not in statement.reads({})
    ]
    if not starts:
        return ""
    writer, statement = starts[-1]
    under = f" under “{writer.heading}”" if writer.heading else ""
    cell = f"the cell{under} that has {_quoted(statement)}"
    if writer.is_settings:
        cell = f"the cell of settings{under}"
    elif change.missed is statement:
        cell = f"the cell{under}, with the lesson's line {_quoted(statement)} back in it"
    first = ""
    if change.missed and change.missed is not statement:
        first = f"put back the lesson's line {_quoted(change.missed)}, and "
    then = ", and then the lesson's cells below it" if more or writer != writers[-1] else ""
    return f"To restore it, {first}run {cell}{then}."


def _quoted(statement: Statement) -> str:
    line = statement.first_line.replace("`", "'")
    return f"`{textwrap.shorten(line, 64, placeholder=' ...')}`"
