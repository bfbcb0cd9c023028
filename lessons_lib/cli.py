"""The `lessons` command. Each subcommand imports what it needs, so that `--help` is instant."""

import atexit
import errno
import gc
import sys

import click

from lessons_lib.authoring import commands as authoring
from lessons_lib.decks import commands as decks
from lessons_lib.errors import LessonsError
from lessons_lib.grading import commands as grading
from lessons_lib.options import runnable
from lessons_lib.site import commands as site
from lessons_lib.workspace import commands as workspace

lessons = click.Group(
    help="Work through, teach or write a Jupyter course whose every output is checked.",
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        command
        for module in (workspace, authoring, decks, site, grading)
        for command in vars(module).values()
        if isinstance(command, click.Command)
    ],
)


def main() -> None:
    """Run a command, and show a problem that the user can mend as a plain message."""
    # nbformat's validator imports this if it can, which takes over a second. No notebook needs it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # A command makes few cycles, and looking for them as often as usual takes a tenth of its time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        lessons()
    except LessonsError as error:
        sys.exit(f"Error: {runnable(str(error))}")
    except OSError as error:
        name = error.filename2 or error.filename or "a file"
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = (
            "Free some space, and try again." if full else "Check that path, or choose another."
        )
        sys.exit(f"Error: cannot use {name}: {error.strerror}. {remedy}")
