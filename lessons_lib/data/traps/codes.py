"""Numbers that are not what they seem: codes for "unknown", classes, and amounts with units."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lessons_lib.data import preparing
from lessons_lib.data.preparing import is_text, is_whole
from lessons_lib.errors import LessonsError
from lessons_lib.modeling.number_columns import as_numbers

SWAMPING_SHARE = 0.75  # A class this common makes the others rare.

Codes = Mapping[str, float | Iterable[float]]

_CODE = re.compile(r"-?(?:9+[6-9]?|88+|77+|66+)(?:\.9+)?|-[1-8]")
_CLASS_NAME = re.compile(r"(?i)class|code|type|label|categor|group|species|kind|cluster")
_MONEY = r"[$€£¥₹]|usd|eur|gbp|inr|chf|cad|aud|jpy|rs\.?"
_UNIT = (
    r"[mk]?g|t|oz|lb|st|[mck]?m|in|ft|['\"]|mi|mile|m?l|s|sec|min|hr?|hour|day|week|month|year|yr"
    r"|°?[cf]|[kmgt]b|k|bn|lakh|cr|crore|sq ?(?:ft|m)|m[0²]|mph|km/h|kmpl|km/kg|cc|b?hp|kwh?"
)
# An amount with 0 for each number, as in "0 kg", "EUR 0" or "0 ft 0 in"
_AMOUNT = rf"(?i)(?:{_MONEY}) ?0[km]?|(?:0 ?(?:{_UNIT}|{_MONEY})s?\.? ?)+"


def blank_unknowns(table: pd.DataFrame, unknown: Codes, *, ask: bool = True) -> pd.DataFrame:
    """Return the table with gaps in place of the codes that `unknown` lists for each column.

    A column that is not listed, and seems to hold such a code, raises a question.
    """
    try:
        listed = {name: np.ravel(codes).astype(float).tolist() for name, codes in unknown.items()}  # type: ignore[arg-type]
    except (AttributeError, TypeError, ValueError):
        raise LessonsError(
            "UNKNOWN pairs each column with its codes, as in UNKNOWN = {'age': [-999]}."
        ) from None
    unlisted = [
        name for name in table.columns if ask and name not in listed and not is_text(table[name])
    ]
    if found := {name: codes for name in unlisted if (codes := _odd_values(table[name]))}:
        (name, codes), *others = found.items()
        rest = table[name][~table[name].isin(codes)]
        also = f" Likewise for {', '.join(repr(other) for other, _ in others)}." * bool(others)
        raise LessonsError(
            f"{name!r} runs from {rest.min():g} to {rest.max():g}, except that it is "
            f"{' or '.join(map(str, codes))} in {len(table) - len(rest):,} of its rows. "
            f'Is that a code for "unknown"?{also}\n'
            f"If so, set UNKNOWN = { {**unknown, **found} }. "
            f"If it is real, set UNKNOWN = { {**unknown, **{name: [] for name in found}} }."
        )
    cleaned = table.copy()
    for name in listed.keys() & set(table):
        cleaned[name] = table[name].mask(table[name].isin(listed[name]))
    return cleaned


def response_kind(response: pd.Series, kind: str | None) -> str:
    """Return "number", "classes" or "rare class". With no `kind`, a doubt raises a question."""
    if kind not in (None, "number", "classes"):
        raise LessonsError(f"KIND must be 'number', 'classes' or None, not {kind!r}.")
    name, counts = response.name, response.value_counts()
    if kind == "number" and is_text(response):
        raise LessonsError(
            f"KIND is 'number', but {name!r} holds text such as {response.iloc[0]!r}. "
            "Set KIND = None, or choose another RESPONSE."
        )
    if kind == "number" and len(counts) > 1:
        return kind
    if preparing.has_classes(response.astype(str) if kind else response):
        return "rare class" if counts.iloc[0] >= SWAMPING_SHARE * len(response) else "classes"
    even = counts.iloc[-1] > counts.iloc[0] / 3 or _CLASS_NAME.search(str(name))
    few = len(counts) <= (preparing.MAX_CLASSES if even else 10)
    if few and (is_whole(response) or len(counts) <= 5) and len(response) >= 4 * len(counts):
        values = ", ".join(f"{value:.15g}" for value in sorted(counts.index)[:10])
        raise LessonsError(
            f"{name!r} takes only {len(counts)} values "
            f"({values}{', ...' * (len(counts) > 10)}). Do they stand for classes?\n"
            "If so, set KIND = 'classes'. If they count or measure something, set KIND = 'number'."
        )
    return "number"


def units_taken_off(table: pd.DataFrame, picked: pd.DataFrame) -> dict[str, str]:
    """Return the unit of each picked column that had one. Mixed units in a column are an error."""
    units = {}
    for name in (name for name in picked.columns if is_text(table[name])):
        if not is_text(picked[name]):
            read = as_numbers(table[name].dropna().head(1000), units=True, insist=True)
            units[name] = read.unit if read else ""
        elif odd := _unreadable_amounts(picked[name]):
            raise LessonsError(
                f"{name!r} holds amounts such as {', but also '.join(map(repr, odd))}.\n"
                f"Write them in the file as numbers in one unit, or add {name!r} to LEAVE_OUT."
            )
    return {name: unit for name, unit in units.items() if unit}


def _unreadable_amounts(cells: pd.Series) -> list[str]:
    """Return an example of each of two forms, if a column of text is amounts that were not read."""
    values = pd.Series(cells.dropna().head(5000).unique(), dtype=object)
    if len(values) <= 10:  # So few do no harm as categories.
        return []
    forms = values.str.replace(r"-?[\d.,]*\d", "0", regex=True)
    usual = forms == forms.mode()[0]
    one_slip = 0.9 < usual.mean() < 1 and re.fullmatch(r"0 ?[^\d\s]{1,10}", forms.mode()[0])
    if not one_slip and forms.str.fullmatch(_AMOUNT).mean() <= 0.8:
        return []
    return [*values[usual].head(1), *values[~usual].head(1)]


def _odd_values(cells: pd.Series) -> list[float]:
    """Return the values at either end of a column that stand too far off to be measurements."""
    counts = cells.value_counts().sort_index()
    odd: list[float] = []
    for step in (1, -1, 1):  # Codes at one end hide the gap at the other, so look again.
        inwards = counts.drop(odd).iloc[::step]
        # Several codes may sit together, as 97, 98 and 99 do.
        for size in range(min(3, len(inwards) - 2), 0, -1):
            if _stand_apart(inwards.iloc[:size], inwards.iloc[size:]):
                odd += inwards.index[:size].tolist()
                break
    # A row of nines can also hide among real amounts, as by far their commonest value.
    top = counts.drop(odd).nlargest(2)
    towers = len(counts) > 20 and top.iloc[0] >= 5 * top.iloc[1]
    if towers and re.fullmatch("-?999+", f"{top.index[0]:.15g}"):
        odd.append(top.index[0])
    return sorted(int(value) if value % 1 == 0 else value for value in odd)


def _stand_apart(ends: pd.Series, rest: pd.Series) -> bool:
    """Judge the counts of the outermost values against those of the rest, nearest first."""
    gap = abs(rest.index[0] - ends.index[-1])
    span = abs(rest.index[-1] - rest.index[0])
    spacing = span / (len(rest) - 1)
    spike = ends.sum() >= max(3, 3 * rest.iloc[:5].mean())
    if all(_CODE.fullmatch(f"{value:.15g}") for value in ends.index):
        scale = spacing == 1 and len(rest) < 12 and ends.sum() >= 3
        one_digit = ends.index.map(abs).max() < 10
        if ends.index.max() < 0 <= rest.index.min():  # The only negative values
            return bool(gap > span or (len(rest) > 10 and spike) or (scale and gap > 1))
        if one_digit:  # As a 9 is on a scale of 1 to 5
            return bool(scale and gap >= 3)
        if gap > span:
            return len(rest) > 2 or bool(gap > 10 * span)
        nines = any(re.fullmatch(r"-?9+(\.9+)?", f"{value:.15g}") for value in ends.index)
        far = gap > max(span / 10 if spike else span / 5, 3 * spacing)
        return bool(nines and far and ends.sum() >= 3 and len(rest) > 10)
    if len(ends) > 1 or len(rest) < 10 or not spike:
        return False
    if ends.index[0] == 0:  # A few blood pressures of 0 are gaps. Many wages of 0 are real.
        return bool(gap > span / 4 and ends.sum() < rest.sum() / 8)
    return bool(gap > 3 * span and ends.index[0] != 1)
