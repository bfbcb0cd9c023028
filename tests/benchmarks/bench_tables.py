"""Time read_table against pandas. On a million rows the goal is at most three times as long."""

from contextlib import redirect_stdout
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


def untidy_files(table):
    """For each kind of file: its text, and what a pandas user would write to get the same table."""
    text = table.to_csv(index=False)
    middle = text.index("\n", len(text) // 2)

    def with_dollars(file):
        read = pd.read_csv(file)
        return read.assign(price=read["price"].str.replace("[$,]", "", regex=True).astype(float))

    return {
        "semicolons and decimal commas": (
            table.to_csv(index=False, sep=";", decimal=","),
            partial(pd.read_csv, sep=";", decimal=","),
        ),
        "Windows line ends": (text.replace("\n", "\r\n"), pd.read_csv),
        "a title": ("Sales, 2021\n\n" + text, partial(pd.read_csv, skiprows=2)),
        "zip codes": (
            table.assign(count=table["count"].map("{:05}".format)).to_csv(index=False),
            partial(pd.read_csv, dtype={"count": str}),
        ),
        "prices such as $1,200.50": (
            table.assign(price=table["price"].map("${:,.2f}".format)).to_csv(index=False),
            with_dollars,
        ),
        "a row of bare commas": (
            text[:middle] + "\n,,,,,,," + text[middle:],
            lambda file: pd.read_csv(file).dropna(how="all").reset_index(drop=True),
        ),
    }


def compare(title, file, with_pandas, repeats):
    def quietly():
        with redirect_stdout(None):
            return read_table(file)

    def on_one_thread():
        with pd.option_context("mode.max_threads", 1):
            with_pandas(file)

    pd.testing.assert_frame_equal(quietly(), with_pandas(file), check_dtype=False)
    contenders = {
        "read_table": quietly,
        "pandas, on one thread": on_one_thread,
        "pandas, on every core": partial(with_pandas, file),
    }
    ours, one, every = side_by_side(title, contenders, repeats).values()
    print(f"  read_table takes {ours / one:.2f} and {ours / every:.2f} times as long")


def main():
    with TemporaryDirectory() as folder:
        file, workbook = Path(folder, "table.csv"), Path(folder, "table.xlsx")
        for rows in (1_000_000,):
            tables = clean_tables(rows)
            for kind, table in tables.items():
                table.to_csv(file, index=False)
                compare(f"{rows:,} rows, {kind}", file, pd.read_csv, repeats=5)
            for kind, (text, with_pandas) in untidy_files(tables["numbers and text"]).items():
                file.write_text(text, "utf-8", newline="")
                compare(f"{rows:,} rows, {kind}", file, with_pandas, repeats=3)
        read_excel = partial(pd.read_excel, engine="openpyxl")  # Its default engine
        for rows in (500, 20_000):
            clean_tables(rows)["numbers and text"].to_excel(workbook, index=False)
            compare(f"{rows:,} rows, a workbook", workbook, read_excel, repeats=3)


if __name__ == "__main__":
    main()
