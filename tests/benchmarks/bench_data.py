"""The loaders against plain pandas, and R's stream against NumPy's own, which R cannot match."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lessons_lib import RRandom, load_bikes, load_covid, simulate
from lessons_lib.data import bikes, covid, sources, stand_ins
from tests.benchmarks.timing import side_by_side


def plain_bikes(path):
    table = pd.read_csv(path)
    logs = np.log(table[["km_driven", "selling_price"]]).add_prefix("log_")
    return pd.concat([logs, table], axis=1)


def plain_covid(path):
    rows = pd.read_csv(path)
    rows["date"] = pd.to_datetime(rows["submission_date"])
    rows = rows[rows["date"].dt.day.isin([1, 15]) & (rows["date"] <= "2022-01-15")]
    wide = rows.pivot(index="date", columns="state", values="new_case")
    return wide[list(covid.REGIONS)].reset_index()


def plain_simulation(n):
    rng = np.random.default_rng(23)
    table = pd.DataFrame({"x1": rng.normal(size=n), "x2": rng.uniform(size=n)})
    table["y"] = rng.normal(2 + 7 * table["x1"] - 8 * table["x2"])
    noise = pd.DataFrame(rng.normal(size=(n, 298)), columns=[f"z{i}" for i in range(1, 299)])
    return pd.concat([table, noise], axis=1)


def first_call(load):
    for cached in (sources._checksum, bikes._course_table, covid._course_counts):
        cached.cache_clear()
    return load()


def course_files():
    for source, load, plain in (
        (sources.BIKES, load_bikes, plain_bikes),
        (sources.COVID, load_covid, plain_covid),
    ):
        path = sources.locate(source)
        if path is None:
            print(f"\n{source.name} not timed: {sources.why_missing(source)}")
            continue
        contenders = {
            f"{load.__name__}(), first call, with checksum": partial(first_call, load),
            f"{load.__name__}(), later calls": load,
            f"{load.__name__}(path)": partial(load, path),
            "plain pandas": partial(plain, path),
        }
        side_by_side(source.name, contenders, repeats=9)


def own_files(path):
    for copies in (1, 200):
        pd.concat([stand_ins.simulated_bikes()] * copies).to_csv(path, index=False)
        side_by_side(
            f"A user's {copies * stand_ins.ROWS:,} listings",
            {"load_bikes": partial(load_bikes, path), "plain pandas": partial(plain_bikes, path)},
        )
    for days in (30, 10_000):
        dates = pd.date_range(end="2022-05-22", periods=days + 127).strftime("%m/%d/%Y")
        pairs = pd.MultiIndex.from_product([dates, covid.REGIONS])
        counts = pd.Series(np.arange(len(pairs)) % 9973, index=pairs, name="new_case")
        counts.rename_axis(["submission_date", "state"]).to_csv(path)
        side_by_side(
            f"A user's {len(counts):,} counts",
            {"load_covid": partial(load_covid, path), "plain pandas": partial(plain_covid, path)},
        )


def random_streams():
    for n in (500, 1_000_000):
        for method, arguments in (
            ("uniform", (0, 1, n)),
            ("normal", (0, 1, n)),
            ("permutation", (n,)),
        ):
            ours, numpys = RRandom(23), np.random.default_rng(23)
            side_by_side(
                f"{method} of {n:,}",
                {
                    "RRandom": partial(getattr(ours, method), *arguments),
                    "NumPy's Generator": partial(getattr(numpys, method), *arguments),
                },
            )
    for n in (500, 20_000):
        side_by_side(
            f"The simulated table, {n:,} rows",
            {
                "simulate with RRandom": lambda n=n: simulate(RRandom(23), n),
                "simulate with a Generator": lambda n=n: simulate(np.random.default_rng(23), n),
                "plain NumPy and pandas": partial(plain_simulation, n),
            },
        )


def main():
    course_files()
    with tempfile.TemporaryDirectory() as folder:
        own_files(Path(folder) / "table.csv")
    random_streams()


if __name__ == "__main__":
    main()
