"""A student's first minutes, in a real browser."""

from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.lab import jupyter_lab, open_notebook, run_all

expect.set_options(timeout=60_000)
PIXELS = """async image => {
    const bytes = await (await fetch(image.src)).arrayBuffer();
    return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
}"""


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("lab")
    with jupyter_lab(scratch / "mes leçons", scratch) as address:
        page = open_notebook(browser, address())
        run_all(page)
        yield page
        page.close()


def run_in(page, cell, code):
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Control+Enter")


def settled(page, picture):
    """The picture's content, once the kernel has nothing left to draw."""
    seen = None
    while seen != (seen := picture.get_attribute("src")):
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.wait_for_timeout(700)
    return picture.evaluate(PIXELS)


def test_the_server_wants_its_token(page):
    with pytest.raises(HTTPError, match="403"):
        urlopen(page.url.split("/lab")[0] + "/api/contents")


def test_a_slider_moves_the_picture_and_the_last_position_wins(page):
    picture, handle = page.locator("img.widget-image"), page.locator(".noUi-handle")
    first, address = picture.evaluate(PIXELS), picture.get_attribute("src")
    handle.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", address)
    second = settled(page, picture)
    assert second != first
    for key in ["ArrowRight"] * 12 + ["ArrowLeft"] * 12:
        page.keyboard.press(key)
    assert settled(page, picture) == second


def test_wrong_and_right_answers_get_their_replies_and_are_counted(page):
    cell = page.locator(".jp-CodeCell", has_text='exercise("00-typical-price").check')
    check = 'exercise("00-typical-price").check(bikes[bikes.year >= 2015].selling_price.{}())'
    run_in(page, cell, check.format("mean"))
    expect(cell.locator(".jp-OutputArea")).to_contain_text("Not yet. That is the mean")
    run_in(page, cell, check.format("median"))
    expect(cell.locator(".jp-OutputArea")).to_contain_text("Right.")

    question = page.locator(".lessons-question")
    for choice, reply in [(0, "Not yet. You tuned it"), (1, "Right. Only rows")]:
        question.get_by_role("radio").nth(choice).check()
        question.get_by_role("button", name="Check").click()
        expect(question).to_contain_text(reply)

    tally = page.locator(".jp-CodeCell").last
    run_in(page, tally, "tally()")
    expect(tally).to_contain_text("Solved: 2 of 2")
