"""Corrections meet a student's edits, at random and in the cases that matter most."""

import random
from copy import deepcopy
from itertools import count

import pytest

from lessons_lib.workspace.merge import NotTheLesson, as_delivered, merge


def cell(key, source=None, kind="code"):
    return {"id": key, "cell_type": kind, "source": source or key, "metadata": {}}


def sources(cells):
    return [one["source"] for one in cells]


def edited(cells, rng, who, *, repeats_ids):
    cells, fresh = deepcopy(cells), (f"{who}{n}." for n in count())
    for _ in range(rng.randrange(7)):
        at, to, word = rng.randrange(len(cells)), rng.randrange(len(cells)), next(fresh)
        match rng.choice(["edit", "edit", "add", "copy", "move", "delete"]):
            case "edit":
                cells[at]["source"] += f"\n``` {word}"
            case "add":
                cells.insert(to, cell(word, kind=rng.choice(["code", "markdown"])))
            case "copy":
                keeps_id = repeats_ids and rng.random() < 0.5
                cells.insert(to, deepcopy(cells[at]) | ({} if keeps_id else {"id": word}))
            case "move":
                cells.insert(to, cells.pop(at))
            case "delete":
                del cells[at]
    return cells


def test_no_work_is_lost_and_every_correction_arrives():
    for seed in range(3000):
        rng = random.Random(seed)
        old = [cell(f"c{n}.", kind=rng.choice(["code", "markdown"])) for n in range(9)]
        theirs = edited(old, rng, "student", repeats_ids=True)
        course = edited(old, rng, "teacher", repeats_ids=False)
        merged, _ = merge(theirs, as_delivered(old), course)

        kept = [(one["cell_type"], one["source"]) for one in merged]
        typed = [(c["cell_type"], c["source"]) for c in theirs if "student" in c["source"]]
        assert all(kept.count(work) >= typed.count(work) for work in typed), seed
        by_id = {one["id"]: one for one in merged}
        assert len(by_id) == len(merged), seed
        for new in (one for one in course if one not in old):
            before = next((one for one in old if one["id"] == new["id"]), None)
            gone = (one for one in old if one["id"] not in {c["id"] for c in course})
            if pasted := next((one for one in gone if one["source"] == new["source"]), None):
                assert pasted not in theirs or before or by_id[new["id"]] == new, seed
            elif before is None or before in theirs:
                assert by_id[new["id"]] == new, seed
            else:
                assert any(new["source"] in text for text in sources(merged)), seed
        if theirs == old:
            assert merged == course, seed
        if course == old:
            assert sources(merged) == sources(theirs), seed
        assert merge(merged, as_delivered(course), course) == (merged, {}), seed


def test_where_both_changed_theirs_runs_and_the_courses_follows_as_text():
    old = [cell("a", "k = 5"), cell("b")]
    theirs = [cell("a", "k = 7"), cell("mine"), cell("b")]
    merged, changes = merge(
        theirs, as_delivered(old), [cell("a", "k = 10"), cell("new"), cell("b")]
    )
    assert [one["cell_type"] for one in merged] == ["code", "markdown", "code", "code", "code"]
    assert merged[1]["source"].endswith("```python\nk = 10\n```")
    assert sources(merged[:1] + merged[2:]) == ["k = 7", "mine", "new", "b"]
    assert changes == {"kept": 1, "added": 1}


def test_a_second_correction_replaces_the_first_ones_note_unless_the_student_wrote_in_it():
    editions = [[cell("a", f"k = {k}")] for k in (5, 10, 20)]
    once, _ = merge([cell("a", "k = 7")], as_delivered(editions[0]), editions[1])

    def again(cells):
        return sources(merge(cells, as_delivered(editions[1]), editions[2])[0])

    assert len(again(once)) == 2 and "k = 20" in again(once)[1]
    assert again([*editions[1], once[1]]) == ["k = 20"]
    once[1]["source"] += "\nAsk why."
    assert again(once)[2] == once[1]["source"]


def test_work_stays_in_place_when_the_course_gives_its_cells_new_ids():
    check = '\nexercise("one").check(x)'
    old = [cell("a", "k = 5"), cell("b", f"x = ...{check}"), cell("c", "Deleted"), cell("d", "End")]
    theirs = [cell("a", "k = 7"), cell("b", f"x = 1{check}"), cell("mine"), old[3]]
    course = [one | {"id": one["id"].upper()} for one in old]
    course[1]["source"] = f"x = ...  # In km{check}"
    merged, changes = merge(theirs, as_delivered(old), course)
    assert changes == {"kept": 1} and "In km" in merged.pop(2)["source"]
    assert sources(merged) == sources(theirs)
    assert [one["id"] for one in merged] == ["A", "B", "mine", "D"]


def test_run_all_carries_on_past_an_exercise_that_was_dropped():
    old = [cell("a"), cell("b", 'x = ...\nexercise("gone").check(x)')]
    theirs = [
        old[0],
        cell("b", 'x = 1\nexercise("gone").check(x)'),
        cell("c", 'exercise("gone").hint()'),
    ]
    merged, _ = merge(theirs, as_delivered(old), old[:1])
    tags = [one["metadata"].get("tags") for one in merged if one["cell_type"] == "code"]
    assert tags == [None, ["raises-exception"], ["raises-exception"]]


def test_cells_are_found_after_an_editor_has_lost_their_ids():
    old = [cell("a", "Typo", "markdown"), cell("b", 'x = ...\nexercise("one").check(x)')]
    theirs = [cell(None, "Typo", "markdown"), cell(None, 'x = 1\nexercise("one").check(x)')]
    merged, _ = merge(theirs, as_delivered(old), [cell("a", "Mended", "markdown"), old[1]])
    assert [(one["id"], one["source"][:6]) for one in merged] == [("a", "Mended"), ("b", "x = 1\n")]


def test_another_notebook_of_the_same_name_is_not_merged():
    with pytest.raises(NotTheLesson):
        merge([cell("thesis")], as_delivered([cell("a")]), [cell("a", "new")])
