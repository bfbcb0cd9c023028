"""What every notebook must keep to. Each rule yields a line for each thing that breaks it."""

import base64
import io
import re

from PIL import Image

from lessons_lib.authoring.notebook_file import activity, code_cells
from lessons_lib.files import shipped
from tests.notebooks.prose import stale_numbers

NOTEBOOKS = sorted(shipped("notebooks").glob("*.ipynb"))
SLIDE_TYPES = {"slide", "subslide", "fragment", "-", "notes", "skip"}
ACTIVITIES = {"exercise", "question", "explorer"}


def numbered(notebook, cell_type=None):
    cells = enumerate(notebook["cells"], start=1)
    return [(f"cell {n}", cell) for n, cell in cells if cell_type in (None, cell["cell_type"])]


def every_cell_is_run_in_order(notebook):
    counts = [cell["execution_count"] for cell in code_cells(notebook)]
    if counts != list(range(1, len(counts) + 1)):
        yield "cells are unrun or out of order, so nbval would pass them: run `lessons refresh`"


def no_cell_hides_from_nbval(notebook):
    for where, cell in numbered(notebook, "code"):
        unknown = set(cell["metadata"].get("tags", [])) - ACTIVITIES - {"hide-input"}
        if unknown or re.search("NBVAL_|PYTEST_VALIDATE", cell["source"]):
            yield f"{where} has an nbval marker or an unknown tag"


def outputs_are_clean(notebook):
    for where, cell in numbered(notebook, "code"):
        for output in cell["outputs"]:
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            if output["output_type"] == "error" or output.get("name") == "stderr":
                yield f"{where} shows an error or a warning"
            if found := re.search(r"np\.\w+\d\d\(|(?<![\d.])-0\.0+(?![\d])|at 0x|SIMULATED", text):
                yield f"{where} shows {found[0]!r}, which differs between machines"


def pictures_have_fingerprints_and_alt_text(notebook):
    for where, cell in numbered(notebook, "code"):
        for output in cell["outputs"]:
            data = output.get("data", {})
            if "image/png" not in data:
                if data.get("text/plain", "").startswith("Figure "):
                    yield f"{where} has lost its picture"
                continue
            picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
            if picture.info.get("Fingerprint") != data["text/plain"]:
                yield f"{where} stores a picture that is not its fingerprint's"
            alt = output["metadata"]["image/png"]["alt"]
            if not activity(cell) and alt != cell["metadata"].get("alt"):
                yield f"{where} needs `alt` in its metadata, and then `lessons refresh`"


def cells_have_slide_types_and_tags(notebook):
    for where, cell in numbered(notebook):
        if cell["metadata"].get("slideshow", {}).get("slide_type") not in SLIDE_TYPES:
            yield f"{where} has no slide type"
        kind = activity(cell)
        if set(cell["metadata"].get("tags", [])) & ACTIVITIES != ({kind[0]} if kind else set()):
            yield f"{where} must be tagged if, and only if, it is an {' or '.join(ACTIVITIES)}"


def links_lead_somewhere(notebook):
    names = {path.name for path in NOTEBOOKS}
    for where, cell in numbered(notebook, "markdown"):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", cell["source"]):
            if target not in names:
                yield f"{where} links to {target}, which a work folder does not have"


def it_starts_with_setup_and_ends_with_a_tally(notebook):
    first, *_, last = code_cells(notebook)
    if "setup()" not in first["source"] or last["source"] != "tally()":
        yield "the first code cell must call setup(), and the last must be tally()"


RULES = [
    every_cell_is_run_in_order,
    no_cell_hides_from_nbval,
    outputs_are_clean,
    pictures_have_fingerprints_and_alt_text,
    cells_have_slide_types_and_tags,
    links_lead_somewhere,
    it_starts_with_setup_and_ends_with_a_tally,
    stale_numbers,
]
