"""What `lessons site` writes for a teacher's own course, and what it leaves alone."""

import json
import os
import sys
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from lessons_lib.archives import read_zip
from lessons_lib.course import read_course
from lessons_lib.site.glossary import entries_in
from lessons_lib.site.handing_out import repository_of
from lessons_lib.site.quotes import curled
from lessons_lib.workspace.colab import first_cell
from lessons_lib.workspace.package import course_zip
from tests.course import COURSE, files_under, replace_in
from tests.site.look import reader, served


@pytest.fixture
def build(lessons, small, tmp_path):
    def run():
        assert lessons("site", "--course", small) == 0
        return tmp_path / "site"

    return run


def add_lesson(course, name, *texts):
    cells = [
        {"cell_type": "markdown", "id": f"c{n}", "metadata": {}, "source": text}
        for n, text in enumerate(texts)
    ]
    (course / name).write_text(json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 5}))
    replace_in(course / "course.toml", "lessons = [", f'lessons = ["{name}", ')


def test_it_hands_out_the_course_and_nothing_private(build, small):
    (small / "marks.csv").write_text("secret")
    site = build()
    assert (site / "course.zip").read_bytes() == course_zip(read_course(small))
    (wheel,) = site.glob("engine/*.whl")
    names = [*map(str, files_under(site)), *read_zip(wheel.read_bytes(), "the wheel")]
    assert [name for name in names if "marks.csv" in name or "solutions" in name] == []


def test_building_again_gives_what_a_first_build_would(build, lessons, small, tmp_path):
    add_lesson(small, "dropped.ipynb", "# Soon gone")
    add_lesson(small, "renamed.ipynb", "# Old title")
    replace_in(small / "course.toml", 'address = ""', 'address = "https://example.org/"')
    site = build()
    assert (site / "colab/dropped.ipynb").exists() and (site / "slides/dropped.html").exists()
    (site / "CNAME").write_text("mine")
    (site / "glossary.txt").write_text("mine too")
    (site / "run.html").unlink()
    replace_in(small / "course.toml", '"dropped.ipynb", ', "")
    build()
    replace_in(small / "cooling_tea.ipynb", "The readings here", "These readings")
    build()
    replace_in(small / "renamed.ipynb", "Old title", "New title")
    build()
    assert "New title" in (site / "cooling_tea.html").read_text("utf-8")
    replace_in(small / "practice/cooling_tea.py", "hints=[", 'hints=["A new hint.", ')
    build()
    assert lessons("site", "--course", small, "--out", "fresh") == 0
    again, fresh = files_under(site), files_under(tmp_path / "fresh")
    different = {str(name) for name in again | fresh if again.get(name) != fresh.get(name)}
    assert different == {"CNAME", "glossary.txt"}
    assert [name for name in again if "dropped" in str(name)] == []
    page = (site / "cooling_tea.html").read_text("utf-8")
    assert "These readings" in page and "A new hint." in page


def test_it_replaces_nobody_s_work(build, lessons, small):
    page = build() / "index.html"
    page.write_text("mine")
    assert "index.html was changed" in lessons("site", "--course", small)
    assert page.read_text() == "mine"
    assert lessons("pack", "--course", small, "--out", "packed/course.zip") == 0
    for out in ("packed", small, small / "data/site"):
        assert "Choose another --out" in lessons("site", "--course", small, "--out", out)


def test_awkward_names_and_text_stay_text(build, small):
    replace_in(small / "course.toml", "My course", "Tea & <script>x</script>")
    links = "[a](cooling_tea.ipynb#The-readings) [b](data/tea.csv) [c](nowhere.txt)"
    add_lesson(small, "index.ipynb", "No title", "## Same", "## Same", links)
    add_lesson(small, "été #1.ipynb", "# The <b> tag", "<script>x</script>\n\n![d](dot.svg)")
    (small / "dot.svg").write_text("<svg>old</svg>")
    build()
    (small / "dot.svg").write_text("<svg>newer</svg>")
    site = build()
    home, page, other = (
        BeautifulSoup((site / name).read_bytes(), "html.parser")
        for name in ("index.html", "index.lesson.html", "été #1.html")
    )
    assert home.h1.text == "Tea & <script>x</script>"
    assert home.select_one(".start")["href"] == "%C3%A9t%C3%A9%20%231.html"
    assert [heading["id"] for heading in page.select("main h2")] == ["same", "same-2"]
    addresses = [link.get("href") for link in page.select("main > p a")]
    assert addresses == ["cooling_tea.html#the-readings", "notebooks/data/tea.csv", None]
    assert other.h1.text == "The <b> tag" and not other.select("main script")
    assert "newer" in (site / other.select_one("main img")["src"]).read_text()


@pytest.mark.parametrize("item", ["<strong>A</strong>: b: c", "<strong>A:</strong> b: c"])
def test_a_term_ends_at_its_first_colon(item):
    assert entries_in(f"<li>{item}</li><li>No term</li>") == [["<strong>A</strong>", "b: c"]]


@pytest.mark.parametrize(
    ("address", "named", "repository"),
    [
        ("https://org.github.io/stats/", None, "org/stats"),
        ("https://org.github.io/", None, "org/org.github.io"),
        ("https://org.github.io/stats/", "", ""),
        ("https://example.org/", None, ""),
        ("https://example.org/", "org/stats", "org/stats"),
        ("", "org/stats", ""),
    ],
)
def test_colab_is_linked_to_only_where_it_can_open_a_notebook(address, named, repository):
    assert repository_of(replace(COURSE, address=address), named) == repository


@pytest.mark.skipif(sys.platform != "linux", reason="it redirects the user's data folder by XDG")
def test_a_published_site_serves_laptops_and_colab(build, lessons, small, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user"))
    monkeypatch.setenv("LESSONS_COURSE", "")
    with served(tmp_path / "site") as address:
        replace_in(small / "course.toml", 'address = ""', f'address = "{address}"')
        site = build()
        assert lessons("start", "--no-lab", "--course", address) == 0
        assert (tmp_path / "my-lessons/data/tea.csv").exists()
        wheel = (site / "colab/requirements.txt").read_text().splitlines()[0]
        assert (site / wheel.removeprefix(address)).exists()
        cell = json.loads((site / "colab/cooling_tea.ipynb").read_bytes())["cells"][0]
        source = "".join(cell["source"])
        assert source == first_cell(read_course(small), with_files=True)["source"]
        exec(source, {})
        assert (tmp_path / "data/tea.csv").read_bytes() == (small / "data/tea.csv").read_bytes()
        (tmp_path / "data/tea.csv").write_text("mine")
        exec(source, {})
    exec(source, {})  # The site has gone.
    assert (tmp_path / "data/tea.csv").read_text() == "mine"
    assert os.environ["LESSONS_COURSE"].startswith(str(tmp_path / "user"))


def test_a_reader_keeps_their_answer_when_the_course_is_published_and_renamed(
    build, small, browser, tmp_path
):
    def after(old, new):
        replace_in(small / "course.toml", old, new)
        page.goto((build() / "cooling_tea.html").as_uri())
        return page.locator(".asked").first

    with reader(browser, tmp_path.as_uri()) as (page, problems):
        form = after("My course", "Tea")
        form.locator(".wrong input").first.check()
        form.get_by_role("button", name="Check").click()
        form = after('address = ""', 'address = "https://example.org/"')
        assert form.locator(".wrong input").first.is_checked()
        form.locator(".right input").check()
        form.get_by_role("button", name="Check").click()
        assert after('"Tea"', '"Hot tea"').locator(".right input").is_checked()
        assert problems == []


def test_quotes_are_curled_in_prose_alone():
    html = """<p class="a">"It's <code>"x"</code>'s" (&#x27;so&#x27;)</p>"""
    assert curled(html) == """<p class="a">“It’s <code>"x"</code>’s” (‘so’)</p>"""


def test_an_exercise_keeps_its_heading_and_given_code_in_its_box(build, small):
    path = small / "cooling_tea.ipynb"
    notebook = json.loads(path.read_bytes())
    cells = notebook["cells"]
    at = next(n for n, cell in enumerate(cells) if "exercise(" in "".join(cell["source"]))
    cells.insert(at, cells[at] | {"id": "given", "source": "sizes_given = [1, 2]", "outputs": []})
    path.write_text(json.dumps(notebook))
    page = BeautifulSoup((build() / "cooling_tea.html").read_bytes(), "html.parser")
    card = page.select_one(".card.exercise")
    assert card.h3 and "sizes_given" in card.text


def test_only_a_page_that_says_to_run_cells_says_where(build, small):
    add_lesson(small, "doing.ipynb", "# Doing\n\nRun the next cell.")
    add_lesson(small, "reading.ipynb", "# Reading\n\nCells divide, and trains run.")
    site = build()
    assert "open the notebook itself" in (site / "doing.html").read_text("utf-8")
    assert "open the notebook itself" not in (site / "reading.html").read_text("utf-8")
