"""The commands for setting and marking homework, and for exporting quizzes."""

import re
from pathlib import Path

import click

from lessons_lib.course import find_course
from lessons_lib.errors import LessonsError
from lessons_lib.options import PATH, course_option, out_option

_QUICK, _THOROUGH = 20, 1000
_assignment_argument = click.argument("folder", metavar="ASSIGNMENT", type=PATH)


@click.command()
@_assignment_argument
@click.option("--out", type=PATH, help="Where to write.  [default: hand-outs, or answer-key]")
@click.option(
    "--key", "student", metavar="STUDENT", help="Write this login's copy, solved and run."
)
@click.option("--check", is_flag=True, help="Write nothing, and try the assignment on many logins.")
@click.option(
    "--logins",
    type=click.IntRange(min=2),
    metavar="N",
    help=f"How many logins to try.  [default: {_QUICK}, or {_THOROUGH} with --check]",
)
@course_option
def homework(
    folder: Path,
    out: Path | None,
    student: str | None,
    check: bool,
    logins: int | None,
    course: Path | None,
) -> None:
    """Write an assignment's hand-out: one notebook for the whole class."""
    from lessons_lib.grading import handout, soundness
    from lessons_lib.grading.assignment import read_assignment

    if check and student is not None:
        raise LessonsError("--check writes nothing, and --key writes a key. Choose one.")
    assignment, found = read_assignment(folder), find_course(course)
    if student is not None:
        name = re.sub(r"[^\w@.-]", "_", f"{assignment.name}-key-{student.strip()}.ipynb")
        keys = handout.folder_for(out or Path("answer-key"), keys=True)
        keys.claim([name])
        (key,) = handout.run(assignment, {"the key": handout.key(assignment, student)}).values()
        click.echo(f"Wrote {handout.write(keys, name, key, found)}")
        _stop_at(soundness.lost_by_key(assignment, key), folder)
        return
    name = f"{assignment.name}.ipynb"
    if not check:
        hand_outs = handout.folder_for(out or Path("hand-outs"), keys=False)
        hand_outs.claim([name])
    count = logins or (_THOROUGH if check else _QUICK)
    _stop_at(soundness.check_notebooks(assignment), folder)
    findings = soundness.check_variants(assignment, count)
    _stop_at(findings.problems, folder)
    click.echo(
        f"Sound on {count:,} logins. A classmate's answers earn at most "
        f"{max(findings.copied, default=0):.0%} of the coding points."
    )
    if not check:
        written = handout.write(hand_outs, name, handout.hand_out(assignment), found)
        click.echo(f"Wrote {written}. Every student gets this one file.")


@click.command()
@_assignment_argument
@click.argument("submissions", type=PATH)
@click.option(
    "--roster",
    type=PATH,
    metavar="FILE",
    help="Canvas's gradebook export, Moodle's grading worksheet, or a list of logins.",
)
@click.option("--column", metavar="TITLE", help="The assignment's column in Canvas's gradebook.")
@out_option("marked")
def grade(
    folder: Path, submissions: Path, roster: Path | None, column: str | None, out: Path
) -> None:
    """Mark a folder or a zip of submissions, without running any of them."""
    from lessons_lib.grading.assignment import read_assignment
    from lessons_lib.grading.grade import grade as mark

    click.echo("\n".join(mark(read_assignment(folder), submissions, roster, column, out)))


@click.command()
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1, type=PATH)
@course_option
@out_option("quiz")
@click.option(
    "--part", "parts", multiple=True, metavar="NAME", help="Only this part of the course."
)
@click.option(
    "--versions",
    type=click.IntRange(1, 26),
    default=4,
    show_default=True,
    metavar="N",
    help="How many shuffled papers.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Shuffle the papers another way.")
def quiz(
    assignments: tuple[Path, ...],
    course: Path | None,
    out: Path,
    parts: tuple[str, ...],
    versions: int,
    seed: int,
) -> None:
    """Export concept questions for Canvas, Moodle and paper.

    It makes a quiz of each part of the course, or of each ASSIGNMENT.
    """
    from lessons_lib.grading.quiz.export import write_quizzes
    from lessons_lib.grading.quiz.questions import of_assignment, of_course

    if assignments and (course or parts):
        raise LessonsError("Name assignments, or a course and its parts, but not both at once.")
    quizzes = list(map(of_assignment, assignments)) or of_course(find_course(course), parts)
    for line in write_quizzes(quizzes, out, versions=versions, seed=seed):
        click.echo(line)
    click.echo("Print the files in papers. Those in answers give the right choices away.")


def _stop_at(problems: list[str], folder: Path) -> None:
    for problem in problems:
        click.echo(f"{folder}: {problem}.")
    if problems:
        raise LessonsError(f"{len(problems)} to mend, as listed above.")
