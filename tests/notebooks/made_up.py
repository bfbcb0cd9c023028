"""Seeded tables for notebook 10: kinds that hold nothing usable, and kinds with a plain signal.

Each takes a generator and a `signal`, which is 0 or 1, and gives a table whose response is `y`.
Where the notebook may rightly ask, the table's `attrs` hold the settings that answer truthfully.
"""

import numpy as np
import pandas as pd

SUBJECT_NAMES = ["patient_id", "Subject", "bird", "machine", "plot", "who", "unit"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d.%m.%y", "%Y-%m-%d %H:%M"]


def frame(values, decimals=3):
    names = [f"x{j}" for j in range(values.shape[1])]
    return pd.DataFrame(values.round(decimals), columns=names)


def answered(table, **settings):
    table.attrs = settings
    return table


def maybe_classes(rng, y):
    return np.where(y > np.median(y), "high", "low") if rng.random() < 0.4 else y.round(3)


def maybe_shuffled(rng, table):
    return table.iloc[rng.permutation(len(table))] if rng.random() < 0.5 else table


def plain(rng, signal, rows=None):
    rows = rows or rng.integers(200, 500)
    table = frame(rng.normal(size=(rows, rng.integers(2, 7))))
    table["shop"] = rng.choice(["north", "south", "east"], rows)
    effect = 2 * table["x0"] + table["x1"].abs() + (table["shop"] == "east")
    return table.assign(y=(signal * effect + rng.normal(size=rows)).round(3))


def independent(rng, signal):
    table = plain(rng, signal)
    table["x1"] = table["x1"].mask(rng.random(len(table)) < 0.1)
    return table.assign(y=maybe_classes(rng, table["y"]))


def small_or_wide(rng, signal):
    table = frame(rng.normal(size=(rng.integers(100, 140) if signal else 40, rng.integers(3, 40))))
    return table.assign(y=(3 * signal * table["x0"] + rng.normal(size=len(table))).round(3))


def _visits(rng, signal, jitter=0.0):
    count = rng.integers(40, 100)
    each = rng.integers(3, 10, count) if rng.random() < 0.5 else rng.integers(4, 10)
    who = np.repeat(np.arange(count), each)
    traits = rng.normal(size=(count, 4))
    table = frame(traits[who] + rng.normal(0, jitter, (len(who), 4)))
    if not jitter:
        table = (table * 12 + 60).round()
    table["pulse"] = rng.normal(size=len(who)).round(2)
    y = rng.normal(size=count)[who] + rng.choice([0, 0.3]) * rng.normal(size=len(who))
    y += signal * (2 * traits[who, 0] + 2 * table["pulse"])
    return table.assign(y=maybe_classes(rng, y)), who


def visits(rng, signal):
    table, who = _visits(rng, signal, jitter=rng.choice([0, 0.1, 0.3]))
    labels = rng.permutation(1000)[who] if rng.random() < 0.5 else [f"S{n}" for n in who]
    table.insert(0, str(rng.choice(SUBJECT_NAMES)), labels)
    return maybe_shuffled(rng, table)


def visits_with_no_id(rng, signal):
    return maybe_shuffled(rng, _visits(rng, signal, jitter=rng.choice([0, 0.03]))[0])


def near_copies(rng, _signal):
    """Each subject has a random response, and no column but its own traits with a little jitter."""
    count, each, traits = rng.integers(12, 80), rng.integers(4, 12), rng.integers(2, 6)
    who = np.repeat(np.arange(count), each)
    jitter = rng.normal(0, rng.choice([0.02, 0.1, 0.3]), (len(who), traits))
    table = frame(rng.normal(size=(count, traits))[who] + jitter)
    return maybe_shuffled(rng, table.assign(y=maybe_classes(rng, rng.normal(size=count))[who]))


def copied(rng, signal):
    table = plain(rng, signal, rows=rng.integers(150, 250))
    table["y"] = maybe_classes(rng, table["y"])
    table = maybe_shuffled(rng, table.loc[table.index.repeat(rng.integers(1, 5, len(table)))])
    ids = np.arange(len(table))
    return table.assign(ref=[f"R-{n}" for n in ids] if rng.random() < 0.5 else ids + 1000)


def sorted_with_a_counter(rng, signal):
    table = independent(rng, signal).sort_values("y")
    if signal:
        return table.assign(ID=np.arange(len(table)))
    table.insert(0, "No", np.cumsum(rng.choice([1, 1, 1, 2, 5], len(table))))
    return answered(table, LEAVE_OUT=["No"])


def _stamped(rng, table, step):
    days = pd.Timestamp("2019-01-01") + pd.to_timedelta(step, unit="D")
    if rng.random() < 0.25:
        return table.assign(day=step)
    dated = table.assign(when=days.strftime(str(rng.choice(DATE_FORMATS))))
    return dated.iloc[::-1] if rng.random() < 0.2 else maybe_shuffled(rng, dated)


def _series(rng, signal, rows):
    memory = rng.choice([0.7, 0.95, 1, 1])
    steps = rng.normal(rng.choice([0, 0.1]), 1, size=(rows, rng.integers(3, 8)))
    for row in range(1, rows):
        steps[row] += memory * steps[row - 1]
    table = frame(steps[:, 1:]).assign(offer=rng.normal(size=rows).round(2))
    y = 3 * table["offer"] + table["x0"] / 2 + rng.normal(size=rows) if signal else steps[:, 0]
    return table.assign(y=maybe_classes(rng, y) if not signal else y.round(3))


def series(rng, signal):
    rows = rng.integers(150, 500)
    return _stamped(rng, _series(rng, signal, rows), np.arange(rows))


def series_with_no_dates(rng, signal):
    return _series(rng, signal, rng.integers(150, 500))


def panel(rng, signal):
    shops, days = rng.choice([3, 8, 25]), rng.integers(40, 80)
    walks = rng.normal(size=(shops, days, 3)).cumsum(axis=1) + rng.normal(0, 5, (shops, 1, 3))
    walks = walks.reshape(-1, 3)
    table = frame(walks[:, 1:]).assign(shop=np.repeat([f"shop {n}" for n in range(shops)], days))
    table["offer"] = rng.normal(size=len(table)).round(2)
    y = 3 * table["offer"] + rng.normal(size=len(table)) if signal else walks[:, 0]
    return _stamped(rng, table.assign(y=y.round(3)), np.tile(np.arange(days), shops))


def leaked_number(rng, _signal):
    table = plain(rng, 0)
    y = table["y"] = (50 * np.exp(table["y"] / 2)).round(2)
    noise = rng.normal(size=len(y))
    leaks = [
        (1.17 * y).round(2).mask(noise > 1.5),
        (y / 10).round(),
        pd.qcut(y, 4, labels=["low", "fair", "good", "top"]),
        (y * (1 + noise / 50)).round(1),
        (y + 30 * table["x0"]).round(2),
        (y / (table["x0"].abs() + 1)).round(3),
        y.mask(noise > 0.8, 50 + noise),
        np.sqrt(y).round(1),
    ]
    table["later"] = leaks[rng.integers(len(leaks))]
    return answered(table.assign(size=table["x0"].abs() + 1), LEAVE_OUT=["later"])


def leaked_class(rng, _signal):
    table = plain(rng, 0)
    left, chance = table["y"] > rng.choice([0, 0.5, 1.1]), rng.random(len(table))
    leaks = [
        pd.Series(rng.choice(["price", "moved"], len(table))).where(left),
        pd.Series(100 * chance).round(2).where(left & (rng.random(len(table)) < 0.6)),
        (100 * chance * left).round(2),
        np.where(left ^ (chance < 0.02), "closed", "open"),
        pd.Series("x", table.index).where(left),
        pd.date_range("2022-01-01", periods=len(table)).astype(str).where(left),
        table["y"],
    ]
    table["later"] = leaks[rng.integers(len(leaks))]
    return answered(table.assign(y=np.where(left, "yes", "no")), LEAVE_OUT=["later"])


def coded_classes(rng, signal):
    table = plain(rng, signal)
    codes = rng.permutation([[0, 1, 2], [1, 2, 3, 4], [10, 20, 30]][rng.integers(3)])
    table["y"] = codes[pd.qcut(table["y"], len(codes), labels=False)]
    return answered(table, KIND="classes")


def rare_class(rng, signal):
    table = plain(rng, signal, rows=rng.integers(1200, 2000))
    y = table["y"] + rng.normal(0, 1.5, len(table))
    return table.assign(y=(y > y.quantile(rng.choice([0.85, 0.95, 0.98]))).astype(int))


def unknown_codes(rng, signal):
    """The same rows hold the code in a predictor and in the response, which links the two."""
    table, code = plain(rng, signal), int(rng.choice([-999, -99, 999, 9999]))
    table.loc[rng.random(len(table)) < 0.06, ["x0", "y"]] = code
    return answered(table, UNKNOWN={"x0": [code], "y": [code]})


def units(rng, signal):
    table = plain(rng, signal)
    unit = rng.choice([" kg", "cm", " °C", " years"])
    return table.assign(x0=[f"{60 + 10 * value:.1f}{unit}" for value in table["x0"]])


def many_levels(rng, signal):
    """With no signal, the towns differ, but nothing carries over to a new one."""
    table, towns = plain(rng, signal, rows=rng.integers(600, 1200)), rng.integers(60, 250)
    town = rng.integers(towns, size=len(table))
    table["y"] += (rng.choice([0, 1, 1]) * rng.normal(size=towns)[town]).round(3)
    return table.assign(town=town if rng.random() < 0.3 else [f"town {n}" for n in town])


def sorted_curve(rng, signal):
    x = np.sort(rng.uniform(0, rng.choice([5, 15]), rng.integers(150, 400)))
    return frame(x[:, None]).assign(
        y=(2 * signal * np.sin(x) + rng.normal(0, 0.6, len(x))).round(3)
    )


BOTH = [independent, small_or_wide, visits, visits_with_no_id, copied, sorted_with_a_counter]
BOTH += [series, series_with_no_dates, panel, rare_class, units, many_levels, sorted_curve]
HOLDING_NOTHING = [*BOTH, near_copies, leaked_number, leaked_class, coded_classes, unknown_codes]
WITH_SIGNAL = BOTH
