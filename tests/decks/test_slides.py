"""From cells to slides."""

from base64 import b64encode

import pytest

from lessons_lib.errors import LessonsError
from tests.decks.making import (
    code,
    deck_of,
    displayed,
    figure,
    png,
    printed,
    slides_of,
    text,
    titles,
)


def only_slide(folder, *cells):
    return slides_of(deck_of(folder, text("# Talk", "slide"), text("## One", "slide"), *cells))[1]


def test_each_slide_type_has_its_place(tmp_path):
    deck = deck_of(
        tmp_path,
        text("Said first", "notes"),
        text("# Talk\nOpening", "slide"),
        text("## One\nShown", "slide"),
        text("Joined", "-"),
        text("Later", "fragment"),
        text("### Aside\nSpoken", "notes"),
        text("Dropped ![](absent.png)", "skip"),
        text("Untitled", "subslide"),
    )
    _, opening, one, _ = slides_of(deck)
    assert titles(deck) == ["Talk", "Talk", "One", "One"]
    assert [step.get_text().split() for step in one.select(".step")] == [
        ["Shown", "Joined"],
        ["Later"],
    ]
    assert one.select_one(".fragment").get_text().strip() == "Later"
    assert "Spoken" in one.aside.get_text() and "Spoken" not in one.div.get_text()
    assert "Said first" in opening.aside.get_text()
    assert "Dropped" not in deck.read_text("utf-8")


def test_a_notebook_without_slide_types_is_split_at_its_headings(tmp_path):
    deck = deck_of(
        tmp_path,
        text("# Talk\n## One\nText\n```python\n# not a heading\n```\nTwo\n---\nMore", ""),
        code("1", printed("1")),
        text('### Three <a id="three"></a>\nEnd'),
    )
    assert titles(deck) == ["Talk", "One", "Two", "Three "]
    assert slides_of(deck)[2].select(".printed")


def test_a_long_section_without_slide_types_continues_under_its_title(tmp_path):
    deck = deck_of(tmp_path, text("# Plots"), *[code("plot()", figure())] * 6)
    assert [len(slide.select("img")) for slide in slides_of(deck)] == [0, 2, 2, 2]


def test_an_optional_section_is_one_badged_column(tmp_path):
    headings = ["# Talk", "## Further: a", "### b", "## Further: c", "### d", "## Back", "### e"]
    slides = slides_of(deck_of(tmp_path, *(text(f"{h}\nText", "slide") for h in headings)))[1:]
    assert [bool(slide.select(".further")) for slide in slides] == [0, 1, 1, 1, 1, 0, 0]
    columns = [slide.parent for slide in slides]
    assert columns[1] is columns[2] and columns[3] is columns[4] and columns[2] is not columns[3]
    assert [column.name for column in columns[5:]] == ["div", "div"]


def test_markup_in_titles_code_and_output_stays_text(tmp_path):
    words = "</script> <b>bold</b> <!-- $5 and $6 {{ 7 }}"
    deck = deck_of(
        tmp_path, text("# The <b> tag </script>\n`$5` or `$6`"), code(words, printed(words))
    )
    slide = slides_of(deck)[1]
    assert titles(deck) == ["The <b> tag </script>"] * 2
    assert [pre.get_text().strip() for pre in slide.select("pre")] == [words, words]
    assert not slide.select("b, svg")


@pytest.mark.parametrize(
    ("source", "words", "formulas"),
    [
        (r"From $5 to $10, or \$3", "From $5 to $10, or $3", []),
        ("It is $5, see `$x`", "It is $5, see $x", []),
        ("$5 for each $x$ and $ y $", "$5 for each  and", ["x", "y"]),
        (r"$2x$ or 2$\sigma$", "or 2", ["2x", r"\sigma"]),
    ],
)
def test_prices_in_prose_are_not_formulas(tmp_path, source, words, formulas):
    slide = only_slide(tmp_path, text(source))
    assert slide.p.get_text().strip() == words
    assert [svg["aria-label"] for svg in slide.select("svg")] == formulas


@pytest.mark.parametrize(
    "source",
    [
        r"Slope $\hat\beta_1 < 0$.",
        r"Then $$a_1 * b_1 * c$$ follows.",
        "$$\n\\begin{aligned} a &= b \\\\[4pt]\n c &= d \\end{aligned}\n$$",
        "\\begin{align}\na &= b \\label{one}\n\\end{align}",
        "| a |\n|---|\n| $x^2$ |",
    ],
)
def test_formulas_are_typeset(tmp_path, source):
    slide = only_slide(tmp_path, text(source))
    assert len(slide.select("svg")) == 1 and slide.select("svg path")
    assert not {"$", "\\"} & set(slide.get_text())


def test_an_escaped_underscore_is_drawn_without_its_backslash(tmp_path):
    escaped, plain = only_slide(tmp_path, text(r"$\text{a\_b}$ $\text{a_b}$")).select("svg")
    assert escaped.contents == plain.contents


@pytest.mark.parametrize("tex", [r"\frac{1}{", r"\nosuch{x}", "x^"])
def test_bad_tex_is_shown_as_written_with_a_warning(tmp_path, capsys, tex):
    assert only_slide(tmp_path, text(f"${tex}$")).code.get_text() == tex
    assert "talk.ipynb, cell 3" in capsys.readouterr().err


def test_figures_have_alt_text_and_no_fingerprint(tmp_path):
    slide = only_slide(
        tmp_path,
        code("first()", figure('A "steep" line'), alt="Unused"),
        code("second()", figure(None), alt="From the cell", tags=["hide-input"]),
    )
    assert [image["alt"] for image in slide.select("img")] == ['A "steep" line', "From the cell"]
    assert "first()" in slide.get_text()
    assert "second" not in slide.get_text() and "FINGERPRINT" not in str(slide)


def test_other_kinds_of_output(tmp_path):
    outputs = [
        printed("\x1b[31m10%\r100%\x1b[0m\n"),
        printed("done\n"),
        {"output_type": "error", "ename": "KeyError", "evalue": "'x'", "traceback": []},
        displayed({"image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg"/>'}),
        displayed({"text/latex": "$x^2$", "text/plain": "x**2"}),
        displayed({"text/html": "<script>draw()</script>", "text/plain": "Tree(depth=2)"}),
        displayed({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider()"}),
    ]
    slide = only_slide(tmp_path, code("run()", *outputs))
    shown = [pre.get_text() for pre in slide.select(".printed")]
    assert shown == ["100%\ndone\nKeyError: 'x'\n", "Tree(depth=2)\n"]
    assert slide.img["src"].startswith("data:image/svg+xml;base64,") and slide.svg
    assert "works in the notebook" in slide.get_text()


def test_a_notebooks_own_images_are_embedded(tmp_path):
    folder = tmp_path / "mes leçons"
    folder.mkdir()
    (folder / "à b.png").write_bytes(png())
    encoded = b64encode(png()).decode()
    source = (
        '![a](<à b.png>) <img src="%C3%A0%20b.png"> ![c](attachment:p%20q.png) '
        f"![d](data:image/png;base64,{encoded})"
    )
    slide = only_slide(folder, text(source, attachments={"p q.png": {"image/png": encoded}}))
    assert [image["src"] for image in slide.select("img")] == [
        f"data:image/png;base64,{encoded}"
    ] * 4


@pytest.mark.parametrize("address", ["absent.png", "attachment:absent.png", "talk.ipynb"])
def test_a_missing_image_is_an_error_that_names_its_cell(tmp_path, address):
    with pytest.raises(LessonsError, match=rf"talk\.ipynb, cell 3: there is no image at {address}"):
        only_slide(tmp_path, text(f"![a]({address})"))


def test_an_image_on_the_web_is_left_out_with_a_warning(tmp_path, capsys):
    slide = only_slide(tmp_path, text("![a](https://example.invalid/a.png)"))
    assert slide.img["src"].startswith("data:image/svg+xml")
    assert "cell 3: the image https://example.invalid/a.png" in capsys.readouterr().err


def test_only_links_to_the_web_stay_links(tmp_path):
    slide = only_slide(tmp_path, text("[a](02_next.ipynb) [b](#top) [c](https://example.invalid)"))
    assert [link.get("href") for link in slide.select("a")] == [
        None,
        None,
        "https://example.invalid",
    ]
