"""Outputs, images and links."""

from base64 import b64encode

import pytest
from bs4 import BeautifulSoup

from lessons_lib.render.context import Context
from lessons_lib.render.markdown import markdown_html
from lessons_lib.render.outputs import MOST_LINES, outputs_html
from tests.decks.making import code, displayed, figure, png, printed, table, text


@pytest.fixture
def reported():
    return []


@pytest.fixture
def show(tmp_path, reported):
    def show(cell, **settings):
        context = Context(tmp_path / "talk.ipynb", report=reported.append, **settings).at(3, cell)
        is_code = cell["cell_type"] == "code"
        html = outputs_html(cell, context) if is_code else markdown_html(cell["source"], context)
        return BeautifulSoup(html, "html.parser")

    return show


def html(page, plain="<IPython.core.display.HTML object>"):
    return code("run()", displayed({"text/html": page, "text/plain": plain}))


def test_each_kind_of_output_takes_its_richest_still_form(show, reported):
    outputs = [
        printed("\x1b[31m10%\r"),
        printed("100%\x1b[0m\ndone\n"),
        {"output_type": "error", "ename": "KeyError", "evalue": "'x'", "traceback": []},
        displayed({"image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg"/>'}),
        displayed({"text/latex": "$x^2$", "text/plain": "x**2"}),
        displayed(
            {"text/html": "<pre>Tree(d=2)</pre><script></script>", "text/plain": "Tree(d=2)"}
        ),
        displayed({"text/html": "<table><td>$5<td>$6</table><button>Go</button><script></script>"}),
    ]
    page = show(code("run()", *outputs))
    shown = [pre.get_text() for pre in page.select(".printed")]
    assert shown == ["100%\ndone\nKeyError: 'x'\n", "Tree(d=2)\n"]
    assert page.img["src"].startswith("data:image/svg+xml;base64,") and page.math
    assert page.select_one(".result").get_text() == "$5$6" and reported == []


@pytest.mark.parametrize(
    "cell",
    [
        code("f", displayed({"application/vnd.plotly.v1+json": {"data": []}})),
        code("f", displayed({"application/vnd.jupyter.widget-view+json": {}})),
        code("f", displayed({"application/javascript": "SOURCE", "text/plain": "<SOURCE object>"})),
        code("f", displayed({"application/pdf": "SOURCE", "text/plain": "<SOURCE at 0x1>"})),
        html("<div id='chart'></div><script>SOURCE</script>", "alt.Chart(SOURCE)"),
        html("<script>SOURCE</script><img id='frame'><input type='range'><label>SOURCE</label>"),
        html('<iframe src="https://example.invalid/SOURCE"></iframe>', "<SOURCE at 0x1>"),
        text('<video controls><source src="SOURCE.mp4">SOURCE</video>'),
        text("![a](https://example.invalid/a.png)"),
        *(text(f"![a]({name})") for name in ("absent.png", "attachment:absent.png", "talk.ipynb")),
    ],
)  # fmt: skip
def test_what_cannot_be_shown_leaves_a_notice_and_is_reported(show, reported, cell):
    page = show(cell)
    assert page.get_text().strip() == page.select_one(".notice").get_text()
    assert "SOURCE" not in str(page) and not page.img
    assert len(reported) == 1 and "talk.ipynb, cell 3: " in reported[0]


@pytest.mark.parametrize("output", [printed("line\n" * 5000), table(4999, 1)])
def test_a_huge_output_is_cut_with_a_mark(show, reported, output):
    page = show(code("run()", output))
    assert page.select_one(".notice").string.startswith(f"{5000 - MOST_LINES:,} more")
    assert len(page("tr") or page.pre.string.splitlines()) == MOST_LINES and len(reported) == 1


@pytest.mark.parametrize("cell", [text, html])
def test_a_drawing_that_is_written_out_becomes_an_image(show, cell):
    page = show(cell('<svg viewBox="0 0 9 9"><title>Dot</title>\n\n<circle r="4"/></svg>'))
    assert page.img["alt"] == "Dot" and not page.get_text().strip()


def test_a_notebooks_own_images_are_embedded(show, tmp_path):
    (tmp_path / "à b.png").write_bytes(png())
    encoded = b64encode(png()).decode()
    source = (
        '![a](<à b.png>) <img src="%C3%A0%20b.png"> ![c](attachment:p%20q.png) '
        f"![d](data:image/png;base64,{encoded})"
    )
    cell = text(source, attachments={"p q.png": {"image/png": encoded}})
    assert [image["src"] for image in show(cell)("img")] == [f"data:image/png;base64,{encoded}"] * 4


def test_pictures_and_links_go_where_the_caller_says(show):
    page = show(code("plot()", figure()), store=lambda kind, content: f"{kind}/{content == png()}")
    assert page.img["src"] == "image/png/True"
    links = text("[a](next.ipynb#Top) [b](javascript:go()) [c](https://example.invalid)")
    web = "https://example.invalid"
    assert [link.get("href") for link in show(links)("a")] == [None, None, web]
    moved = show(links, link=lambda address: address.replace("ipynb", "html"))
    assert [link.get("href") for link in moved("a")] == ["next.html#Top", None, web]
