"""Check a user's table, and sort its columns into those that a model can and cannot use."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np
import pandas as pd

from lessons_lib.data.reading.header import is_year
from lessons_lib.data.tables import numbers
from lessons_lib.errors import LessonsError

MIN_ROWS = 15
MIN_CLASS_ROWS = 5
MAX_CLASSES = 30

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_DATE = (
    r"(?i)(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:18|19|20)\d\d(?:[-/][01]\d|[- ]?Q[1-4])"
    rf"|(?:\d\d?[- ])?{_MONTH}\.?[- ](?:\d\d?,? )?\d{{2,4}})(?:[T ,]+\d\d?:.*)?"
)
# Matches `id`, `Store ID`, `zip_code` and `PassengerId`, but not `paid` or `LIPID`.
_LABEL_NAME = re.compile(r"(?<![A-Za-z])(?i:id|code)$|[a-z](?:Id|ID|Code)$")


def pick_columns(
    table: pd.DataFrame, response: str, predictors: Iterable[str] | None
) -> pd.DataFrame:
    """Return the response, then the predictors, each as numbers or as text.

    None means every other column. A wrong name, or a stray word among numbers, is an error.
    Text that is typed in several ways (Yes, yes, YES) gets its commonest spelling.
    """
    _require_column(table, response, "RESPONSE")
    if predictors is None:
        predictors = table.columns.drop(response)
    names = list(predictors) if pd.api.types.is_list_like(predictors) else [str(predictors)]
    for name in names:
        _require_column(table, name, "PREDICTORS")
    if response in names:
        raise LessonsError(
            f"{response!r} is the response, so it cannot predict itself. Take it out of PREDICTORS."
        )
    if not names:
        raise LessonsError(f"There is no predictor. Name a column other than {response!r}.")
    return pd.DataFrame(
        {
            name: numbers(table, name) if _holds_numbers(table[name]) else _as_text(table[name])
            for name in (response, *names)
        }
    )


def group_copies(table: pd.DataFrame) -> pd.Series:
    """Return a label for each row, which it shares only with its copies.

    Equal rows are not copies if chance explains them, as in a table of a few yes/no answers.
    Too few different rows to split and cross-validate is an error.
    """
    groups = np.arange(len(table))
    repeats = table.duplicated().to_numpy()
    if repeats.any():
        codes = np.column_stack([table[c].factorize(use_na_sentinel=False)[0] for c in table])
        _, first, kind = np.unique(codes, axis=0, return_index=True, return_inverse=True)
        # How many of the distinct rows would match each one, if every column were shuffled.
        shares = [np.bincount(column)[column] / len(first) for column in codes[first].T]
        by_chance = len(first) * np.prod(shares, axis=0)
        groups = np.where(by_chance[kind] < 0.1, first[kind], groups)
    if (count := len(np.unique(groups))) < MIN_ROWS:
        raise LessonsError(
            f"Too few rows: a test set and five folds need {MIN_ROWS}, and the table has {count}, "
            "not counting copies or rows with no response. Add rows, or choose another RESPONSE."
        )
    return pd.Series(groups, table.index)


def has_classes(response: pd.Series) -> bool:
    """Return whether a response is text or takes just two values. A hopeless one is an error."""
    counts = response.value_counts()
    opening, advice = f"In the training rows, {response.name!r}", "Choose another RESPONSE"
    if len(counts) < 2:
        raise LessonsError(f"{opening} never varies, so there is nothing to predict. {advice}.")
    if response.dtype != "str" and len(counts) > 2:
        return False
    if len(counts) > min(MAX_CLASSES, len(response) / 3):
        raise LessonsError(
            f"{opening} is text with {len(counts):,} different values, such as "
            f"{response.iloc[0]!r}: too many classes to learn. {advice}, or merge some of them."
        )
    if counts.iloc[1] < MIN_CLASS_ROWS:
        raise LessonsError(
            f"{opening} needs two classes with at least {MIN_CLASS_ROWS} rows each, but its second "
            f"commonest, {str(counts.index[1])!r}, has {counts.iloc[1]}. {advice}, or add rows."
        )
    return True


def column_roles(predictors: pd.DataFrame, response: pd.Series, *, named: bool) -> pd.Series:
    """Return "number", "category" or "left out as ..." for each predictor. Give it training rows.

    Unless the user `named` the predictors, those that look too good to be true are left out too.
    """
    roles = {}
    distinct = predictors.drop_duplicates()
    for name in predictors:
        role = _role(predictors[name].dropna(), distinct[name].count())
        if role in ("number", "category") and not named and predictors.shape[1] > 1:
            if _follows_exactly(predictors[name], response):
                role = "left out as the response in disguise"
            elif _counts_rows(predictors[name]):
                role = "left out as a row counter"
        roles[name] = role
    if not {"number", "category"} & set(roles.values()):
        reasons = "; ".join(f"{name!r} is {role}" for name, role in list(roles.items())[:5])
        raise LessonsError(f"No predictor can be used ({reasons}). Name others in PREDICTORS.")
    return pd.Series(roles)


def _require_column(table: pd.DataFrame, name: object, setting: str) -> None:
    if isinstance(name, str) and name in table:
        return
    spellings = {column.casefold(): column for column in table.columns}
    close = get_close_matches(str(name).casefold(), spellings, n=1)
    listed = ", ".join(map(repr, table.columns[:20])) + (", ..." if table.shape[1] > 20 else "")
    advice = f"Did you mean {spellings[close[0]]!r}?" if close else f"It has {listed}."
    raise LessonsError(f"{setting} names {name!r}, but the table has no such column. {advice}")


def _holds_numbers(cells: pd.Series) -> bool:
    """Return whether a column is meant as numbers, even if a few of its cells are not."""
    if cells.dtype.kind in "iufb":
        return cells.dtype.kind != "b"
    counts = cells.value_counts()
    words = counts[pd.to_numeric(counts.index.to_series(), errors="coerce").isna()]
    codes = counts.index.astype(str).str.fullmatch(r"0\d+").any()
    mostly_numbers = 2 * words.sum() <= counts.sum() or 10 * len(words) < len(counts)
    if codes or words.empty or not mostly_numbers:
        return False
    # Many words among few values (1, 2, 3+) or many different ones (1601, A/5 21) are labels.
    many = words.sum() >= max(5, counts.sum() / 20)
    return not (many and (len(counts) <= 10 or len(words) > 10))


def _as_text(cells: pd.Series) -> pd.Series:
    """Return a column as text, with one spelling for words that differ only in their capitals."""
    text = cells.astype("str")
    spellings = text.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    words = spellings.str.strip().str.casefold()
    if words.isin(["yes", "y", "no", "n"]).all():
        words = words.str[0]
    else:
        # Capitals may matter in codes made from one or two letters: genotypes Aa, aa or AaBb.
        words = words.where([len(set(word)) > 2 or word == "no" for word in words], spellings)
    if words.is_unique:
        return text
    return text.map(spellings.to_series().groupby(words.to_numpy()).transform("first"))


def _role(filled: pd.Series, distinct_rows: int) -> str:
    """Return the role of a column, from its filled cells."""
    values = pd.Series(filled.unique())
    if len(values) < 2:
        return "left out as constant" if len(values) else "left out as blank"
    if filled.dtype == "str":
        if values.head(200).str.fullmatch(_DATE).mean() > 0.8:
            return "left out as dates"
    elif not (_LABEL_NAME.search(str(filled.name)) and (values % 1 == 0).all()):
        return "number"
    if len(values) > 0.9 * distinct_rows and len(values) > len(filled) / 3:
        return "left out as an ID, which hardly repeats"
    return "category"


def _follows_exactly(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether a column is the response under other names, or on another scale."""
    if response.dtype == "str":
        return np.array_equal(cells.factorize()[0], response.factorize()[0])
    if cells.dtype == "str" or cells.nunique() != response.nunique():
        return False
    return any(cells.rank(ascending=up).equals(response.rank()) for up in (True, False))


def _counts_rows(cells: pd.Series) -> bool:
    """Return whether a column goes up by one with each row of the file, and is not years."""
    if cells.dtype.kind != "i" or (is_year(cells.min()) and is_year(cells.max())):
        return False
    return (cells - cells.index.to_numpy()).nunique() == 1
