"""The commands for students."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from lessons_lib.course import Course, find_course
from lessons_lib.errors import LessonsError
from lessons_lib.options import PATH, course_option, runnable, typed

_IF_OPEN = (
    "If a notebook is open, close it, open it again, and restart its kernel.\n"
    "If it has unsaved work, first save it, choose Overwrite if asked, and update again."
)


class _PassesOnOptions(click.Command):
    """A command whose words after `--` go to `lab_options`, even where FOLDER is left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["lab_options"] = args[split + 1 :]
        return rest


_source_option = click.option(
    "--course",
    metavar="SOURCE",
    help="A folder, a zip, or a zip's address. The work folder remembers it.",
)


@click.command(cls=_PassesOnOptions)
@click.argument("folder", type=PATH, required=False)
@_source_option
@click.option("--no-lab", is_flag=True, help="Stop before opening JupyterLab.")
def start(folder: Path | None, course: str | None, no_lab: bool, lab_options: list[str]) -> None:
    """Copy the notebooks to FOLDER and open them in JupyterLab.

    FOLDER is my-lessons by default. A file that is already there is never changed: for a fresh
    copy, rename yours and start again. Options after -- go to JupyterLab.
    """
    from lessons_lib.workspace.folder import WorkFolder
    from lessons_lib.workspace.lab import open_lab
    from lessons_lib.workspace.package import contents, fetched, source_named
    from lessons_lib.workspace.update import corrections_wait, name_was_taken

    work = WorkFolder(folder)
    remembered, held = work.source, work.course
    source = remembered if remembered and not course else source_named(course)
    with ExitStack() as stack:
        try:
            found = stack.enter_context(fetched(source))
        except LessonsError as error:
            if held is None or source != remembered:
                raise
            click.echo(runnable(f"{error}\nCarrying on with the course as you have it."))
            found = held
        if held and source != remembered and (found.title != held.title or _differ(held, found)):
            raise LessonsError(
                f'{work.path} holds "{held.title}". Name another FOLDER for "{found.title}", or '
                "if it is a new edition of that course, run `lessons update` with this --course."
            )
        files = contents(found)
        added = work.add_what_is_missing(found, files, source)
        for name in (name for name, given in added.items() if given != name):
            click.echo(name_was_taken(name))
        for problem in _get_data(found):
            click.echo(f"{problem}\nThe notebooks will use a simulated stand-in, and say so.")
        new = sum(lesson.name in added for lesson in found.lessons)
        click.echo(
            f"Notebooks in {work.path}: {new} added, {len(found.lessons) - new} left as they were."
        )
        if corrections_wait(work, found, files):
            command = f"lessons update {typed(folder)}" if folder else "lessons update"
            click.echo(runnable(f"Corrections are waiting. To get them, run `{command}`."))
        first = work.last_worked_on(found) or work.path / found.lessons[0].name
    if not no_lab:
        sys.exit(open_lab(first, lab_options))


@click.command()
@click.argument("folder", type=PATH, required=False)
@_source_option
def update(folder: Path | None, course: str | None) -> None:
    """Bring the course's corrections into your notebooks, and keep your work.

    FOLDER is my-lessons by default. Save and close your notebooks first.
    """
    from lessons_lib.workspace.folder import WorkFolder
    from lessons_lib.workspace.package import fetched, source_named
    from lessons_lib.workspace.update import update as bring_in

    work = WorkFolder(folder)
    remembered, held = work.source, work.course
    if remembered is None or held is None:
        command = f"lessons start --course {typed(course)}" if course else "lessons start"
        raise LessonsError(f"{work.path} is not a work folder. Name yours, or run `{command}`.")
    source, changed = source_named(course) if course else remembered, False
    with fetched(source) as found:
        if source != remembered and _differ(held, found):
            raise LessonsError(f'"{found.title}" is another course. Start it in a new folder.')
        for line in bring_in(work, found, source):
            changed = True
            click.echo(line)
    click.echo(_IF_OPEN if changed else f"{work.path} is up to date.")


@click.command()
@course_option
def data(course: Path | None) -> None:
    """Download and verify the data, and say where it is."""
    if problems := _get_data(find_course(course, quietly=True)):
        remedy = "Try again with a network, or set LESSONS_DATA to a folder that has the files."
        raise LessonsError(f"{' '.join(problems)}\n{remedy}")


def _differ(one: Course, other: Course) -> bool:
    """Whether two courses have no lesson in common."""
    return {path.name for path in one.lessons}.isdisjoint(path.name for path in other.lessons)


def _get_data(course: Course) -> list[str]:
    """Fetch each data file and say where it is. Returns a sentence for each that is missing."""
    from lessons_lib.data.sources import locate, sources_named, why_missing

    problems = []
    for source in sources_named(course.downloads):
        if path := locate(source, progress=True):
            click.echo(f"{source.name}: verified, at {path}")
        else:
            problems.append(f"Could not get the {source.name}: {why_missing(source)}.")
    return problems
