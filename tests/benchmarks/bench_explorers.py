"""Key press to new picture in real JupyterLab: each explorer, and its drawing under `interact`.

    python -m tests.benchmarks.bench_explorers [NOTEBOOK_NUMBER...]

Each is timed where a student meets it: in its own lesson, after Run All.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact
from nbformat.v4 import new_code_cell
from playwright.sync_api import sync_playwright

from lessons_lib.decks.pdf import find_chromium
from lessons_lib.explorers.canvas import HEIGHT, WIDTH
from lessons_lib.explorers.live import control_widget
from lessons_lib.figures.style import HOUSE_STYLE
from lessons_lib.notebook_file import activity, code_cells, notebook_bytes, read_notebook
from tests.course import NOTEBOOKS, scenes
from tests.lab import SETTINGS, jupyter_lab, open_notebook, run_all

ROUNDS, PRESSES = 3, 8  # The cells take turns, so that a busy moment slows each of them alike.
RIVAL = """import sys; sys.path.append({root!r})
from tests.benchmarks.bench_explorers import under_interact
under_interact({name!r})"""
# Settles, with the milliseconds from the next key press to the cell's next loaded picture.
WATCH = """cell => { window.delay = new Promise(resolve => {
    let pressed;
    const first = {capture: true, once: true};
    document.addEventListener("keydown", event => pressed = event.timeStamp, first);
    cell.addEventListener("load", () => resolve(performance.now() - pressed), first);
    setTimeout(() => resolve(null), 3000);
}) }"""


def under_interact(name):
    """The scene as one would write it for stock `interact`, at the same size in pixels."""
    shown = scenes()[name]

    def redraw(**values):
        with mpl.rc_context(HOUSE_STYLE):
            figure = plt.figure(figsize=(WIDTH / 110, HEIGHT / 110), dpi=110)
            figure.supxlabel(shown.stage(figure)(**values))
            plt.show()

    interact(redraw, **{key: control_widget(control) for key, control in shown.controls.items()})


def milliseconds(page, cell):
    """The delays as the cell's first slider steps back and forth from its start."""
    handle = cell.locator(".noUi-handle").first
    cell.locator("img:visible").first.scroll_into_view_if_needed()
    handle.focus()
    at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    keys = ["ArrowLeft", "ArrowRight"] if at_end else ["ArrowRight", "ArrowLeft"]
    delays = []
    for key in keys * (PRESSES // 2):
        cell.evaluate(WATCH)
        page.keyboard.press(key)
        delays.append(page.evaluate("window.delay"))
        page.wait_for_timeout(80)
    return delays


def with_rivals(lesson):
    """The lesson with each explorer's rival below it, and where each pair starts, by name."""
    notebook, cells, places = read_notebook(lesson), [], {}
    for cell in notebook["cells"]:
        cells.append(cell)
        if cell["cell_type"] == "code" and (found := activity(cell)) and found.name in scenes():
            places[found.name] = sum(each["cell_type"] == "code" for each in cells) - 1
            cells.append(new_code_cell(RIVAL.format(root=str(Path.cwd()), name=found.name)))
    for cell in code_cells({"cells": cells}):
        cell.update(outputs=[], execution_count=None)
    return notebook_bytes(notebook | {"cells": cells}), places


def main(*numbers):
    ratios = []
    del SETTINGS["notebook-extension/tracker"]  # The tests' setting, which a student lacks
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "work")
        with jupyter_lab(folder, Path(scratch)) as address:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            print("\nKey press to new picture")
            for lesson in (path for path in NOTEBOOKS if path.name.startswith(numbers or "")):
                content, places = with_rivals(lesson)
                (folder / lesson.name).write_bytes(content)
                page = open_notebook(browser, address(lesson.name))
                run_all(page)
                cells = page.locator(".jp-CodeCell").all()
                for name, at in places.items():
                    pair = cells[at : at + 2]
                    rounds = [[milliseconds(page, cell) for cell in pair] for _ in range(ROUNDS)]
                    ours, stock = np.median(rounds, axis=(0, 2))
                    ratios.append(stock / ours)
                    times = f"{ours:>6.0f} ms, interact{stock:>6.0f} ms"
                    print(f"  {lesson.name[:2]} {name:<24}{times}{ratios[-1]:>7.1f} ×", flush=True)
                page.close()
    print(f"  median explorer: {median(ratios):.1f} ×")


if __name__ == "__main__":
    main(*sys.argv[1:])
