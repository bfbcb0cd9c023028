"""The checking mechanism, on a small lesson of its own."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

from lessons_lib import exercise
from lessons_lib.errors import LessonsError
from lessons_lib.exercises.replies import Reply
from lessons_lib.practice import Lesson, Mistake

lesson = Lesson()
WORDS = {"praise": "Good.", "hints": ["A little.", "A lot."]}


@lesson.given
def sides():
    return pd.Series([2.0, 3.0, 5.0], index=["a", "b", "c"])


@lesson.exercise(
    "roots",
    earlier=["sides"],
    mistakes=[Mistake("squared", "Squared.", lambda right: right**2)],
    **WORDS,
)
def roots(sides):
    # One for each side.
    roots: pd.Series = np.sqrt(sides)
    return roots


@lesson.exercise("table", **WORDS)
def table(sides):
    return pd.DataFrame({"m": [1, 2, 3], "error": sides.to_numpy()})


@lesson.exercise(
    "total",
    earlier=["sides"],
    mistakes=[Mistake("mean", "A mean.", lambda: np.mean)],
    trials=lambda sides: [(sides,), (sides * 2,)],
    **WORDS,
)
def total():
    def total(
        values: pd.Series,
        start: float = 0,
    ) -> float:  # A comment may end a header.
        return start + values.sum()

    return total


ROOTS, TABLE, TOTAL = lesson.items.values()
RIGHT = np.sqrt(sides())


@pytest.mark.parametrize(
    "answer",
    [
        RIGHT, RIGHT[::-1], RIGHT.to_dict(), RIGHT.tolist(), tuple(RIGHT), RIGHT.to_frame(),
        RIGHT.reset_index(drop=True), RIGHT.to_numpy(np.float32), RIGHT.round(2),
        RIGHT.astype("Float64"), dict(enumerate(RIGHT)),
    ],
)  # fmt: skip
def test_any_container_of_the_right_values_passes(answer):
    before = deepcopy(answer)
    assert ROOTS.verdict(answer).state == "solved"
    assert repr(answer) == repr(before)


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (sides(), "Squared."),
        (None, "`return` missing"),
        ("1.41", "needs 3 numbers, and you gave the text '1.41'"),
        (["1.41", "1.73", "2.24"], "needs 3 numbers"),
        ([1, 2], "needs 3 numbers, and you gave [1, 2]"),
        (np.ones((3, 3)), "an array of shape (3, 3)"),
        ([1, np.nan, 2], "missing value"),
        ([1, ..., 2], "still `...`"),
        (RIGHT.round(0), "rounded too far"),
        (RIGHT * 1.001, "not it"),
        (RIGHT.mean, "a function"),
    ],
)
def test_a_wrong_answer_is_described(answer, reply):
    assert reply in str(ROOTS.verdict(answer))
    assert ROOTS.verdict(answer).state == "not right yet"


def test_a_table_is_read_by_its_column_names():
    right = table(sides())
    for answer in (right[["error", "m"]], right.set_index("m"), right.assign(more=1)):
        assert TABLE.verdict(answer).state == "solved"
    assert "no column `error`" in TABLE.verdict(right[["m"]]).message
    assert "2 rows" in TABLE.verdict(right[:2]).message


def test_a_function_is_tried_on_several_inputs():
    assert TOTAL.verdict(sum).state == "solved"
    assert TOTAL.verdict(lambda values: sum(values) / 3).message == "A mean."
    assert (
        "Called with [4, 6, 10], it returns 11" in TOTAL.verdict(lambda v: 9 + min(v) // 2).message
    )
    assert "function itself" in TOTAL.verdict(10).message
    assert TOTAL.verdict(lambda values: ...).state == "not attempted"


def test_a_function_that_raises_is_shown_its_own_line():
    def broken(values):
        return values["missing"]

    reply = TOTAL.verdict(broken).message
    assert 'at `return values["missing"]`' in reply and "KeyError" in reply


def test_earlier_results_replace_the_givens_and_are_not_changed():
    def spoils(values):
        result, values[:] = values.sum(), 0
        return result

    mine = pd.Series([4.0, 9.0])
    assert ROOTS.verdict([2, 3], sides=mine).state == "solved"
    assert TOTAL.verdict(spoils, sides=mine).state == "solved"
    assert mine.tolist() == [4, 9]
    assert "`sides` is still `...`" in ROOTS.verdict([2, 3], sides=...).message
    assert TOTAL.verdict(lambda values: ..., sides=...).state == "not attempted"
    assert "your `sides`" in ROOTS.verdict([2, 3], sides="text").message


def test_only_declared_earlier_steps_can_be_handed_over():
    verdict = TABLE.verdict(table(sides() * 0), sides=sides() * 0)
    assert verdict.state == "cannot be checked" and "not `sides`" in verdict.message


def test_a_verdict_carries_the_id_of_its_mistake():
    assert [ROOTS.verdict(answer).mistake for answer in (sides(), RIGHT, [9, 9, 9])] == [
        "squared",
        None,
        None,
    ]


@pytest.mark.parametrize("error", [LessonsError("rents.csv is damaged."), KeyError("rents")])
def test_our_failure_is_not_blamed_on_the_student(monkeypatch, error):
    def broken():
        raise error

    monkeypatch.setitem(lesson.givens, "sides", broken)
    for verdict in (ROOTS.verdict(RIGHT), TOTAL.verdict(sum)):
        assert verdict.state == "cannot be checked" and "rents" in verdict.message
        assert "Not yet" not in str(verdict)


def test_what_a_students_function_prints_is_not_passed_on(capsys):
    assert TOTAL.verdict(lambda values: print("x" * 10_000) or sum(values)).state == "solved"
    assert capsys.readouterr().out == ""


def test_an_iterator_is_not_used_up():
    values = iter(RIGHT)
    assert ROOTS.verdict(values).state == "not right yet"
    assert len(list(values)) == 3


def test_hints_come_one_at_a_time_and_the_solution_is_the_body(capsys):
    ROOTS.hint()
    assert "A lot." not in capsys.readouterr().out
    ROOTS.hint()
    assert "Hint 2 of 2: A lot." in capsys.readouterr().out
    assert ROOTS.code == "# One for each side.\nroots = np.sqrt(sides)"
    assert TOTAL.code == "def total(values, start=0):\n    return start + values.sum()"


def test_a_students_text_stays_text():
    assert "<script>" not in Reply("note", "`<script>` and <script>").html()


@pytest.mark.parametrize("name", ["00-fair-test", "00-nothing", "nothing"])
def test_an_unknown_name_is_a_clear_error(name):
    with pytest.raises(LessonsError, match="There is no exercise"):
        exercise(name)
