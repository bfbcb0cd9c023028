"""What each check notices in a table, and what it must leave alone."""

import numpy as np
import pandas as pd
import pytest

from lessons_lib.data.preparing import column_roles, pick_columns
from lessons_lib.data.traps import codes, copies, leaks, neighbours, splits, subjects, timing
from lessons_lib.errors import LessonsError
from tests.notebooks import made_up

pytestmark = pytest.mark.filterwarnings("error")

N = 400
RNG = np.random.default_rng(0)
A, B, C = RNG.normal(size=(3, N)).round(3)
CHANCE = RNG.random(N)
PRICE = (50 + 10 * C).round(1)
LEFT = C > 0.5
CHURN = np.where(LEFT, "yes", "no")


def picked(table):
    return pick_columns(pd.DataFrame(table).reset_index(drop=True), "y", None)


def structure(table, group=None, time=None):
    table = picked(table)
    same = copies.find_copies(table)
    repeats = subjects.find_repeats(table, "y", same, group)
    return same, repeats, timing.find_order(table, "y", same, time, repeats)


def provisos(table, known=()):
    table = picked({"noise": A, **table})
    roles = column_roles(table.drop(columns="y"), table["y"], named=False, keep=known)
    return leaks.check_for_leaks(table, table["y"], roles, known)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        (A, -999),
        (A, 1e20),
        (10 * A, -99.9),
        (RNG.integers(18, 80, N), 99),
        (RNG.integers(0, 80, N), -1),
        (RNG.integers(1, 6, N), 9),
        (RNG.integers(0, 2, N), -999),
        (np.exp(9 + A).round(), 9999),
        ((120 + 10 * A).round(), 0),
    ],
)
def test_a_code_for_unknown_is_asked_about_and_either_answer_is_taken(values, code):
    table = pd.DataFrame({"x": np.where(CHANCE < 0.05, code, values)})
    with pytest.raises(LessonsError, match=r"(?s)'x' runs from.*UNKNOWN = \{'x': \[\]\}"):
        codes.blank_unknowns(table, {})
    assert codes.blank_unknowns(table, {"x": [code]})["x"].isna().tolist() == list(CHANCE < 0.05)
    assert codes.blank_unknowns(table, {"x": []}).equals(table)


@pytest.mark.parametrize(
    "values",
    [
        RNG.integers(0, 100, N),
        RNG.integers(-1, 20, N),
        RNG.choice([-1, 0, 1], N),
        RNG.choice([0, 1, 3, 9], N),
        np.exp(2 + 1.5 * A).round(),
        np.where(LEFT, 0, PRICE),
    ],
)
def test_real_values_raise_no_question(values):
    assert codes.blank_unknowns(pd.DataFrame({"x": values}), {}).count().item() == N


def test_codes_must_come_with_their_column():
    with pytest.raises(LessonsError, match="UNKNOWN pairs each column"):
        codes.blank_unknowns(pd.DataFrame({"x": A}), [-999])


@pytest.mark.parametrize(
    ("values", "setting", "kind"),
    [
        (PRICE.round(), None, "number"),
        (CHURN, None, "classes"),
        (1 * (C > 2), None, "rare class"),
        (1 * LEFT, "number", "number"),
        (np.arange(N) % 3, "number", "number"),
        (np.arange(N) % 3, "classes", "classes"),
    ],
)
def test_the_kind_of_response(values, setting, kind):
    assert codes.response_kind(pd.Series(values, name="y"), setting) == kind


@pytest.mark.parametrize(
    ("values", "setting", "message"),
    [
        (np.arange(N) % 3 * 10, None, r"\(0, 10, 20\). Do they stand for classes"),
        (np.arange(N) % 20, None, "KIND = 'classes'"),
        (np.arange(N) % 3 + 0.1, None, r"\(0.1, 1.1, 2.1\). Do they stand for classes"),
        (CHURN, "number", "holds text"),
        (PRICE, "classes", "too many classes"),
        (PRICE, "class", "KIND must be"),
    ],
)
def test_a_doubtful_kind_is_asked_about(values, setting, message):
    with pytest.raises(LessonsError, match=message):
        codes.response_kind(pd.Series(values, name="y"), setting)


def test_one_unit_is_reported_and_two_are_refused():
    table = pd.DataFrame({"y": A, "mass": [f"{value} kg" for value in PRICE]})
    table["seat"] = [f"{n % 30 + 1}{'ABCDEFG'[n % 7]}" for n in range(N)]
    assert codes.units_taken_off(table, picked(table)) == {"mass": "kg"}
    table.loc[LEFT, "mass"] = table["mass"].str.replace("kg", "lb")
    with pytest.raises(LessonsError, match=r"'mass' holds amounts such as .*kg', but also .*lb'"):
        codes.units_taken_off(table, picked(table))


@pytest.mark.parametrize("forms", [["{} m2", "{} sqft"], ["5'{}\""], ["{} years", "{} months"]])
def test_amounts_that_cannot_be_read_do_not_become_categories(forms):
    table = pd.DataFrame({"y": A, "x": [forms[n % len(forms)].format(n % 13) for n in range(N)]})
    with pytest.raises(LessonsError, match="'x' holds amounts such as"):
        codes.units_taken_off(table, picked(table))


@pytest.mark.parametrize("ids", [np.arange(120), [f"R{n}" for n in range(120)]])
def test_copies_under_new_ids_share_a_label(ids):
    row = np.r_[0:100, 0:20]
    same, *_ = structure({"y": A[row], "b": B[row], "c": C[row], "ref": ids})
    assert same.factorize()[0].tolist() == row.tolist()


def visits(count, each, *, jitter=0.0, traits=3):
    who = RNG.permutation(np.repeat(np.arange(count), each))
    values = RNG.normal(size=(count, traits))[who] + RNG.normal(0, jitter, (len(who), traits))
    table = made_up.frame(values).assign(pulse=RNG.normal(size=len(who)))
    return table.assign(y=RNG.normal(size=count)[who] + RNG.normal(0, 0.3, len(who))), who


@pytest.mark.parametrize(
    ("count", "each", "jitter", "name"),
    [
        (60, 8, 2, "Patient No"),
        (60, 8, 2, "bird"),
        (12, 30, 0.3, "bird"),
        (150, 2, 0.3, "bird"),
        (60, 6, 0, None),
    ],
)
def test_a_subjects_rows_share_a_label(count, each, jitter, name):
    table, who = visits(count, each, jitter=jitter)
    _, repeats, _ = structure(table.assign(**{name: who}) if name else table)
    assert repeats.are_subjects and repeats.labels.nunique() > 0.8 * count
    assert repeats.labels.groupby(who).nunique().max() == 1


def hidden(table):
    return neighbours.find_hidden(table, "y", table.index.to_series(), None, None)


@pytest.mark.parametrize(("count", "traits", "jitter"), [(50, 2, 0.03), (50, 4, 0.1), (10, 3, 0.1)])
def test_subjects_with_no_label_are_found_by_holding_out_similar_rows(count, traits, jitter):
    rng, who = np.random.default_rng(traits), np.arange(300) % count
    values = rng.normal(size=(count, traits))[who] + rng.normal(0, jitter, (300, traits))
    found = hidden(made_up.frame(values).assign(y=rng.permutation(["ill", "well"] * 25)[who]))
    assert (found.labels.groupby(who).nunique() == 1).mean() > 0.8


@pytest.mark.parametrize(
    "table",
    [
        {"a": A, "b": B, "y": A * B + C / 5},
        {"x": 20 * CHANCE, "y": np.sin(20 * CHANCE) + C / 3},
        {"month": [f"m{n % 12}" for n in range(N)], "a": A, "y": 3 * B[np.arange(N) % 12] + C},
    ],
)
def test_a_true_pattern_is_not_taken_for_hidden_subjects(table):
    assert hidden(pd.DataFrame(table)) is None


@pytest.mark.parametrize("spell", [int, "town {}".format])
def test_a_category_with_many_levels_is_not_a_subject(spell):
    town = RNG.integers(50, size=N)
    _, repeats, _ = structure({"y": 3 * B[town] + C, "a": A, "town": list(map(spell, town))})
    assert not repeats.are_subjects and repeats.roles == {"town": "category"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kind", [made_up.independent, made_up.sorted_curve, made_up.sorted_with_a_counter]
)
def test_separate_cases_are_left_alone(kind, seed):
    same, repeats, order = structure(kind(np.random.default_rng(seed), 1))
    assert same.is_unique and repeats is None and order is None


def test_the_replicates_of_an_experiment_are_not_a_series():
    dose, heat = np.repeat([0, 5, 10, 20], 100), np.tile(np.repeat([15, 25, 35, 45], 25), 4)
    assert structure({"y": dose - (heat - 30) ** 2 / 20 + A, "dose": dose, "heat": heat})[2] is None


@pytest.mark.parametrize("undated", [None, "-", "9999-12-31"])
def test_the_date_of_an_outcome_is_a_leak_and_not_the_time_of_its_row(undated):
    dates = pd.Series(pd.date_range("2020", periods=N).astype(str))
    table = {"y": CHURN, "b": B, "closed": dates.where(LEFT, undated)}
    assert structure(table)[2] is None
    with pytest.raises(LessonsError, match="Is 'closed' known before 'y' is"):
        provisos(table)


def test_a_year_or_a_birthday_that_describes_each_row_is_not_its_time():
    born = pd.date_range("1980-01-01", periods=N).astype(str)
    year = RNG.integers(1995, 2020, N)
    assert structure({"y": A + year / 5, "year": year, "date_of_birth": born})[1:] == (None, None)


@pytest.mark.parametrize(
    ("group", "time", "message"),
    [
        ("shpo", None, "GROUP names 'shpo'.*Did you mean 'shop'"),
        ("y", None, "other than the response"),
        ("shop", None, "only 2 groups"),
        (None, "wen", "TIME names 'wen'"),
        (None, "shop", "should give each row's time, but holds"),
        (None, "when", "day-first or month-first"),
    ],
)
def test_a_setting_that_cannot_work_is_explained(group, time, message):
    when = [f"{day}/{month}/2021" for day, month in RNG.integers(1, 13, (N, 2))]
    with pytest.raises(LessonsError, match=message):
        structure({"y": A, "b": B, "shop": CHURN, "when": when}, group, time)


MONTHS = pd.date_range("1995-01-01", periods=120, freq="MS")
FORMS = ["%Y-%m", "%b-%y", "%B %Y", "%d/%m/%Y", "%m/%d/%Y", "%YM%m", "%G-W%V", "%a, %d %b %Y"]


@pytest.mark.parametrize("form", FORMS)
def test_dates_are_read_as_days(form):
    *_, order = structure({"y": A[:120], "b": B[:120], "when": MONTHS.strftime(form)})
    assert order.times.diff().iloc[1:].between(28, 35).all()


@pytest.mark.parametrize(
    "clock",
    [
        {"quarter": [f"Q{n % 4 + 1} {1990 + n // 4}" for n in range(120)]},
        {"date": MONTHS.strftime("%Y%m%d").astype(int)},
        {"Jahr": range(1900, 2020)},
        {"elapsed": CHANCE[:120].cumsum(), "c": C[:120].cumsum(), "d": A[120:240].cumsum()},
        {},
    ],
)
def test_the_order_of_a_series_is_found(clock):
    table = pd.DataFrame({"y": A[:120].cumsum(), "b": B[:120].cumsum(), **clock})
    table = table.sample(frac=1, random_state=0) if clock else table
    *_, order = structure(table)
    assert order.times.argsort().tolist() == table.index.argsort().tolist()


def test_the_last_known_value_is_the_same_shops_and_never_a_copy():
    table = pd.DataFrame({"y": A[:40], "shop": ["a", "b"] * 20, "day": np.arange(40) // 2})
    table = table.loc[table.index.repeat(2)].reset_index(drop=True)
    same, _, order = structure(table)
    previous = timing.last_known(table, "y", order, same, None)
    assert previous[:4].isna().all() and previous[4:].tolist() == table["y"][:-4].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_forward_splits_keep_both_time_and_groups_apart(seed):
    rng = np.random.default_rng(seed)
    times, groups = (pd.Series(rng.integers(size, size=N)) for size in rng.integers(8, 200, 2))
    rounds = splits.forwards(times, groups, 5)
    assert len(rounds) == 4
    for train, test in rounds:
        assert times[train].max() < times[test].min() and not {*groups[train]} & {*groups[test]}


def test_a_rare_class_is_spread_over_the_folds():
    rare, groups = pd.Series(np.arange(N) < 20), pd.Series(np.arange(N) // 2)
    for train, test in splits.evenly(rare, groups, 5):
        assert rare[test].sum() == 4 and not {*groups[train]} & {*groups[test]}


def test_having_one_class_to_learn_from_is_explained():
    response, order = pd.Series(np.arange(N) > 390), pd.Series(range(N))
    rounds = splits.usable(splits.forwards(order, order, 5), response, "rare class")
    with pytest.raises(LessonsError, match=r"split by 'day'.*too few of one class"):
        splits.require(rounds, 1, "by 'day'")


LEAKS = {
    "another unit, with gaps": (PRICE, np.where(CHANCE < 0.6, np.nan, 2 * PRICE)),
    "rounded": (PRICE, (PRICE / 10).round()),
    "in bands": (PRICE, np.where(PRICE > 55, "dear", "cheap")),
    "with slips": (PRICE, np.where(CHANCE < 0.05, 100 + 30 * B, 32 + 1.8 * PRICE)),
    "mostly equal": (PRICE, np.where(CHANCE < 0.4, 50 + 10 * B, PRICE)),
    "filled for large values": (PRICE, np.where(PRICE > 60, B, np.nan)),
    "filled after the event": (CHURN, np.where(LEFT & (CHANCE < 0.6), B, np.nan)),
    "emptied after the event": (CHURN, np.where(LEFT & (CHANCE < 0.6), np.nan, B)),
    "zero until the event": (CHURN, np.where(LEFT & (CHANCE < 0.6), PRICE + B, 0)),
    "ticked after the event": (CHURN, np.where(LEFT, "x", None)),
    "the class, with slips": (CHURN, LEFT ^ (CHANCE < 0.03)),
    "what was cut into classes": (CHURN, C),
    "a counter in a sorted file": (np.sort(CHURN), np.delete(np.arange(N + 1), 9)),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_asked_about_and_then_qualifies_the_win(name):
    y, column = LEAKS[name]
    with pytest.raises(LessonsError, match="Is 'x' known before 'y' is"):
        provisos({"y": y, "x": column})
    assert provisos({"y": y, "x": column}, known=["x"]) == ["x"]


@pytest.mark.parametrize("total", [PRICE + 30 * B, PRICE * np.exp(B)])
def test_columns_that_add_or_multiply_to_the_response_are_asked_about(total):
    with pytest.raises(LessonsError, match=r"Is 'total'.*together with 'part'"):
        provisos({"y": PRICE, "total": total, "part": np.exp(B) if total.min() > 0 else B})


def test_the_response_at_a_rate_for_each_category_is_asked_about():
    money = pd.Series(np.arange(N) % 5)
    local = PRICE * money.map({0: 1, 1: 83, 2: 0.9, 3: 150, 4: 7})
    with pytest.raises(LessonsError, match=r"Is 'local'.*together with 'money'"):
        provisos({"y": PRICE, "local": local, "money": money.map("currency {}".format)})


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"y": 3 * B + C / 2, "x": B}, []),
        ({"y": 4 * LEFT + B, "x": CHURN}, []),
        ({"y": CHURN, "x": C + B / 2}, []),
        ({"y": PRICE, "x": np.log(PRICE)}, []),
        ({"y": 10 * B + C, "x": B}, ["x"]),
        ({"y": PRICE, "x": pd.qcut(PRICE + B / 3, 4, labels=list("abcd"))}, ["x"]),
        ({"y": CHURN, "x": np.where(LEFT & (CHANCE < 0.7), "shut", list("abcd") * 100)}, ["x"]),
    ],
)
def test_a_strong_predictor_or_a_log_raises_no_question(table, expected):
    assert provisos(table) == expected
