"""Work folders of earlier releases run as they are, and take corrections."""

import json
import re

import pytest

from lessons_lib.notebook_file import read_notebook
from lessons_lib.workspace.merge import as_delivered, digest
from tests.course import COURSE, NOTEBOOKS, each_lesson, files_under
from tests.releases import COMMITS, checkout, old_work_folder, run_and_count, tally_in

RELEASED = json.loads((COURSE.folder / "stored" / "released.json").read_bytes())["lessons"]
# Cells that were taken out on purpose. A student who changed one keeps it.
REMOVED = set()


@each_lesson
def test_cells_keep_their_ids(lesson):
    now = as_delivered(read_notebook(lesson)["cells"])
    for cells in RELEASED.get(lesson.name, {}).values():
        assert cells.keys() - now.keys() - REMOVED == set()


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_releases_that_kept_no_record_have_their_digests_stored(release):
    lessons = list(checkout(release).glob("notebooks/*.ipynb"))
    assert len(lessons) == 11
    for path in lessons:
        assert as_delivered(read_notebook(path)["cells"]) in RELEASED[path.name].values()


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize("release", COMMITS)
def test_an_update_keeps_each_answer_and_brings_all_else(lessons, tmp_path, release, started):
    folder = old_work_folder(release, tmp_path / "my-lessons")
    before = {path.name: read_notebook(path)["cells"] for path in folder.glob("*.ipynb")}
    assert not started or lessons("start", "--no-lab") == 0
    assert lessons("update") == 0
    for lesson in NOTEBOOKS:
        mine = {c["id"]: digest(c) for c in before.get(lesson.name, []) if "# Mine" in c["source"]}
        cells = [c for c in read_notebook(folder / lesson.name)["cells"] if c["id"][:5] != "note-"]
        expected = as_delivered(read_notebook(lesson)["cells"]) | mine
        assert list(as_delivered(cells).items()) == list(expected.items())
    updated = files_under(folder)
    assert lessons("update") == 0 and files_under(folder) == updated


def test_progress_is_counted_before_and_after_an_update(lessons, tmp_path):
    def solved_and_opened():
        course, *rows = tally_in(folder)
        opened = re.findall(r"(\d+) with the solution opened", "\n".join(rows))
        return int(re.findall(r"\d+", course)[0]), sum(map(int, opened))

    folder = old_work_folder("format 2", tmp_path / "my-lessons")
    saved = files_under(folder / ".lessons/progress")
    assert solved_and_opened() == (68, 76)
    assert lessons("update") == 0
    assert solved_and_opened() == (68, 76) and files_under(folder / ".lessons/progress") == saved


def test_answers_are_accepted_before_and_after_an_update(lessons, tmp_path):
    """`python -m tests.long.old_folders` does this for every notebook of each release."""
    old, new = (old_work_folder("0.2.0", tmp_path / name) for name in ("old", "new"))
    assert lessons("update", new) == 0
    for folder in (old, new):
        assert run_and_count(folder.glob("10_*")) == {"10_your_own_data.ipynb": 0}
