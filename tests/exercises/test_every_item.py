"""Every solution, recognised mistake and question, on the real data and on the stand-ins."""

from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from matplotlib.axes import Axes

from lessons_lib.exercises.catalog import lesson, lesson_numbers
from lessons_lib.exercises.coding import Exercise
from lessons_lib.exercises.concept import Question

ITEMS = [item for number in lesson_numbers() for item in lesson(number).items.values()]
EXERCISES = [item for item in ITEMS if isinstance(item, Exercise)]
QUESTIONS = [item for item in ITEMS if isinstance(item, Question)]

pytestmark = pytest.mark.usefixtures("no_figures_left")
each_exercise = pytest.mark.parametrize("item", EXERCISES, ids=lambda item: item.name)


def raises(*_):
    raise ZeroDivisionError("division by zero")


@each_exercise
def test_right_answers_pass_and_each_mistake_is_named(item, either_data):
    right = item.cook(item.solve)
    routes = import_module(f"tests.exercises.routes.notebook_{item.name[:2]}").ROUTES
    for answer in (right, item.cook(routes[item.name])):
        assert str(item.verdict(answer)) == f"Right. {item.praise}"
    assert len(item.mistakes) >= 2
    for message, mistake in item.mistakes.items():
        assert str(item.verdict(item.cook(mistake, right=right))) == f"Not yet. {message}"


def total(result):
    """One number that moves if any part of a result does."""
    if isinstance(result, Axes):
        return total([line.get_xydata() for line in result.lines])
    if isinstance(result, str):
        return sum(map(ord, result))
    if isinstance(result, tuple | list | set):
        return sum(map(total, result))
    return np.abs(np.asarray(result, float)).sum()


@pytest.mark.real_data
def test_the_solutions_give_their_stored_results(stored):
    # A check's tolerance would pass a small slip in a solution, and so would the other route.
    totals = {}
    for item in EXERCISES:
        right = item.cook(item.solve)
        results = [right(*inputs) for inputs in item.cook(item.trials)] if item.trials else [right]
        totals[item.name] = total(results)
    lines = stored("solutions", [f"{name} {value:.12g}" for name, value in totals.items()])
    expected = {name: float(value) for name, value in map(str.split, lines)}
    assert totals == pytest.approx(expected, rel=1e-8)


@each_exercise
def test_nonsense_gets_a_short_reply(item):
    assert item.verdict(...).state == "not attempted"
    table = pd.DataFrame({"a": [1.5]})
    for nonsense in (None, "text", np.ones((2, 3, 4)), table, raises, lambda *_: 0.123, -987.6):
        reply = item.verdict(nonsense)
        assert reply.state == "not right yet"
        assert len(reply.text) < 320 and reply.text.count("\n") < 2


@pytest.mark.parametrize("item", ITEMS, ids=lambda item: item.name)
def test_it_has_several_hints(item):
    assert len(set(item.hints.all)) >= 2


@pytest.mark.parametrize("item", QUESTIONS, ids=lambda item: item.name)
def test_one_choice_is_right_and_each_is_explained(item):
    replies = [item.verdict(letter) for letter in "abcdef"[: len(item.choices)]]
    assert [reply.state for reply in replies].count("solved") == 1
    assert len({reply.text for reply in replies}) == len(item.choices) >= 3
