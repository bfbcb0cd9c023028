"""Time read_table against pandas.read_csv on clean files. The goal is at most 1.5 times as long."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from lessons_lib.data.tables import read_table
from tests.benchmarks.timing import side_by_side


def clean_tables(rows):
    random = np.random.default_rng(0)
    numeric = pd.DataFrame(
        {
            "count": random.integers(0, 100_000, rows),
            "year": random.integers(1990, 2022, rows),
            "price": random.lognormal(5, 1, rows).round(2),
            "x": random.normal(size=rows),
            "y": random.normal(size=rows),
        }
    )
    days = pd.date_range("2020-01-01", periods=900).strftime("%Y-%m-%d")
    mixed = numeric.assign(
        owner=random.choice(["1st owner", "2nd owner", "Dealer, approved"], rows),
        city=random.choice(["Zürich", "São Paulo", "Leeds", None], rows),
        day=random.choice(days, rows),
    )
    codes = mixed.assign(
        id=[f"B{number}" for number in range(rows)],
        state=random.choice(["OR", "NY", "CA"], rows),
        sold=random.choice(pd.to_datetime(days).strftime("%m/%d/%Y"), rows),
    )
    return {"numbers": numeric, "numbers and text": mixed, "with IDs and US dates": codes}


def main():
    with TemporaryDirectory() as folder:
        file = Path(folder) / "table.csv"
        for rows in (100_000, 1_000_000):
            for kind, table in clean_tables(rows).items():
                table.to_csv(file, index=False)
                pd.testing.assert_frame_equal(read_table(file), pd.read_csv(file))
                contenders = {
                    "read_table": partial(read_table, file),
                    "pandas.read_csv": partial(pd.read_csv, file),
                }
                ours, theirs = side_by_side(f"{rows:,} rows, {kind}", contenders, 7).values()
                print(f"  read_table takes {ours / theirs:.2f} times as long")


if __name__ == "__main__":
    main()
