"""Storing a notebook's outputs."""

from pathlib import Path

from lessons_lib.authoring.notebook_file import notebook_bytes, read_notebook
from lessons_lib.authoring.running import run_notebook
from lessons_lib.errors import LessonsError
from lessons_lib.files import write_atomically


def refresh(path: Path) -> bool:
    """Rerun the notebook and store its outputs. Returns whether the file changed."""
    before = read_notebook(path)
    after = run_notebook(before, path, progress=True)
    if "lessons" in after["metadata"]:
        raise LessonsError(
            f"{path} ran on simulated stand-in data, so its outputs were not stored. "
            "Run `lessons data` first."
        )
    if read_notebook(path) != before:
        raise LessonsError(f"{path} was edited while it ran, so it was left alone. Try again.")
    content = notebook_bytes(after)
    changed = content != path.read_bytes()
    if changed:
        write_atomically(path, content)
    return changed
