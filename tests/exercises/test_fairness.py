"""What any exercise accepts and diagnoses, with no word from its author."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from lessons_lib.exercises.mistakes import is_general
from lessons_lib.practice import Lesson, Mistake, Plot


def exercise(right, givens=(), **options):
    lesson = Lesson(**dict(givens))
    solve = right if callable(right) else lambda: right
    lesson.exercise("it", praise="Good.", hints=[], **options)(solve)
    return lesson.items["it"]


@pytest.mark.parametrize(
    ("right", "accepted", "refused"),
    [
        (34567.8, [34567, 34568, 34600, 35000], [34566, 34500, 30000, 34567.3]),
        (0.06242, [0.06, 0.062], [0.1, 0.063, 0.0]),
        (36.6, [37], [36, 40]),
    ],
)
def test_sensible_rounding_is_right(right, accepted, refused):
    assert {exercise(right).verdict(answer).state for answer in accepted} == {"solved"}
    assert {exercise(right).verdict(answer).state for answer in refused} == {"not right yet"}


@pytest.mark.parametrize("container", [np.array, pd.Series, tuple])
def test_a_large_value_does_not_excuse_rounding_a_small_one_away(container):
    slopes = exercise(container([2000.4, 0.5321]))
    assert slopes.verdict([2000, 0.532]).state == "solved"
    assert {slopes.verdict([2000, slope]).state for slope in (0, 1)} == {"not right yet"}


def test_many_values_may_be_rounded_to_the_same_decimals():
    misses = np.append(np.random.default_rng(0).normal(size=50), 0.0004)
    assert exercise(misses).verdict(misses.round(2)).state == "solved"


def test_a_count_may_be_worked_out_in_floats():
    assert exercise(29).verdict(0.29 * 100).state == "solved"
    assert exercise(29).verdict(28.9).state == "not right yet"


@pytest.mark.parametrize(
    "form", [pd.Series.to_frame, pd.Series.reset_index, lambda s: s.to_frame().T]
)
def test_values_in_a_table_are_read_by_their_labels(form):
    right = pd.Series([1.5, 2.5, 3.5], list("abc"))
    assert exercise(right).verdict(form(right[::-1])).state == "solved"
    assert exercise(right).verdict(form(right.set_axis(list("cba")))).state == "not right yet"


def test_a_dictionary_is_judged_entry_by_entry():
    both = exercise({"low": 0.1 + 0.2, "high": np.array([4.321, 5.432])})
    assert both.verdict({"high": [4.32, 5.43], "low": 0.3}).state == "solved"
    assert "look again at `low`" in both.verdict({"low": 0.77, "high": [4.321, 5.432]}).message
    assert "no entry for `high`" in both.verdict({"low": 0.3}).message
    assert exercise({"a": 1.5, "b": 2}).verdict(pd.Series({"b": 2, "a": 1.5})).state == "solved"


def test_a_date_may_be_typed():
    days = pd.Series(pd.to_datetime(["2021-03-04", "2021-03-05"]))
    for answer in (days[0], "2021-03-04", days[0].date(), days[:1], days.to_numpy()[:1]):
        assert exercise(days[0]).verdict(answer).state == "solved"
    for answer in (days[1], "the fourth", 4):
        assert exercise(days[0]).verdict(answer).state == "not right yet"
    table = pd.DataFrame({"day": days, "cases": [1.5, 2.5]})
    assert exercise(table).verdict(table.astype({"day": str})).state == "solved"
    assert "the column `day`" in exercise(table).verdict(table.assign(day=days[0])).message


def test_a_rounded_answer_that_fits_a_mistake_too_is_not_simply_praised():
    close = exercise(0.53812, mistakes=[Mistake("leak", "A leak.", lambda: 0.53791)])
    assert close.verdict(0.54).mistake == "general:rounded"
    assert close.verdict(0.538).state == "solved" and "slip" in close.verdict(0.538).message
    assert close.verdict(0.5379).mistake == "leak"
    assert close.verdict(0.5381).message == "Good."


def test_a_wide_tolerance_neither_hides_a_mistake_nor_invents_one():
    mistakes = [Mistake("near", "Near.", lambda: 10.0537), Mistake("far", "Far.", lambda: 7.1234)]
    wide = exercise(10.01, mistakes=mistakes, tolerance=0.02)
    assert wide.verdict(10.1111).state == "solved"
    assert [wide.verdict(a).mistake for a in (10.0537, 7.1234, 7.1789)] == ["near", "far", None]


PAIR = np.array([3.217, 8.461])


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (-PAIR, "sign"), (PAIR[::-1], "order"), (100 * PAIR, "times-100"), (PAIR / 100, "over-100"),
        (PAIR**2, "squared"), (PAIR**0.5, "rooted"), (np.log(PAIR), "log"), (np.exp(PAIR), "exp"),
        ([3.217, -8.461], "sign"), ([3.217, 5.5], "which-part"), ([3.217], "form"),
    ],
)  # fmt: skip
def test_a_general_mistake_is_named(answer, kind):
    for right in (PAIR, tuple(PAIR)):
        mistake = exercise(right, parts=("the low", "the high")).verdict(answer).mistake
        assert mistake == f"general:{kind}" and is_general(mistake)


def test_a_slip_is_named_only_if_it_accounts_for_all_that_is_wrong():
    assert exercise(tuple(PAIR)).verdict([-3.217, 5.5]).mistake is None


def test_the_wrong_part_column_or_value_is_named():
    verdict = exercise(("OR", 1.234), parts=("the state", "its error")).verdict("OR", 7.7)
    assert verdict.parts == (True, False) and "look again at its error" in verdict.message
    table = pd.DataFrame({"a": PAIR, "b": PAIR + 1})
    assert "again at the column `b`" in exercise(table).verdict(table.assign(b=0.7)).message
    assert "value 3" in exercise(np.arange(6.0)).verdict([0, 1, 9, 3, 4, 5]).message


def test_a_part_that_is_only_near_by_chance_is_not_said_to_stay():
    mistakes = [
        Mistake("both", "Both are off.", lambda: (1.2789, 9.876)),
        Mistake("one", "One is off.", lambda: (1.2345, 8.765)),
        Mistake("said", "The low is right, but not the high.", lambda: (1.2345, 7.654)),
    ]
    wide = exercise(
        (1.2345, 5.678), parts=("the low", "the high"), mistakes=mistakes, tolerance=0.06
    )
    assert wide.verdict(1.2789, 9.876).message == "Both are off."
    assert wide.verdict(1.2345, 8.765).message == "One is off. You can keep the low."
    assert wide.verdict(1.2345, 7.654).message == "The low is right, but not the high."
    assert wide.verdict(1.2789, 6.543).message == "Look again at the high."
    assert "The low can stay" in wide.verdict(1.2345, 6.543).message


def test_an_earlier_series_may_be_read_by_label_or_by_position():
    first = exercise(lambda v: v[0], {"v": lambda: np.zeros(3)}, earlier=["v"])
    mine = pd.Series([5.0, 6.0, 7.0], index=[2, 0, 1])
    assert [first.verdict(a, v=mine).state == "solved" for a in (5, 6, 7)] == [True, True, False]


X, LOW, HIGH = [1, 2, 4], [3.0, 2.0, 1.0], [4.0, 5.0, 6.0]


def drawn(x=X, style="-", **settings):
    ax = Figure().subplots()
    ax.plot(x, LOW, style, label="low")
    ax.plot(x, HIGH, style, label="high")
    ax.set(**{"xlabel": "x", "ylabel": "y", "ylim": (0, 7), **settings})
    ax.legend()
    return ax


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({}, None), ({"xscale": "log"}, None), ({"x": ["1", "2", "4"]}, None),
        ({"x": [0, 1, 2]}, "wrong-x"), ({"style": "o"}, "not-joined"),
        ({"style": "k"}, "no-legend"),
        ({"ylim": (0, 5)}, "cut-off"), ({"xlim": (0, 3)}, "cut-off"),
        ({"ylim": (7, 0)}, "inverted"),
        ({"ylim": (0.5, 7)}, "no-zero"), ({"ylabel": " "}, "no-label"),
    ],
)  # fmt: skip
def test_a_plot_is_judged_as_it_is_seen(changes, kind):
    fault = Plot(drawn(**changes)).fault(X, {"low": LOW, "high": HIGH}, from_zero=True)
    assert (fault and fault.id) == (kind and f"general:plot-{kind}")


def test_a_curve_is_named_by_the_legend_as_drawn_or_by_words_beside_it():
    ax = drawn()
    ax.legend(["high", "low"])
    assert Plot(ax).name(X, LOW) == "high"
    ax.get_legend().remove()
    ax.text(4, 1.1, "beside")
    assert (Plot(ax).name(X, LOW), Plot(ax).name(X, HIGH)) == ("beside", "")
