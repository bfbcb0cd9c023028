"""Key press to new picture in real JupyterLab: each explorer, and its drawing under `interact`."""

import tempfile
from pathlib import Path
from statistics import median

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import numpy as np
from ipywidgets import interact
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import sync_playwright

from lessons_lib.decks.pdf import find_chromium
from lessons_lib.explorers.canvas import HEIGHT, WIDTH
from lessons_lib.explorers.live import control_widget
from lessons_lib.figures.style import HOUSE_STYLE
from tests.course import scenes
from tests.lab import jupyter_lab, open_notebook, run_all

ROUNDS, PRESSES = 3, 8  # The cells take turns, so that a busy moment slows each of them alike.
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


def plain_scatter():
    x, y = np.random.default_rng(0).normal(size=(2, 500))

    @interact(size=(5, 40))
    def redraw(size):
        plt.scatter(x, y, s=size)
        plt.show()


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


def main():
    names = list(scenes())
    sources = [
        f"import sys; sys.path.append({str(Path.cwd())!r})\n"
        "from lessons_lib import explore\n"
        "from tests.benchmarks.bench_explorers import plain_scatter, under_interact\n"
        "plain_scatter()",
        *(f"{call}({name!r})" for name in names for call in ("explore", "under_interact")),
    ]
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "work")
        folder.mkdir()
        notebook = new_notebook(cells=list(map(new_code_cell, sources)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, folder / "race.ipynb")
        with jupyter_lab(folder, Path(scratch)) as address:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            page = open_notebook(browser, address("race.ipynb"))
            run_all(page)
            cells = page.locator(".jp-CodeCell").all()
            rounds = [[milliseconds(page, cell) for cell in cells] for _ in range(ROUNDS)]
    plain, *delays = np.median(rounds, axis=(0, 2))
    print(f"\nKey press to new picture (a plain scatter plot under interact: {plain:.0f} ms)")
    ratios = []
    for name, ours, stock in zip(names, delays[::2], delays[1::2], strict=True):
        ratios.append(stock / ours)
        print(f"  {name:<24}{ours:>6.0f} ms, interact{stock:>6.0f} ms{ratios[-1]:>7.1f} ×")
    print(f"  median explorer: {median(ratios):.1f} ×")


if __name__ == "__main__":
    main()
