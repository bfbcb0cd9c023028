"""The `lessons` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys
from pathlib import Path

import click

from lessons_lib.errors import LessonsError

_PATH = click.Path(path_type=Path)


def main() -> None:
    """Run a command, and show a problem that the user can mend as a plain message."""
    # nbformat's validator imports this if it can, which takes over a second. No notebook needs it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        lessons()
    except LessonsError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        name = error.filename2 or error.filename or "a file"
        sys.exit(f"Error: cannot use {name}: {error.strerror}. Check that path, or choose another.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
def lessons() -> None:
    """A Jupyter course on inference, prediction, overfitting and cross-validation."""


class _PassesOnOptions(click.Command):
    """A command whose words after `--` go to `lab_options`, even where FOLDER is left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["lab_options"] = args[split + 1 :]
        return rest


@lessons.command(cls=_PassesOnOptions)
@click.argument("folder", type=_PATH, default="my-lessons")
@click.option("--no-lab", is_flag=True, help="Stop before opening JupyterLab.")
def start(folder: Path, no_lab: bool, lab_options: list[str]) -> None:
    """Copy the notebooks to FOLDER and open them in JupyterLab.

    FOLDER is my-lessons by default. A file that is already there is never changed: for a fresh
    copy, rename yours and start again. Options after -- go to JupyterLab.
    """
    from lessons_lib.files import course_notebooks
    from lessons_lib.workspace import add_missing_notebooks, open_lab

    for problem in _get_data():
        click.echo(f"{problem}\nThe notebooks will use a simulated stand-in, and say so.")
    notebooks = course_notebooks()
    added = len(add_missing_notebooks(notebooks, folder))
    click.echo(f"Notebooks in {folder}: {added} added, {len(notebooks) - added} left as they were.")
    if not no_lab:
        sys.exit(open_lab(folder / notebooks[0].name, lab_options))


@lessons.command()
def data() -> None:
    """Download and verify the data, and say where it is."""
    if problems := _get_data():
        remedy = "Try again with a network, or set LESSONS_DATA to a folder that has the files."
        raise LessonsError(f"{' '.join(problems)}\n{remedy}")


@lessons.command()
@click.argument("notebooks", metavar="[NOTEBOOK]...", nargs=-1, type=_PATH)
@click.option(
    "--out", type=_PATH, default="slides/build", show_default=True, help="Where to write."
)
@click.option("--pdf", is_flag=True, help="Also write a PDF. Needs Chromium or Chrome.")
@click.option("--execute", is_flag=True, help="Rerun the notebooks first.")
@click.option("--answers", is_flag=True, help="Follow each exercise and question with its answer.")
def slides(notebooks: tuple[Path, ...], out: Path, pdf: bool, execute: bool, answers: bool) -> None:
    """Export slide decks: the course's, or one for each NOTEBOOK."""
    from lessons_lib.decks.export import export_decks

    for path in export_decks(list(notebooks), out, pdf=pdf, execute=execute, answers=answers):
        click.echo(f"Wrote {path}")


@lessons.command()
@click.option("--out", type=_PATH, default="answer-key", show_default=True, help="Where to write.")
def key(out: Path) -> None:
    """Write the notebooks with every solution filled in and run."""
    from lessons_lib.authoring.key import write_keys
    from lessons_lib.files import course_notebooks

    write_keys(course_notebooks(), out)


@lessons.command()
@click.argument("notebooks", metavar="[NOTEBOOK]...", nargs=-1, type=_PATH)
def refresh(notebooks: tuple[Path, ...]) -> None:
    """For authors: rerun notebooks and store their outputs."""
    from lessons_lib.authoring.refresh import refresh as store_outputs
    from lessons_lib.files import course_notebooks

    store_outputs(notebooks or course_notebooks())


def _get_data() -> list[str]:
    """Fetch each data file and say where it is. Returns a sentence for each that is missing."""
    from lessons_lib.data.sources import SOURCES, locate, why_missing

    problems = []
    for source in SOURCES:
        if path := locate(source, progress=True):
            click.echo(f"{source.name}: verified, at {path}")
        else:
            problems.append(f"Could not get the {source.name}: {why_missing(source)}.")
    return problems
