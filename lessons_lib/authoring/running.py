"""Running notebooks from top to bottom, for outputs that are the same every time."""

import asyncio
import os
import subprocess
import textwrap
from collections.abc import Callable
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from tqdm import tqdm

from lessons_lib.errors import LessonsError
from lessons_lib.notebook_file import WIDGET, Cell, Notebook, code_cells

_ASK_FOR_STAND_INS = "from lessons_lib.data import sources; sources.stand_ins_in_use and True"
_MOST_AT_ONCE = 4  # Each kernel takes some 300 MB.
# A lesson's kernel lives for seconds, too few to be worth much looking for garbage.
_COLLECT_LESS = "import atexit, gc; gc.set_threshold(100_000); atexit.register(gc.freeze)"


def run_notebooks(
    notebooks: dict[Path, Notebook],
    keep: Callable[[Path, Notebook], object],
    *,
    lessons: bool,
    failed: Callable[[Path, LessonsError], object] | None = None,
) -> None:
    """Run each notebook in its own folder, and hand `keep` a copy with the outputs, in order.

    `lessons` do not depend on each other, so they run side by side. If a stand-in was used, the
    copy's metadata has `{"lessons": {"stand_in": True}}`. A notebook that fails stops the rest,
    unless `failed` is there to be told.
    """
    free_cores = asyncio.Semaphore(min((os.cpu_count() or 1) + 1, _MOST_AT_ONCE) if lessons else 1)
    cells = sum(len(notebook["cells"]) + 1 for notebook in notebooks.values())

    async def run_in_turn(path: Path) -> Notebook:
        async with free_cores:
            return await _run(notebooks[path], path, lessons, bar.update)

    async def run_all() -> None:
        runs = [asyncio.create_task(run_in_turn(path)) for path in notebooks]
        try:
            for path, run in zip(notebooks, runs, strict=True):
                try:
                    keep(path, await run)
                except LessonsError as error:
                    if failed is None:
                        raise
                    failed(path, error)
        finally:
            for run in runs:
                run.cancel()
            await asyncio.gather(*runs, return_exceptions=True)

    ensure_event_loop(prefer_selector_loop=True)  # Windows's default loop makes pyzmq warn.
    with tqdm(desc="Running", total=cells, unit="cell", leave=False, disable=None) as bar:
        run_sync(run_all)()


async def _run(
    notebook: Notebook, path: Path, is_lesson: bool, count_cell: Callable[[], object]
) -> Notebook:
    copy = nbformat.from_dict(notebook)
    _give_ids(copy)
    copy.cells.append(nbformat.v4.new_code_cell(_ASK_FOR_STAND_INS))
    # With no folders to search, the kernel is this Python, whatever else the machine has installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(copy, manager, record_timing=False, coalesce_streams=True)
    # Only a student's own act records progress.
    environment = {**os.environ, "LESSONS_NO_PROGRESS": "1"}
    if is_lesson:
        environment.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        client.extra_arguments = [f"--IPKernelApp.code_to_run=exec({_COLLECT_LESS!r}, {{}})"]
    finished = False
    try:
        await client.async_start_new_kernel(
            cwd=path.parent, env=environment, stderr=subprocess.DEVNULL
        )
        await client.async_start_new_kernel_client()
        for index, cell in enumerate(copy.cells):
            try:
                await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
            except (CellExecutionError, DeadKernelError) as error:
                raise LessonsError(_failure(path, index + 1, cell, error)) from None
            count_cell()
        finished = True
    finally:
        if client.kc is not None:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=not finished)
    copy.metadata.pop("lessons", None)
    if copy.cells.pop().outputs[0].data["text/plain"] == "True":
        copy.metadata["lessons"] = {"stand_in": True}
    for cell in code_cells(copy):
        _tidy(cell)
    return dict(copy)


def _give_ids(notebook: Notebook) -> None:
    """Give an id to each cell that has none, or has another's."""
    seen = {None}
    for cell in notebook["cells"]:
        if cell.get("id") in seen:
            cell["id"] = os.urandom(4).hex()
        seen.add(cell["id"])
    notebook["nbformat_minor"] = max(notebook.get("nbformat_minor", 0), 5)


def _failure(path: Path, number: int, cell: Cell, error: Exception) -> str:
    raised = isinstance(error, CellExecutionError) and f"{error.ename}: {error.evalue}"
    reason = raised or "the kernel died"
    opening = textwrap.shorten(cell["source"], 50, placeholder=" ...")
    return (
        f"{path} failed in cell {number} ({opening}): {textwrap.shorten(reason, 300)}\n"
        "Mend that cell in JupyterLab and try again."
    )


def _tidy(cell: Cell) -> None:
    """Drop widgets, which die with their kernel, and give each picture its cell's alt text."""
    for output in cell["outputs"]:
        data = output.get("data", {})
        data.pop(WIDGET, None)
        if "image/png" in data and "alt" in cell["metadata"]:
            output["metadata"].setdefault("image/png", {})["alt"] = cell["metadata"]["alt"]
