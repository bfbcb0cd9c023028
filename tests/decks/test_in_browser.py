"""An instructor's deck in a real browser, with every request refused."""

import shutil
from io import BytesIO

import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from tests.course import SMALL_COURSE, replace_in
from tests.decks.look import SMALLEST_TEXT, SQUARE, faults, opened, visit
from tests.decks.making import (
    code,
    course_of_long_titles,
    deck_of,
    displayed,
    export,
    long_cells,
    own_course,
    png,
    printed,
    text,
)


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    return deck_of(
        tmp_path_factory.mktemp("à voir"),
        text("# Talk", "slide"),
        text("## Move it", "slide"),
        code('explore("first-line")', printed("")),
        text("Say $x^2$ aloud", "notes"),
        text("## Further: one\nText", "slide"),
        text("### Two\nText", "slide"),
        text("## Last\nNow", "slide"),
        text("Later", "fragment"),
    )


def title(page):
    return page.evaluate("Deck.current.querySelector('.title').innerText")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return title(page)


def test_right_skips_an_optional_section_and_space_walks_through_it(browser, deck):
    with opened(browser, deck) as (page, _):
        assert press(page, "ArrowRight", "ArrowRight") == "Further: one"
        assert press(page, "Space") == "Two"
        assert press(page, "ArrowUp", "ArrowRight") == "Last"
        expect(page.locator(".fragment")).to_be_hidden()
        assert press(page, "Space") == "Last"
        expect(page.locator(".fragment")).to_be_visible()
        assert page.locator(".current .number").inner_text() == "5 / 5"
        page.reload()
        expect(page.locator(".current .title")).to_have_text("Last")


@pytest.mark.parametrize("keys", [["PageDown"], ["Space"], ["Escape", "ArrowRight"]])
def test_a_slider_keeps_the_arrows_and_hands_back_paging(browser, deck, keys):
    with opened(browser, deck) as (page, _):
        press(page, "Tab", "ArrowRight", "Tab")
        slider = page.get_by_role("slider")
        moved = str(int(slider.input_value()) + 1)
        assert press(page, "ArrowRight") == "Move it"
        assert press(page, *keys) == "Further: one"
        assert page.locator(".sliders input").input_value() == moved


def test_overview_and_going_to_a_number(browser, deck):
    with opened(browser, deck) as (page, problems):
        assert press(page, "g", "4", "Enter") == "Two"
        assert press(page, "Escape", "ArrowLeft") == "Further: one"
        expect(page.locator(".slide:visible")).to_have_count(5)
        page.locator(".slide").nth(1).click()
        expect(page.locator(".slide:visible .title")).to_have_text("Move it")
        press(page, "f")
        page.wait_for_function("() => document.fullscreenElement")
        assert problems == []


def test_the_two_windows_follow_each_other(browser, deck):
    with opened(browser, deck) as (page, problems):
        press(page, "Space")
        page.get_by_role("slider").fill("1")
        expect(page.get_by_text("aloud")).to_be_hidden()
        with page.expect_popup() as popup:
            page.keyboard.press("s")
        speaker = popup.value
        expect(speaker.locator(".said")).to_contain_text("aloud", timeout=30_000)
        expect(speaker.locator(".said svg")).to_be_visible()
        expect(speaker.get_by_role("slider")).to_have_value("1")
        for value, moved, follows in [("2", page, speaker), ("0", speaker, page)]:
            moved.get_by_role("slider").fill(value)
            expect(follows.get_by_role("slider")).to_have_value(value)
            expect(follows.locator(".current canvas")).to_be_visible()

        press(speaker, "PageDown")
        expect(page.locator(".current .title")).to_have_text("Further: one")
        expect(speaker.locator(".upcoming .title")).to_have_text("Last")
        expect(speaker.locator(".otherwise")).to_have_text("Space goes to: Two")
        page.reload()
        expect(page.locator(".sliders input")).to_have_value("0", timeout=30_000)
        press(page, "ArrowRight")
        expect(speaker.locator(".current .title")).to_have_text("Last")
        assert problems == []


def test_on_a_phone_only_a_swipe_or_an_arrow_turns_the_slide(browser, deck):
    with opened(browser, deck, (844, 390), has_touch=True, is_mobile=True) as (page, problems):
        device = page.context.new_cdp_session(page)

        def drag(*fingers):
            """Each finger goes from one x to another, at a y."""
            for step in range(9):
                points = [{"x": a + (b - a) * step / 8, "y": y} for a, b, y in fingers]
                kind = "touchMove" if step else "touchStart"
                device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return title(page)

        assert drag((500, 300, 200)) == "Move it"
        slider = page.get_by_role("slider")
        box = slider.bounding_box()
        assert drag((box["x"] + box["width"] - 8, box["x"], box["y"] + 20)) == "Move it"
        expect(slider).to_have_value("0")
        assert [drag((500, 300, 200)) for _ in range(2)] == ["Further: one", "Two"]
        assert drag((300, 500, 200)) == "Further: one"
        expect(page.locator(".arrows")).to_have_css("opacity", "1")
        page.get_by_label("Next").tap()
        expect(page.locator(".current .title")).to_have_text("Two")

        assert drag((400, 200, 200), (440, 640, 200)) == "Two"
        page.wait_for_function("() => visualViewport.scale > 1.2")
        assert drag((500, 300, 200)) == "Two"  # Zoomed in, a drag looks around.
        assert problems == []


def test_long_content_continues_whole_and_readable(browser, tmp_path):
    cells, words = long_cells()
    with opened(browser, deck_of(tmp_path, *cells), SQUARE) as (page, problems):
        slides = list(visit(page))
        assert [s["number"] for s in slides if s["clipped"] or s["notices"] or s["empty"]] == []
        assert min(slide["smallest"] for slide in slides) >= SMALLEST_TEXT
        shown = "".join(slide["text"] for slide in slides)
        assert [word for word in words if word not in shown] == []
        assert [s["title"] for s in slides].count("Plots") == 3
        assert all("column_0" in s["text"] for s in slides if s["title"] == "Rows")
        last_list = page.locator("ol").last
        assert last_list.evaluate("list => list.start + list.children.length") == 31
        assert problems == []


def test_a_heading_too_long_for_a_title_is_given_whole_below(browser, tmp_path):
    words = course_of_long_titles(tmp_path)
    with opened(browser, *export([], tmp_path / "out", course=tmp_path)) as (page, _):
        slides = list(visit(page))
    assert [s["number"] for s in slides if s["clipped"] or s["notices"] or s["empty"]] == []
    shown = "".join(slide["text"] for slide in slides)
    assert [word for word in words if word not in shown] == []


def test_an_explorer_with_six_sliders_fits_its_slide(browser, tmp_path):
    small = shutil.copytree(SMALL_COURSE, tmp_path / "course")
    module = small / "practice/cooling_tea.py"
    others = "".join(f', "k{n}": slider("Setting {n}", [0, 1], start=0)' for n in range(5))
    replace_in(module, "range(4, 25), start=6)", f"[4, 6], start=6){others}")
    replace_in(module, "def draw(minutes: int)", "def draw(minutes: int, **_: int)")
    with opened(browser, *export([], tmp_path / "out", course=small)) as (page, _):
        (slide,) = (slide for slide in visit(page) if "Setting 4" in slide["text"])
    assert not slide["clipped"] and slide["notices"] == []


def test_a_row_taller_than_a_slide_continues_as_text(browser, tmp_path):
    words = [f"word{n}_" for n in range(400)]
    table = f"| Who | Said |\n|-|-|\n| Ann | {' '.join(words)} |\n| Bo | {'z' * 300} |"
    with opened(browser, deck_of(tmp_path, text(f"# Tall\n{table}\n\nAfter"))) as (page, _):
        slides = list(visit(page))
        assert [s["number"] for s in slides if s["clipped"] or s["notices"] or s["empty"]] == []
        shown = "".join(slide["text"] for slide in slides)
        assert [w for w in [*words, "Who: Ann", "Who: Bo", "After"] if w not in shown] == []
        assert shown.count("z") == 300


def test_a_large_formula_stays_whole_and_readable(browser, tmp_path):
    wide = " + ".join(["x y z"] * 25)
    formulas = [rf"\frac{{{wide}}}{{2}}", r"A = \begin{bmatrix}" + r"1 \\" * 25 + r"\end{bmatrix}"]
    cells = [text(f"# Large\n$${tex}$$") for tex in formulas]
    cells += [text("# In a table\n|a|b|c|\n|-|-|-|\n" + f"|${'w' * 35}$" * 3 + "|")]
    with opened(browser, deck_of(tmp_path, *cells)) as (page, _):
        slides = list(visit(page))
        assert [s["number"] for s in slides if s["clipped"] or s["notices"] or s["empty"]] == []
        assert min(slide["smallest"] for slide in slides) >= SMALLEST_TEXT
        assert page.locator(".formula svg path").count() >= 99 + 27 + 105


def test_an_interactive_plot_leaves_a_notice_and_small_print_stays_readable(browser, tmp_path):
    plot = displayed({"application/vnd.plotly.v1+json": {}, "text/html": "<div></div><script>"})
    small = (
        '<font size="1">a</font> <span style="font-size: 6px">b</span> <small><sub>c</sub></small>'
    )
    with opened(browser, deck_of(tmp_path, text(f"# Talk\n{small}"), code("f", plot))) as (page, _):
        _, slide = visit(page)
        assert slide["notices"] == ["This interactive plot works only in the notebook."]
        assert slide["smallest"] >= SMALLEST_TEXT


def test_a_deck_shows_its_logo_and_uses_only_its_own_fonts(browser, tmp_path):
    (tmp_path / "logo.png").write_bytes(png((200, 50)))
    own_course(tmp_path, text("# Talk\nA *β* and `x`, $y^2$"), look='logo = "logo.png"')
    with opened(browser, export([], tmp_path / "out", course=tmp_path)[0]) as (page, problems):
        logo = Image.open(BytesIO(page.get_by_label("Logo of Rents").screenshot()))
        assert logo.convert("RGB").getpixel((20, 20)) == ImageColor.getrgb("steelblue")
        press(page, "Space")
        expect(page.get_by_role("math")).to_have_count(1)
        tools = page.context.new_cdp_session(page)
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        tools.send("CSS.enable")
        for selector in (".current .title", ".current em", ".current code"):
            node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
            fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
            assert fonts and all(font["isCustomFont"] for font in fonts)
        assert problems == []


def test_a_typical_slide_needs_no_shrinking(browser, tmp_path):
    lines = "\n".join(["x" * 88] * 10)
    cells = text("# Code\n" + "seven " * 35, "slide"), code(lines, printed("out\n" * 3))
    with opened(browser, deck_of(tmp_path, *cells)) as (page, _):
        assert faults(list(visit(page))[1]) == []


def test_a_notebooks_html_runs_nothing_and_fetches_nothing(browser, tmp_path):
    html = """<b>Kept</b></div></section><script>window.ran = 1</script>
    <style>.page { display: none }</style><iframe src="https://example.invalid"></iframe>
    <img src="https://example.invalid/a.png" onload="window.ran = 1">
    <p style="background: url(https://example.invalid/b.png)">Styled</p>
    <a href="javascript:window.ran = 1">Link</a>""".replace("    ", "")
    cells = text(f"# Talk\n{html}", "slide"), code("page", displayed({"text/html": html}))
    with opened(browser, deck_of(tmp_path, *cells)) as (page, problems):
        assert len(list(visit(page))) == 2
        page.get_by_text("Link").first.click()
        expect(page.locator(".page b:visible")).to_have_count(2)
        assert page.evaluate("window.ran") is None
        assert problems == []


def test_right_passes_over_a_coding_exercise(browser, tmp_path):
    deck = deck_of(
        tmp_path,
        text("## Before\nText", "slide"),
        text("### Exercise: price\nText", "slide"),
        code('exercise("00-typical-price").check(...)', printed("")),
        text("## After\nText", "slide"),
    )
    with opened(browser, deck) as (page, _):
        assert press(page, "ArrowRight", "Space") == "Exercise: price"
        assert press(page, "ArrowUp", "ArrowRight") == "After"


def test_a_short_output_stays_with_its_code(browser, tmp_path):
    cells = [code(f"ask_{n}()\n" * (1 + n % 3), printed(f"reply_{n}_\n" * 3)) for n in range(9)]
    with opened(browser, deck_of(tmp_path, text("# Talk"), *cells)) as (page, _):
        shown = [slide["text"] for slide in visit(page)]
        assert len(shown) > 3
        assert all((f"ask_{n}" in s) == (f"reply_{n}" in s) for s in shown for n in range(9))
