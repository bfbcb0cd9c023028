import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

from lessons_lib.grading.assignment import Assignment, Item
from lessons_lib.grading.classmates import whose
from lessons_lib.grading.marking import mark_answers
from lessons_lib.grading.values import Unrecordable, decode, encode
from lessons_lib.grading.variant import Variant
from lessons_lib.grading.work import Answer
from lessons_lib.practice import Lesson, Mistake
from tests.grading.classroom import EXAMPLE

lesson = Lesson()
exercise = partial(lesson.exercise, praise="", hints=[])
SMALL = Mistake("small", "Too small.", when=lambda answer: answer < 0.001)


@exercise("count", mistakes=[Mistake("one-short", "", lambda right: right - 1)])
def count(minutes):
    return len(minutes)


@exercise(
    "spread",
    trials=lambda miss_trials: [trial[:1] for trial in miss_trials],
    mistakes=[Mistake("over-n", "", lambda: np.std)],
)
def spread():
    return partial(np.std, ddof=1)


@lesson.given
def readings(cup, count):
    if count > 1000:
        pytest.fail("A real solution might never end.")
    return cup["celsius"].to_numpy()[:count]


@exercise("se", mistakes=[SMALL])
def se(readings, spread):
    return spread(readings) / np.sqrt(len(readings))


@exercise("margin", also=[lambda se: 1.96 * se])
def margin(se):
    return 2.131 * se


@exercise("limits", parts=("low", "high"))
def limits(cup, margin):
    return cup["celsius"].mean() - margin, cup["celsius"].mean() + margin


ITEMS = {name: Item(task, 2, "") for name, task in lesson.items.items()}
STEPS = Assignment(EXAMPLE.folder, "steps", "", 1, ITEMS, lesson, EXAMPLE.notebook)
DATA = Variant(STEPS, "ann").data
X = DATA["cup"]["celsius"].to_numpy()


def states(n=16, sd=spread(), t=2.131, **given):  # noqa: B008
    """Each item's state and points, for a student who goes on from their own answers."""
    own = {"count": n, "se": given.get("se", sd(X[:n]) / np.sqrt(n))}
    own["margin"] = given.get("margin", t * own["se"])
    own["limits"] = given.get("limits", (X.mean() - own["margin"], X.mean() + own["margin"]))
    answers = {name: Answer([value], "ann") for name, value in own.items()}
    answers["spread"] = Answer([sd(trial[0]) for trial in DATA["miss_trials"]], "ann")
    marks = mark_answers(STEPS, answers, partial(Variant, STEPS))
    return [f"{mark.state} {mark.points:g}" for mark in marks.values()]


RIGHT, FOLLOWED, MISTAKE = "right 2", "followed through 2", "mistake 0"
WRONG, UNDECIDED = "wrong 0", "undecided 0"


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        ({}, [RIGHT] * 5),
        ({"t": 1.96}, [RIGHT] * 5),
        ({"se": round(se(X, spread()), 2)}, [RIGHT] * 5),
        ({"n": 15}, [MISTAKE, RIGHT, FOLLOWED, FOLLOWED, FOLLOWED]),
        ({"sd": np.std}, [RIGHT, MISTAKE, FOLLOWED, FOLLOWED, FOLLOWED]),
        ({"n": 15, "sd": np.std}, [MISTAKE, MISTAKE, FOLLOWED, FOLLOWED, FOLLOWED]),
        ({"n": 15, "se": se(X, spread())}, [MISTAKE, RIGHT, RIGHT, RIGHT, RIGHT]),
        ({"se": se(X, spread()) ** 2}, [RIGHT, RIGHT, MISTAKE, FOLLOWED, FOLLOWED]),
        ({"sd": np.std, "t": -2.131}, [RIGHT, MISTAKE, FOLLOWED, MISTAKE, FOLLOWED]),
        ({"se": round(se(X, spread()), 1)}, [RIGHT, RIGHT, UNDECIDED, UNDECIDED, UNDECIDED]),
        ({"se": 1.2345}, [RIGHT, RIGHT, WRONG, UNDECIDED, UNDECIDED]),
        ({"se": 0.00012345}, [RIGHT, RIGHT, WRONG, UNDECIDED, UNDECIDED]),
        ({"se": 1.2345, "margin": 77.7, "limits": (1, 2)}, [RIGHT, RIGHT, WRONG, WRONG, WRONG]),
        ({"se": np.nan}, [RIGHT, RIGHT, WRONG, WRONG, WRONG]),
        ({"sd": np.ptp}, [RIGHT, WRONG, UNDECIDED, UNDECIDED, UNDECIDED]),
    ],
)
def test_one_slip_costs_once_and_an_unknown_one_goes_to_a_marker(student, expected):
    assert states(**student) == expected


def test_no_solution_is_run_on_an_outsize_answer():
    assert states(n=10**9, se=0.777)[:3] == [WRONG, RIGHT, UNDECIDED]


@pytest.mark.parametrize("other", [0, ..., None, "high", np.nan])
def test_a_right_part_earns_its_share_whatever_the_other_is(other):
    low = X.mean() - 2.131 * se(X, spread())
    assert states(limits=(low, other))[-1] == "wrong 1"


TABLE = pd.DataFrame({"a": [1, 2], "b": ["x", "y"], 3: [0.1, np.nan]}, pd.Index([7, 5], name="k"))


@pytest.mark.parametrize(
    "value",
    [
        TABLE,
        TABLE.set_index("b", append=True),
        TABLE[3],
        np.array([[0.1, np.inf], [1 / 3, -0.0]]),
        np.array([True, False]),
        (1, [2.5, "é"], {"a": ...}, {3, 4}, None),
    ],
)
def test_an_answer_comes_back_as_it_was_recorded(value):
    back = decode(json.loads(json.dumps(encode(value), allow_nan=False)))
    assert type(back) is type(value) and repr(back) == repr(value)


@pytest.mark.parametrize("value", [print, np.zeros(20_001), [object()]])
def test_what_is_no_answer_is_not_recorded(value):
    with pytest.raises(Unrecordable):
        encode(value)


def test_wrong_answers_are_not_put_down_to_a_classmate_by_chance():
    rng = np.random.default_rng(1)

    def answers(digits):
        return {item: (round(rng.normal(0.5, 0.05), digits),) for item in "abcdefgh"}

    right = {f"s{n}": answers(15) for n in range(300)}
    assert not any(whose(answers(d), right) for d in (2, 3, 4, 15) for _ in range(100))
    copied = {item: (round(right["s7"][item][0], 4),) for item in "abcd"}
    assert whose(copied, right) == ("s7", list("abcd"))
