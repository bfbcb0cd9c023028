"""Running a notebook from top to bottom, for outputs that are the same every time."""

import subprocess
import textwrap
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from tqdm import tqdm

from lessons_lib.authoring.notebook_file import Cell, Notebook, code_cells
from lessons_lib.errors import LessonsError

_WIDGET = "application/vnd.jupyter.widget-view+json"
_ASK_FOR_STAND_INS = "from lessons_lib.data import sources; len(sources.stand_ins_in_use) > 0"


def run_notebook(notebook: Notebook, path: Path, *, progress: bool = False) -> Notebook:
    """A copy of the notebook with fresh outputs, run in the folder of `path`.

    If a stand-in was used, the copy's metadata has `{"lessons": {"stand_in": True}}`.
    """
    copy = nbformat.from_dict(notebook)
    # With no folders to search, the kernel is this Python, whatever else the machine has installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(copy, manager, record_timing=False, coalesce_streams=True)
    copy.cells.append(nbformat.v4.new_code_cell(_ASK_FOR_STAND_INS))
    kernel = client.setup_kernel(cwd=path.parent, cleanup_kc=True, stderr=subprocess.DEVNULL)
    with (
        kernel,
        tqdm(copy.cells, path.name, unit="cell", leave=False, disable=not progress) as cells,
    ):
        for index, cell in enumerate(cells):
            try:
                client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
            except (CellExecutionError, DeadKernelError) as error:
                raise LessonsError(_failure(path, index + 1, cell, error)) from None
    copy.metadata.pop("lessons", None)
    if copy.cells.pop().outputs[0].data["text/plain"] == "True":
        copy.metadata["lessons"] = {"stand_in": True}
    for cell in code_cells(copy):
        _tidy(cell)
    return dict(copy)


def _failure(path: Path, number: int, cell: Cell, error: Exception) -> str:
    died = not isinstance(error, CellExecutionError)
    reason = "the kernel died" if died else f"{error.ename}: {error.evalue}"  # type: ignore[attr-defined]
    opening = textwrap.shorten(cell["source"], 50, placeholder=" ...")
    return (
        f"{path} failed in cell {number} ({opening}): {textwrap.shorten(reason, 300)}\n"
        "Mend that cell in JupyterLab and try again."
    )


def _tidy(cell: Cell) -> None:
    """Drop widgets, which die with their kernel, and give each picture its cell's alt text."""
    for output in cell["outputs"]:
        data = output.get("data", {})
        data.pop(_WIDGET, None)
        if "image/png" in data and "alt" in cell["metadata"]:
            output["metadata"].setdefault("image/png", {})["alt"] = cell["metadata"]["alt"]
