"""The answer key: each notebook with its solutions filled in and run."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from string import ascii_lowercase

from tqdm import tqdm

from lessons_lib.authoring.notebook_file import (
    Notebook,
    activity,
    notebook_bytes,
    read_notebook,
    stub_and_check,
)
from lessons_lib.authoring.running import run_notebooks
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.catalog import exercise, question
from lessons_lib.files import write_atomically


def solved(notebook: Notebook) -> Notebook:
    """A copy of the notebook with every exercise and question answered, but not yet run."""
    key = deepcopy(notebook)
    key["metadata"]["answer_key"] = True
    for cell in key["cells"]:
        match activity(cell):
            case "exercise", name:
                cell["source"] = f"{exercise(name).code}\n\n{stub_and_check(cell['source'])[1]}"
            case "question", name:
                letter = ascii_lowercase[[c.right for c in question(name).choices].index(True)]
                call = f'question("{name}")'
                cell["source"] = f'display({call})\n{call}.check("{letter}")\n{call}.solution()'
    return key


def write_keys(paths: Sequence[Path], out: Path) -> None:
    """Write each notebook's key into the folder `out`, and say so."""
    for target in (out / path.name for path in paths):
        if target.exists() and "answer_key" not in read_notebook(target)["metadata"]:
            raise LessonsError(f"{target} is not an answer key, so it stays. Choose another --out.")

    def keep(path: Path, key: Notebook) -> None:
        write_atomically(out / path.name, notebook_bytes(key))
        tqdm.write(f"Wrote {out / path.name}")

    run_notebooks({path: solved(read_notebook(path)) for path in paths}, keep, lessons=True)
