"""The three assignments in homework/. tests/long has the same checks on 1,000 logins."""

import hashlib
from functools import cache, partial

import pytest

from lessons_lib.exercises.concept import Question
from lessons_lib.exercises.written import Written
from lessons_lib.grading.assignment import read_assignment
from lessons_lib.grading.marking import mark_answers
from lessons_lib.grading.soundness import check_variants
from lessons_lib.grading.values import leaves
from lessons_lib.grading.variant import Variant
from lessons_lib.grading.work import read_work
from lessons_lib.notebook_file import read_notebook
from tests.course import NOTEBOOKS
from tests.grading.assignment_routes import ROUTES, SLIPS
from tests.grading.assignment_stories import untrue_of
from tests.grading.classroom import HOMEWORK, worked

pytestmark = pytest.mark.usefixtures("no_figures_left")
FOLDERS = dict(zip(ROUTES, HOMEWORK, strict=True))
each_assignment = pytest.mark.parametrize("name", FOLDERS)


@cache
def assignment(name):
    return read_assignment(FOLDERS[name])


@cache
def variant(name, login):
    return Variant(assignment(name), login)


def marks(name, answers):
    work = read_work(worked("ab123", answers, assignment(name)), assignment(name))
    return mark_answers(assignment(name), work.answers, partial(variant, name))


def short_of_full(name, found):
    items = assignment(name).items
    return {
        item: mark.mistake or mark.message
        for item, mark in found.items()
        if mark.points != items[item].points and not isinstance(items[item].task, Written)
    }


@each_assignment
def test_it_is_a_full_assignment_on_real_lessons(name):
    items = assignment(name).items.values()
    kinds = [type(item.task) for item in items]
    exercises = assignment(name).exercises.values()
    assert len(exercises) >= 8 and kinds.count(Question) >= 3 and Written in kinds
    assert all(len(exercise.mistakes) >= 3 and exercise.hints.all for exercise in exercises)
    titles = {read_notebook(path)["cells"][0]["source"].splitlines()[0] for path in NOTEBOOKS}
    assert {f"# {item.revisit}" for item in items} <= titles


@each_assignment
def test_it_is_sound_for_a_few_logins(name):
    assert check_variants(assignment(name), 3).problems == []


@each_assignment
def test_its_story_holds(name):
    assert [claim for n in range(15) for claim in untrue_of(variant(name, f"s{n}"), name)] == []


@each_assignment
def test_its_key_and_other_routes_earn_every_point(name):
    assert ROUTES[name].keys() == assignment(name).exercises.keys()
    assert short_of_full(name, marks(name, {})) == {}
    assert short_of_full(name, marks(name, ROUTES[name])) == {}


@pytest.mark.parametrize(
    ("name", "item", "old", "new", "mistake"),
    [pytest.param(name, *slip, id=slip[-1]) for name in SLIPS for slip in SLIPS[name]],
)
def test_a_slip_is_named_and_costs_nothing_later(name, item, old, new, mistake):
    assert old in ROUTES[name][item]
    found = marks(name, ROUTES[name] | {item: ROUTES[name][item].replace(old, new)})
    assert short_of_full(name, found) == {item: mistake}


def test_nan_is_neither_followed_through_nor_diagnosed():
    gaps = "logs = np.log(felled).set_axis(['log_girth', 'log_mass'], axis='columns')"
    found = marks("homework-1", {"logs": gaps, "losses": "losses = np.nan, np.nan"})
    assert (found["logs"].mistake, found["losses"].points) == ("gaps-kept", 0)
    assert "NaN" in found["losses"].message


@pytest.mark.parametrize(
    ("name", "table", "digest"),
    [
        ("homework-1", "sawmill", "96317b3c59ad"),
        ("homework-2", "next_month", "41bf359a61f1"),
        ("homework-3", "others", "9171ced1ba4f"),
    ],
)
def test_a_login_draws_the_same_data_on_every_version(name, table, digest):
    values = " ".join(map(str, leaves(variant(name, "ab123").data[table])))
    assert hashlib.sha256(values.encode()).hexdigest()[:12] == digest
