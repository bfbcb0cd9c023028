"""PowerPoint files. `tests.long.powerpoint` checks how LibreOffice draws them."""

import sys
from itertools import pairwise
from zipfile import ZipFile

import pytest
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE_TYPE
from pptx.util import Pt

from lessons_lib.errors import LessonsError
from tests.decks.making import (
    code,
    course_of_long_titles,
    export,
    figure,
    long_cells,
    own_course,
    png,
    printed,
    save,
    table,
    text,
)


def presentation(folder, *cells, **options):
    _, file = export([save(folder / "talk.ipynb", *cells)], folder / "out", pptx=True, **options)
    return Presentation(file)


def words(shape):
    if shape.has_text_frame:
        return shape.text_frame.text
    return " ".join(shape.element.xpath(".//a:t/text()"))


def pictures(slide):
    return [shape for shape in slide.shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE]


def alt(picture):
    return picture.element.xpath(".//p:cNvPr/@descr")[0]


def test_text_code_and_tables_are_in_placeholders_and_notes_are_notes(tmp_path):
    _, slide, plot = presentation(
        tmp_path,
        text("# Talk", "slide"),
        text("## The $R^2$\n- **One** $\\hat\\beta_1 = \\frac{a+b}{2}$\n\n$$e = mc^2$$", "slide"),
        code("if x:\n    show()", table(2, 2)),
        text("Say &lt;this> & $x_i$", "notes"),
        code("plot()", figure("A slope"), slide_type="slide", tags=["hide-input"]),
    ).slides
    assert slide.shapes.title.text == "The R2"
    held = [" ".join(words(shape).split()) for shape in slide.placeholders]
    assert {"One β̂1 = (a + b)/2", "if x: show()"} < set(held)
    (grid,) = (shape.table for shape in slide.placeholders if getattr(shape, "has_table", False))
    assert [cell.text for cell in grid.rows[2].cells] == ["row_1", "v1_0_", "v1_1_"]
    assert slide.element.xpath(".//a:rPr[@baseline < 0]/../a:t/text()") == ["1"]
    assert list(map(alt, pictures(slide) + pictures(plot))) == ["Formula: e = mc^2", "A slope"]
    assert slide.notes_slide.notes_text_frame.text == "Say <this> & xi"
    assert all(words(shape) for shape in plot.placeholders)


def test_an_explorer_becomes_a_few_frames_and_a_handout_has_no_notes(tmp_path):
    cells = text("# Move", "slide"), code('explore("first-line")', printed("")), text("A", "notes")
    _, *slides = presentation(tmp_path, *cells, handout=True).slides
    assert 3 <= len({pictures(slide)[0].image.sha1 for slide in slides}) == len(slides) <= 4
    assert not any(slide.has_notes_slide for slide in slides)


@pytest.fixture
def potx(tmp_path):
    """A 4:3 template with a sample slide, whose first layout is not the title slide's."""
    made = Presentation()
    made.slides.add_slide(made.slide_layouts[0]).shapes.title.text = "SAMPLE"
    order = made.slide_master.element.sldLayoutIdLst
    order[:] = order[::-1]
    made.save(tmp_path / "college.pptx")
    with ZipFile(tmp_path / "college.pptx") as old, ZipFile(tmp_path / "college.potx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"presentation.main", b"template.main"))
    return tmp_path / "college.potx"


def test_long_content_continues_whole_within_a_templates_content_box(tmp_path, potx):
    cells, wanted = long_cells()
    made = presentation(tmp_path, *cells, template=potx)
    cover, *slides = made.slides
    assert (made.slide_width, cover.slide_layout.name) == (Pt(720), "Title Slide")
    assert {slide.slide_layout.name for slide in slides} == {"Title and Content"}
    shown = " ".join(words(shape) for slide in made.slides for shape in slide.shapes)
    assert [word for word in wanted if word not in shown] == [] and "SAMPLE" not in shown
    box = slides[0].slide_layout.placeholders[1]
    for slide in slides:
        body = [s for s in slide.shapes if not s.is_placeholder or s.placeholder_format.idx == 1]
        edges = [edge for shape in body for edge in (shape.top, shape.top + shape.height)]
        assert all(a <= b + 100 for a, b in pairwise([box.top, *edges, box.top + box.height]))
        assert max(shape.left + shape.width for shape in body) <= box.left + box.width + 100
        assert min(map(int, slide.element.xpath(".//@sz[. > 0]")), default=1200) >= 1200


def test_long_titles_and_credits_are_whole_and_outgrow_no_box(tmp_path):
    wanted = course_of_long_titles(tmp_path)
    slides = Presentation(export([], tmp_path / "out", course=tmp_path, pptx=True)[1]).slides
    shown = " ".join(words(shape) for slide in slides for shape in slide.shapes)
    assert [word for word in wanted if word not in shown] == []
    for slide in slides:
        assert len(slide.shapes.title.text) < 160
        boxes = sorted((s.top, s.top + s.height) for s in slide.shapes if s.top < Pt(500))
        assert all(above[1] <= below[0] + 100 for above, below in pairwise([*boxes, [Pt(508)]]))


def test_the_plain_template_has_the_courses_colour_logo_and_teacher(tmp_path):
    (tmp_path / "logo.png").write_bytes(png((200, 50)))
    look = 'accent = "#990033"\nlogo = "logo.png"'
    own_course(tmp_path, text("# Talk\nText"), settings='teacher = "A Teacher"', look=look)
    _, file = export([], tmp_path / "out", course=tmp_path, pptx=True)
    cover, slide = Presentation(file).slides
    assert [words(shape) for shape in cover.placeholders] == ["Week one", "Rents\nA Teacher"]
    assert list(map(alt, pictures(cover) + pictures(slide))) == ["Logo of Rents"] * 2
    assert b'<a:accent1><a:srgbClr val="990033"' in ZipFile(file).read("ppt/theme/theme1.xml")


def test_a_template_that_cannot_be_used_is_named_and_nothing_is_written(tmp_path):
    bare = Presentation()
    for layout in list(bare.slide_layouts)[:-5] + list(bare.slide_layouts)[-4:]:
        bare.slide_layouts.remove(layout)
    bare.save(tmp_path / "bare.pptx")
    (tmp_path / "old.ppt").write_bytes(b"\xd0\xcf\x11\xe0")
    for name, message in [("bare.pptx", "has no layout"), ("old.ppt", "is not a PowerPoint file")]:
        with pytest.raises(LessonsError, match=f"{name} {message}"):
            presentation(tmp_path, text("# Talk"), template=tmp_path / name)
    assert not (tmp_path / "out").exists()


def test_without_the_extra_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("lessons_lib.decks.powerpoint")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    with pytest.raises(LessonsError, match="--extra pptx"):
        presentation(tmp_path, text("# Talk"))
