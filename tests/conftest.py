import json
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def r_values():
    return json.loads((Path(__file__).parent / "reference" / "r_values.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def chromium():
    import shutil

    return shutil.which("chromium") or pytest.skip("no Chromium or Chrome was found")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
