"""Reading and writing `.ipynb` files, without the cost of importing nbformat."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from lessons_lib.errors import LessonsError

Notebook = dict[str, Any]
Cell = dict[str, Any]

WIDGET = "application/vnd.jupyter.widget-view+json"
_KINDS = {"exercise": "exercise", "question": "question", "explore": "explorer"}
# A pattern and not a parser, since a student's cell may hold a magic or a syntax error.
_CALL = re.compile(
    r"""^[^#\n]*?\b(exercise|question|explore)\(\s*(?:name\s*=\s*)?["']([\w-]+)["']""",
    re.MULTILINE,
)


class Activity(NamedTuple):
    """A cell's call of `exercise`, `question` or `explore`."""

    kind: str  # "exercise", "question" or "explorer"
    name: str


def read_notebook(path: Path) -> Notebook:
    """The notebook, with each source and each text output as one string."""
    try:
        return parse_notebook(path.read_bytes(), path)
    except OSError as error:
        raise LessonsError(f"Cannot read {path}: {error.strerror}. Check the name.") from None


def parse_notebook(content: bytes, path: Path) -> Notebook:
    """What `read_notebook` gives for a file with this content."""
    try:
        notebook: Notebook = json.loads(content)
    except ValueError as error:
        raise LessonsError(f"{path} is not valid JSON ({error}). Restore a good copy.") from None
    where = "it has no list of cells"
    try:
        notebook.setdefault("metadata", {})
        for number, cell in enumerate(notebook["cells"], start=1):
            where = f"cell {number} is damaged"
            cell.setdefault("metadata", {})
            cell["source"] = "".join(cell["source"])
            if cell["cell_type"] == "code":
                cell.setdefault("outputs", [])
            for holder, key in _texts(cell.get("outputs", [])):
                if not isinstance(holder[key], str):  # Joining a picture's letters is slow.
                    holder[key] = "".join(holder[key])
    except (AttributeError, KeyError, TypeError):
        raise LessonsError(f"{path} is not a notebook: {where}. Save it from JupyterLab.") from None
    return notebook


def notebook_bytes(notebook: Notebook) -> bytes:
    """The notebook as Jupyter would save it, a line of text to a line of JSON."""
    saved = json.loads(json.dumps(notebook))
    for cell in saved["cells"]:
        for holder, key in [(cell, "source"), *_texts(cell.get("outputs", []))]:
            if not key.startswith("image/"):
                holder[key] = holder[key].splitlines(keepends=True)
    return (json.dumps(saved, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def code_cells(notebook: Notebook) -> list[Cell]:
    """The notebook's code cells."""
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def has_unique_ids(notebook: Notebook) -> bool:
    """Whether each cell has an id of its own, by which a correction can find it."""
    ids = {cell.get("id") for cell in notebook["cells"]} - {None}
    return len(ids) == len(notebook["cells"])


def title_of(notebook: Notebook) -> str:
    """The `# heading` that first opens a cell, or ""."""
    texts = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return next((text[2:].partition("\n")[0] for text in texts if text[:2] == "# "), "")


def numbered_cells(notebook: Notebook) -> list[tuple[str, Cell]]:
    """Each cell, after words by which an author can find it."""
    return [
        (f"cell {n} ({textwrap.shorten(cell['source'], 36, placeholder=' ...')})", cell)
        for n, cell in enumerate(notebook["cells"], start=1)
    ]


def activity(cell: Cell) -> Activity | None:
    """The last exercise, question or explorer that a cell calls by name, if it calls one."""
    calls = _CALL.findall(cell["source"]) if cell["cell_type"] == "code" else []
    return Activity(_KINDS[calls[-1][0]], calls[-1][1]) if calls else None


def stub_and_check(source: str) -> tuple[str, str]:
    """An exercise cell in two parts: the student's code, and the statement that checks it."""
    *_, call = _CALL.finditer(source)
    return source[: call.start()].rstrip(), source[call.start() :]


def _texts(outputs: list[dict[str, Any]]) -> list[tuple[dict[str, Any], str]]:
    """Where outputs keep text, which a file may hold as a list of lines."""
    streams = [(output, "text") for output in outputs if "text" in output]
    bundles = [output.get("data", {}) for output in outputs]
    return streams + [
        (data, mime) for data in bundles for mime in data if not mime.endswith("json")
    ]
