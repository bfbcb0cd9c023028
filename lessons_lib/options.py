"""What the commands share: options, and how their messages spell a command."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

course_option: Decorator = click.option(
    "--course",
    type=PATH,
    metavar="FOLDER",
    help="By default the course here or in ./notebooks, or else the packaged one.",
)
notebooks_argument: Decorator = click.argument(
    "notebooks", metavar="[NOTEBOOK]...", nargs=-1, type=PATH
)


def runnable(message: str) -> str:
    """The message, with each `lessons ...` as it must be typed in this terminal."""
    installed = shutil.which("lessons", path=sysconfig.get_path("scripts"))
    on_path = shutil.which("lessons")
    # `uv run` adds to the PATH for one command only.
    if on_path and on_path == installed and "UV_RUN_RECURSION_DEPTH" not in os.environ:
        return message
    program = Path(installed or sys.executable)
    if program.parent.is_relative_to(Path.cwd()) and program.parent != Path.cwd():
        program = program.relative_to(Path.cwd())
    words = typed(program) if installed else f"{typed(program)} -m lessons_lib"
    return message.replace("`lessons ", f"`{words} ")


def typed(path: Path | str) -> str:
    """A path or an address as one word of a command."""
    from subprocess import list2cmdline

    return list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def out_option(default: str) -> Decorator:
    """`--out`, with this default."""
    return click.option(
        "--out", type=PATH, default=default, show_default=True, help="Where to write."
    )
