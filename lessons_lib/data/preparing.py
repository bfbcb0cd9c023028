"""Check a user's table, and sort its columns into those that a model can and cannot use."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.data.dates import holds_dates
from lessons_lib.data.tables import numbers
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import as_numbers

MIN_ROWS = 15
MIN_CLASS_ROWS = 5
MAX_CLASSES = 30
USED = ("number", "category")
DISGUISE = "left out as the response in disguise"
COUNTER = "left out as a row counter"
SUBJECT = "left out as the subject's label"
DATES = "left out as dates"
ID = "left out as an ID, which hardly repeats"
_YES_NO = {"yes", "y", "no", "n"}

# Matches `id`, `Store ID`, `zip_code` and `PassengerId`, but not `paid` or `LIPID`.
_LABEL_NAME = re.compile(r"(?<![A-Za-z])(?i:id|code)$|[a-z](?:Id|ID|Code)$")


def pick_columns(
    table: pd.DataFrame,
    response: str,
    predictors: Iterable[str] | None,
    *,
    leave_out: Iterable[str] = (),
) -> pd.DataFrame:
    """Return the response, then the predictors, each as numbers or as text.

    None means every other column. A wrong name, or a stray word among numbers, is an error.
    A unit after each number is taken off. Text that is typed in several ways (Yes, yes, YES)
    gets its commonest spelling.
    """
    require_column(table, response, "RESPONSE")
    if predictors is None:
        predictors = table.columns.drop(response)
    unwanted = named_columns(table, leave_out, "LEAVE_OUT")
    names = [n for n in named_columns(table, predictors, "PREDICTORS") if n not in unwanted]
    if response in names:
        raise LessonsError(
            f"{response!r} is the response, so it cannot predict itself. Take it out of PREDICTORS."
        )
    if not names:
        raise LessonsError(f"There is no predictor. Name a column other than {response!r}.")
    return pd.DataFrame({name: _numbers_or_text(table, name) for name in (response, *names)})


def read_like(new: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of `known` from new rows, read as they were: same kinds and spellings."""
    if missing := [name for name in known if name not in new]:
        raise LessonsError(f"The new rows lack {missing}. Add those columns, even if empty.")
    columns = {}
    for name in known.columns:
        if is_text(known[name]):
            text, seen = _as_text(new[name].convert_dtypes()), known[name].dropna().unique()
            spelling = {word.casefold(): word for word in seen}
            if spelling.keys() <= _YES_NO:
                spelling = {typed: w for w in seen for typed in _YES_NO if typed[0] == w[0].lower()}
            respelt = text.astype(object).str.casefold().map(spelling)
            columns[name] = text.astype(object).mask(~text.isin(seen) & respelt.notna(), respelt)
        else:
            columns[name] = numbers(new, name, units=True)
    return pd.DataFrame(columns)


def group_copies(table: pd.DataFrame) -> pd.Series:
    """Return a label for each row, which it shares only with its copies.

    Equal rows are not copies if chance explains them, as in a table of a few yes/no answers.
    Too few different rows to split and cross-validate is an error.
    """
    groups = np.arange(len(table))
    repeats = table.duplicated().to_numpy()
    if repeats.any():
        codes = np.column_stack([table[c].factorize(use_na_sentinel=False)[0] for c in table])
        kind = pd.DataFrame(codes).groupby(list(range(table.shape[1]))).ngroup().to_numpy()
        first = np.unique(kind, return_index=True)[1]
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
    opening, advice = f"The response, {response.name!r},", "Choose another RESPONSE"
    if len(counts) < 2:
        raise LessonsError(f"{opening} never varies, so there is nothing to predict. {advice}.")
    if not is_text(response) and len(counts) > 2:
        return False
    if len(counts) > min(MAX_CLASSES, len(response) / 3):
        raise LessonsError(
            f"{opening} has {len(counts):,} different values, such as "
            f"{response.iloc[0]!r}: too many classes to learn. {advice}, or merge some of them."
        )
    if counts.iloc[1] < MIN_CLASS_ROWS:
        raise LessonsError(
            f"{opening} needs two classes with at least {MIN_CLASS_ROWS} rows each, but its second "
            f"commonest, {str(counts.index[1])!r}, has {counts.iloc[1]}. {advice}, or add rows."
        )
    return True


def column_roles(
    predictors: pd.DataFrame,
    response: pd.Series,
    *,
    named: bool,
    given: Mapping[str, str] | None = None,
    keep: Iterable[str] = (),
) -> pd.Series:
    """Return "number", "category" or "left out as ..." for each predictor. Give it training rows.

    Unless the user `named` the predictors, those that look too good to be true are left out too.
    Columns in `keep` are used whatever they look like, and `given` holds roles already settled.
    """
    roles = {}
    distinct, keep = predictors.drop_duplicates(), list(keep)
    for name, cells in predictors.items():
        role = _role(cells, distinct[name].count())
        if name in keep and role in (DATES, ID):
            # The values of such a category are all rare, so a model sees only whether it is blank.
            role = "category" if is_text(cells) else "number"
        if role in USED and not named and name not in keep and predictors.shape[1] > 1:
            if _follows_exactly(cells, response):
                role = DISGUISE
            elif counts_rows(cells):
                role = COUNTER
        roles[name] = (given or {}).get(str(name), role)
    if not set(USED) & set(roles.values()):
        # With nothing else to go on, the subjects' labels at least give the models a column.
        roles |= {name: "category" for name, role in roles.items() if role == SUBJECT}
    if not set(USED) & set(roles.values()):
        reasons = "; ".join(f"{name!r} is {role}" for name, role in list(roles.items())[:5])
        raise LessonsError(f"No predictor can be used ({reasons}). Name some in PREDICTORS.")
    return pd.Series(roles)


def require_column(table: pd.DataFrame, name: object, setting: str) -> None:
    """Raise an error, with the nearest name, unless the table has the column that is named."""
    if isinstance(name, str) and name in table:
        return
    spellings = {column.casefold(): column for column in table.columns}
    close = get_close_matches(str(name).casefold(), spellings, n=1)
    listed = ", ".join(map(repr, table.columns[:20])) + (", ..." if table.shape[1] > 20 else "")
    advice = f"Did you mean {spellings[close[0]]!r}?" if close else f"It has {listed}."
    raise LessonsError(f"{setting} names {name!r}, but the table has no such column. {advice}")


def named_columns(table: pd.DataFrame, names: Any, setting: str) -> list[str]:
    """Return a setting that holds a name, several or None, as a list of the table's columns."""
    listed = list(names) if pd.api.types.is_list_like(names) else [names] * (names is not None)
    for name in listed:
        require_column(table, name, setting)
    return listed


def is_text(cells: pd.Series) -> bool:
    """Return whether a column holds anything but numbers."""
    return cells.dtype.kind not in "iuf"


def is_whole(cells: pd.Series) -> bool:
    """Return whether a column holds whole numbers, with or without gaps."""
    return not is_text(cells) and bool((cells.dropna() % 1 == 0).all())


def counts_rows(cells: pd.Series) -> bool:
    """Return whether a column counts the file's rows, up or down, even with gaps. Years do not."""
    filled = cells.dropna()
    if not is_whole(filled) or len(filled) < max(3, 0.9 * len(cells)):
        return False
    steps = filled.diff().iloc[1:]
    in_order = max((steps > 0).mean(), (steps < 0).mean()) > 0.97
    dense = steps.abs().median() <= 2 * pd.Series(filled.index).diff().abs().median()
    return bool(in_order and dense and not filled.between(1800, 2100).all())


def _numbers_or_text(table: pd.DataFrame, name: str) -> pd.Series:
    cells = table[name]
    if not is_text(cells):
        return numbers(table, name)
    plain = as_numbers(cells)
    # A label such as 14a is no slip in a column of IDs.
    if plain is not None and plain.strays.any() and not _LABEL_NAME.search(name):
        return numbers(table, name)
    # Plain digits that reach here were stored as text on purpose. So are 2WD and 4WD.
    read = as_numbers(cells, units=True)
    if read is not None and read.unit and not read.strays.any() and read.values.nunique() > 2:
        return read.values
    return _as_text(cells)


def _as_text(cells: pd.Series) -> pd.Series:
    """Return a column as text, with one spelling for words that differ only in their capitals."""
    text = cells.astype(str).where(cells.notna())
    if text.isna().all():
        return text
    spellings = text.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    words = spellings.str.strip().str.casefold()
    if words.isin(_YES_NO).all():
        words = words.str[0]
    else:
        # Capitals may matter in codes made from one or two letters: genotypes Aa, aa or AaBb.
        words = words.where([len(set(word)) > 2 or word == "no" for word in words], spellings)
    if words.is_unique:
        return text
    return text.map(spellings.to_series().groupby(words.to_numpy()).transform("first"))


def _role(cells: pd.Series, distinct_rows: int) -> str:
    filled = cells.dropna()
    values = filled.nunique()
    if values < 2:
        # A box that is ticked or left empty holds two answers.
        if min(len(filled), len(cells) - len(filled)) >= max(5, len(cells) / 100):
            return "category"
        return "left out as constant" if values else "left out as blank"
    if holds_dates(filled):
        return DATES
    if not is_text(filled) and not (_LABEL_NAME.search(str(filled.name)) and is_whole(filled)):
        return "number"
    if values > 0.9 * distinct_rows and values > len(filled) / 3:
        return ID
    return "category"


def _follows_exactly(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether a column is the response under other names, or on another scale."""
    if is_text(response):
        return np.array_equal(cells.factorize()[0], response.factorize()[0])
    if is_text(cells) or cells.nunique() != response.nunique():
        return False
    return any(cells.rank(ascending=up).equals(response.rank()) for up in (True, False))
