"""What a notebook must keep to, as far as its file shows."""

import base64
import io
import re
from collections.abc import Iterator

from PIL import Image

from lessons_lib.authoring.links import is_dropped, linked_files
from lessons_lib.course import Course
from lessons_lib.notebook_file import (
    Cell,
    Notebook,
    activity,
    code_cells,
    has_unique_ids,
    numbered_cells,
)

_UNSTEADY = re.compile(r"np\.\w+\d\d\(|(?<![\d.])-0\.0+(?![\d])|at 0x|SIMULATED")


def broken_rules(course: Course, notebook: Notebook) -> Iterator[str]:
    """A line for each rule that the notebook breaks."""
    counts = [
        cell.get("execution_count") for cell in code_cells(notebook) if cell["source"].strip()
    ]
    if counts != list(range(1, len(counts) + 1)):
        yield "its cells are unrun, or were run out of order. Run `lessons refresh`."
    if not has_unique_ids(notebook):
        yield "each cell needs an id of its own, for `lessons update`. Run `lessons refresh`."
    handed_out = course.handed_out()
    for where, cell in numbered_cells(notebook):
        if cell["cell_type"] == "code":
            yield from (f"{where} {problem}" for problem in _in_code(cell))
        elif cell["cell_type"] == "markdown":
            missing = [file for file in linked_files(cell["source"]) if file not in handed_out]
            if dropped := [file for file in missing if is_dropped(course, file)]:
                more = f" and {len(dropped) - 1} more" if dropped[1:] else ""
                yield (
                    f"{where} links to {dropped[0]}{more}, which course.toml does not list. "
                    "If that is meant, run `lessons refresh --drop-links`."
                )
            for file in (file for file in missing if file not in dropped):
                yield (
                    f"{where} links to {file}, which students do not get. "
                    "Mend the link, or list the file in course.toml."
                )


def _in_code(cell: Cell) -> Iterator[str]:
    tags = " ".join(cell["metadata"].get("tags", []))
    if re.search("NBVAL_|PYTEST_VALIDATE", cell["source"]) or re.search(
        "nbval|skip-ex|raises", tags
    ):
        yield "has an nbval marker, or a tag that hides it from the checks. Remove that."
    for output in cell["outputs"]:
        data = output.get("data", {})
        text = output.get("text") or data.get("text/plain", "")
        if output["output_type"] == "error" or output.get("name") == "stderr":
            yield "shows an error or a warning. Mend its cause, and run `lessons refresh`."
        if text.startswith("Right. ") and activity(cell):
            yield "holds its answer, which students would get. Put its `...` back, and refresh."
        if found := _UNSTEADY.search(text):
            yield f"shows {found[0]!r}, which differs between machines. Print it with a format."
        if "image/png" in data:
            alt = output.get("metadata", {}).get("image/png", {}).get("alt")
            yield from _in_picture(cell, data["image/png"], text, alt)
        elif text.startswith("Figure ") and "\n  limits: " in text:
            yield "has lost its picture. Run `lessons refresh`."


def _in_picture(cell: Cell, encoded: str, text: str, alt: str | None) -> Iterator[str]:
    try:
        info = Image.open(io.BytesIO(base64.b64decode(encoded)), formats=["PNG"]).info
    except (OSError, ValueError):
        yield "stores a picture that is not a PNG. Run `lessons refresh`."
        return
    if text.startswith("<Figure"):
        yield "has a figure that cannot be checked. Call `setup()` in the first cell, and refresh."
    elif text.startswith("Figure ") and info.get("Fingerprint") != text:
        yield "stores a picture that is not its fingerprint's. Run `lessons refresh`."
    if not activity(cell) and (not alt or alt != cell["metadata"].get("alt")):
        yield 'needs "alt": "what to see" in its metadata, and then `lessons refresh`.'
