import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def r_values():
    return json.loads((Path(__file__).parent / "reference" / "r_values.json").read_text("utf-8"))
