"""Small notebooks for the deck tests."""

import json
from base64 import b64encode
from io import BytesIO

from bs4 import BeautifulSoup
from PIL import Image

from lessons_lib.decks.export import export_decks
from lessons_lib.decks.plan import Edition, plan_decks
from tests.course import COURSE, replace_in


def text(source, slide_type=None, **fields):
    metadata = {"slideshow": {"slide_type": slide_type}} if slide_type else {}
    return {"cell_type": "markdown", "source": source, "metadata": metadata, **fields}


def code(source, *outputs, slide_type=None, **metadata):
    cell = text(source, slide_type, outputs=list(outputs), execution_count=1 if outputs else None)
    cell["metadata"].update(metadata)
    return {**cell, "cell_type": "code"}


def printed(words):
    return {"output_type": "stream", "name": "stdout", "text": words}


def displayed(data, metadata=None):
    return {"output_type": "display_data", "data": data, "metadata": metadata or {}}


def png(size=(800, 420)):
    file = BytesIO()
    Image.new("RGB", size, "steelblue").save(file, "PNG")
    return file.getvalue()


def figure(alt="A blue field"):
    data = {"image/png": b64encode(png()).decode(), "text/plain": "FINGERPRINT"}
    return displayed(data, {"image/png": {"alt": alt}} if alt else None)


def save(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells)]
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(notebook), "utf-8")
    return path


def export(notebooks, out, *, course=None, core=False, answers=False, handout=False, **options):
    edition = Edition(core=core, answers=answers, handout=handout)
    return list(
        export_decks(plan_decks(course or COURSE.folder, notebooks, edition), out, **options)
    )


def deck_of(folder, *cells, **options):
    """The path of the deck made from these cells."""
    return export([save(folder / "talk.ipynb", *cells)], folder / "out", **options)[0]


def slides_of(deck):
    """The deck's slides, parsed, with the title slide first."""
    page = deck.read_text("utf-8")
    return BeautifulSoup(page[page.index("<main") : page.index("</main>")], "html.parser")(
        "section"
    )


def titles(deck):
    return [slide.select_one(".title").get_text() for slide in slides_of(deck)]


def own_course(folder, *cells, settings="", part="", look=""):
    """A course of one lesson, `talk.ipynb`, in a part called `week`."""
    save(folder / "talk.ipynb", *cells)
    (folder / "course.toml").write_text(
        f'title = "Rents"\n{settings}\n[look]\n{look}\n'
        f'[[parts]]\nname = "week"\ntitle = "Week one"\nlessons = ["talk.ipynb"]\n{part}',
        "utf-8",
    )
    return folder


def table(rows, columns):
    """An output as pandas writes it, with a different number in each cell."""
    head = "".join(f"<th>column_{c}</th>" for c in range(columns))
    body = "".join(
        f"<tr><th>row_{r}</th>{''.join(f'<td>v{r}_{c}_</td>' for c in range(columns))}</tr>\n"
        for r in range(rows)
    )
    html = f"<table><thead><tr><th></th>{head}</tr></thead><tbody>{body}</tbody></table>"
    return displayed({"text/html": html, "text/plain": "a table"})


def long_cells():
    """Cells that no one slide can hold, and the words in them that must all be shown."""
    lines, items, words = ([f"{kind}{n}_" for n in range(count)] for kind, count in
                           [("line", 70), ("item", 30), ("word", 600)])  # fmt: skip
    cells = [
        text("# Talk"),
        text("## Printed"),
        code("count()", printed("\n".join(lines))),
        text("## Code"),
        code("\n".join(f"x = f('{'a' * 4 * n}', code{n}_)" for n in range(40)), printed("ok")),
        text("## Rows"),
        code("df.head(50)", table(50, 3)),
        text("## Columns"),
        code("wide", table(3, 30)),
        text("## Plots"),
        code("for each in three: plot()", figure("a"), figure("b"), figure("c")),
        text("## List\n" + "\n".join(f"1. {item}" for item in items)),
        text("## Words\n" + " ".join(words)),
        text("## Derivation\n\\begin{align}" + "a &= b \\\\ " * 30 + "\\end{align}"),
        text("## Formula\n$$" + "x + " * 60 + "x$$"),
    ]
    values = [f"v{r}_{c}_" for r in range(50) for c in range(30) if r < 3 or c < 3]
    return cells, [*lines, *items, *words, *values, *(f"code{n}_" for n in range(40))]


def course_of_long_titles(folder):
    """A course whose headings and credits no slide can hold, and words that must all be shown."""
    title, heading, lines, credits = ([f"{kind}{n}_" for n in range(count)] for kind, count in
        [("title", 90), ("heading", 400), ("line", 20), ("credit", 40)])  # fmt: skip
    headings = [" ".join(heading), "<br>".join(lines), "語" * 200, "W" * 140, "wide " * 28]
    matrix = "$\\begin{matrix}" + "1 \\\\ " * 20 + "\\end{matrix}$"
    cells = [text(f"# {words}\nText") for words in [*headings, matrix]]
    own_course(folder, *cells, part=f"credits = {json.dumps(credits)}")
    replace_in(folder / "course.toml", "Week one", " ".join(title))
    return [*title, *heading, *lines, *credits]
