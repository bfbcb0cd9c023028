"""An instructor's deck in a real browser, with every request refused."""

import pytest
from playwright.sync_api import expect

from tests.decks.look import SQUARE, faults, opened, visit
from tests.decks.making import code, deck_of, displayed, figure, printed, text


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
    return page.evaluate("Reveal.getCurrentSlide().querySelector('.title').innerText")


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
        assert page.locator(".slide-number").inner_text().split() == ["5", "/", "5"]


@pytest.mark.parametrize("keys", [["PageDown"], ["Space"], ["Escape", "ArrowRight"]])
def test_a_slider_keeps_the_arrows_and_hands_back_paging(browser, deck, keys):
    with opened(browser, deck) as (page, _):
        press(page, "Tab", "ArrowRight", "Tab")
        slider = page.get_by_role("slider")
        moved = str(int(slider.input_value()) + 1)
        assert press(page, "ArrowRight") == "Move it"
        assert press(page, *keys) == "Further: one"
        assert page.locator("input").input_value() == moved


def test_the_speaker_view_shows_notes_and_drives_the_projector(browser, deck):
    with opened(browser, deck) as (page, problems):
        press(page, "Space")
        expect(page.get_by_text("aloud")).to_be_hidden()
        with page.expect_popup() as popup:
            page.keyboard.press("s")
        notes = popup.value.locator(".speaker-controls-notes")
        expect(notes).to_contain_text("aloud", timeout=30_000)
        expect(notes.locator("svg")).to_be_visible()
        popup.value.frame_locator("#current-slide iframe").get_by_role("slider").fill("0")
        expect(page.get_by_role("slider")).to_have_value("0")
        expect(page.locator("canvas")).to_be_visible()
        assert problems == []


def test_an_overfull_slide_shrinks_and_is_reported(browser, tmp_path):
    wide = "<table><tr>" + "<td>123456789</td>" * 30 + "</tr></table>"
    deck = deck_of(
        tmp_path,
        text("# Tall", "slide"),
        code("count()", printed("line\n" * 80)),
        text("# Wide", "slide"),
        code("table", displayed({"text/html": wide})),
        text("# Crowded\n" + "word " * 200, "slide"),
        code("plot()", figure(), figure(), slide_type="fragment"),
        text("# Formula\n$$" + "x + " * 60 + "x$$", "slide"),
    )
    with opened(browser, deck, SQUARE) as (page, _):
        for slide in list(visit(page))[1:]:
            assert faults(slide)[0].startswith("OVERFULL") and not slide["clipped"], slide
        page.add_style_tag(content=".content { --scale: 1 !important }")
        assert all(slide["clipped"] for slide in list(visit(page))[1:])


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
