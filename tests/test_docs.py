import doctest
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


@pytest.mark.real_data
@pytest.mark.filterwarnings("ignore")
def test_the_python_beside_each_r_call_runs(tmp_path):
    plt.switch_backend("agg")
    page = (ROOT / "docs" / "from-r.md").read_text("utf-8")
    session = doctest.DocTestParser().get_doctest(page, {}, "from-r.md", None, 0)
    result = doctest.DocTestRunner().run(session, clear_globs=False)
    assert result.attempted and not result.failed
    cells = re.findall(r"^\|.*\|(.*)\|$", page, re.MULTILINE)
    calls = [call for cell in cells for call in re.findall("`(.+?)`", cell)]
    assert len(calls) > 40
    variables = session.globs | {"path": tmp_path / "own.csv"}
    variables["path"].write_text("a,b\n1,2\n", "utf-8")
    for call in calls:
        assert eval(call, variables) is not None, call
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
