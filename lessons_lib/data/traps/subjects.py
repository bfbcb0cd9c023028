"""Rows that belong together: one subject measured many times, or one town among hundreds."""

import re
from collections.abc import Hashable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from lessons_lib.data import preparing
from lessons_lib.data.dates import holds_dates
from lessons_lib.data.preparing import is_text, is_whole
from lessons_lib.data.traps.measures import as_scores, correlation, labels_of, persistence, runs
from lessons_lib.errors import LessonsError

MIN_SUBJECTS = 4
MANY_LEVELS = 10

_SUBJECT_NAME = re.compile(
    r"(?i)(?:patient|subject|subj|participant|person|individual|respondent|volunteer|user|customer"
    r"|client|student|pupil|child|employee|player|athlete|speaker|household|animal|mouse|rat)"
    r"[ _.-]*(?:id|no\.?|nr|num|number|code|name|#)?|id"
)
_CYCLE_NAME = re.compile(r"(?i)month|mnth|hour|hr")  # No new one will ever turn up.
_NAMED = "the name suggests it, and its values repeat"
_ID_NAME = re.compile(r"(?<![A-Za-z])(?i:[psu]?id)$|[a-z](?:Id|ID)$")


class Repeats(NamedTuple):
    """What the rows of a table have in common, if they come in sets."""

    name: str  # How a sentence refers to it
    labels: pd.Series  # One number for each set of rows. A row with no subject has none.
    are_subjects: bool  # Whether the test should be on whole new sets
    roles: dict[str, str]  # What that makes of the column, as a predictor
    reason: str


def find_repeats(
    table: pd.DataFrame, response: str, copies: pd.Series, group: Any
) -> Repeats | None:
    """Return the table's subjects or, failing those, a category with many levels that matters.

    `group` names the subjects' column or columns. None is a guess, and False means no subjects.
    """
    if group is not None and group is not False:
        columns = preparing.named_columns(table, group, "GROUP")
        if not columns or response in columns:
            raise LessonsError("GROUP must name a column other than the response, or be False.")
        found = _subjects(table, columns, "GROUP says so")
        if (count := found.labels.nunique()) < MIN_SUBJECTS:
            raise LessonsError(
                f"GROUP gives only {count} groups, and a test on new ones needs {MIN_SUBJECTS}. "
                "Name another column, or set GROUP = False."
            )
        return found

    stems = _stems(table.drop(columns=response))
    table = table.assign(**stems)
    distinct = table[~copies.duplicated()]
    outcome, others = distinct[response], distinct.drop(columns=response)
    scores = as_scores(outcome.astype(str) if outcome.nunique() == 2 else outcome)
    measured = {
        name: as_scores(cells)
        for name, cells in others.iloc[:, :30].items()
        if not is_text(cells) and cells.nunique() > 5 and not preparing.counts_rows(cells)
    }
    candidates = []
    for name in map(str, others):
        likeness, reason = _judge(others[name], scores, measured)
        subject = bool(reason) and group is None
        if subject or (likeness and name not in stems):
            candidates.append((subject, reason == _NAMED, likeness, name, reason))
    subject, _, likeness, name, reason = max(candidates, default=(False, False, 0.0, "", ""))
    if subject and name in stems:
        return _subjects(table, [name], reason)._replace(name=name, roles={})
    if subject:
        return _subjects(table, [name], reason)
    if group is None and (traits := _shared_traits(distinct)):
        hidden = _subjects(table, traits, "the same values turn up together again and again")
        # Unless they only describe the category that was found, they mark subjects of their own.
        if not name or _sameness(labels_of(table[traits]), labels_of(table[[name]])) < 0.9:
            return hidden._replace(roles={})
    if not likeness:
        return None
    roles = {name: "category"} if is_text(table[name]) or is_whole(table[name]) else {}
    reason = "rows that share a value have similar responses"
    return Repeats(repr(name), labels_of(table[[name]]), False, roles, reason)


def _subjects(table: pd.DataFrame, columns: list[str], reason: str) -> Repeats:
    label = table[columns[0]]
    roles = dict.fromkeys(columns, preparing.SUBJECT) if is_text(label) or is_whole(label) else {}
    return Repeats(
        " and ".join(map(repr, columns)), labels_of(table[columns].dropna()), True, roles, reason
    )


def _stems(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the S07 of labels such as S07_trial3, for each column that seems to hold them."""
    stem = r"^(.*[^\W_])[ _./#-]+[A-Za-z]*\d+(?:\.\w+)?$"
    found = {}
    for name, cells in table.items():
        first = cells.head(1000).astype(str)
        labels = is_text(cells) and first.is_unique and first.str.match(stem).all()
        if labels and not holds_dates(cells):
            found[f"the start of {name!r}"] = cells.str.extract(stem)[0]
    return found


def _judge(
    column: pd.Series, scores: pd.Series, measured: dict[Hashable, pd.Series]
) -> tuple[float, str]:
    """Return how much a many-valued column matters, and any reason to take it for subjects."""
    name, cells = str(column.name), column.dropna()
    sizes = cells.value_counts()
    levels, repeated = len(sizes), sizes[sizes > 1].sum()
    if levels < 5 or len(cells) < len(column) / 2 or repeated < len(cells) / 5:
        return 0.0, ""
    if holds_dates(cells) or _CYCLE_NAME.fullmatch(name):
        return 0.0, ""
    labels, scores = pd.Series(cells.factorize()[0], cells.index), scores[cells.index]
    likeness = _likeness(scores, labels)
    named = _SUBJECT_NAME.fullmatch(name) or (_ID_NAME.search(name) and levels >= 15)
    if named and (is_text(cells) or is_whole(cells)):
        return likeness, _NAMED
    regular = (sizes > 1).mean() > 0.75
    if not likeness or levels < 6 or not (regular or is_text(cells)):
        return 0.0, ""
    matters = likeness * (levels >= MANY_LEVELS)
    if not regular and likeness < 0.999:
        return matters, ""

    traits = [
        values[cells.index]
        for other, values in measured.items()
        if other != name and values.nunique() > min(10, levels / 2)
    ]
    alike = [_likeness(trait, labels) for trait in traits]
    steady = [trait for trait, share in zip(traits, alike, strict=True) if share > 0.5]
    if not is_text(cells) and not any(_is_arbitrary(cells, each) for each in [scores, *steady]):
        return 0.0, ""
    balanced = (sizes == sizes.median()).mean() > 0.7
    if likeness > 0.999 and (levels >= 10 or balanced):
        return likeness, "the response never changes within one"
    if steady and (max(alike) > 0.999 or len(steady) > len(traits) / 2):
        return likeness, "other columns hardly change within one"
    if levels >= 20 and balanced:
        return likeness, "they have the same number of rows each"
    if levels >= 20 and runs(cells) == levels:
        return likeness, "each has a block of rows"
    return matters, ""


def _likeness(scores: pd.Series, labels: pd.Series) -> float:
    """Return the share of the variance that lies between groups, or 0 if chance explains it."""
    rows, groups = len(scores), labels.nunique()
    total = scores.var()
    within = (scores - scores.groupby(labels).transform("mean")).pow(2).sum() / (rows - groups)
    if not total > 0:
        return 0.0
    between = (total * (rows - 1) - within * (rows - groups)) / (groups - 1)
    real = between > within * stats.f.isf(0.001, groups - 1, rows - groups)
    return float(1 - within / total) if real and within < 0.95 * total else 0.0


def _is_arbitrary(cells: pd.Series, scores: pd.Series) -> bool:
    """Return whether numbers act as labels: the scores of neighbouring values are unrelated."""
    by_value = scores.groupby(cells)
    means, sizes = by_value.mean(), by_value.size()
    noise = (scores - by_value.transform("mean")).pow(2).sum() / (len(cells) - len(means))
    jumps = (means.diff() ** 2 / (1 / sizes + 1 / sizes.shift())).mean()
    return bool(jumps > 2 * noise and persistence(means) < min(0.45, len(means) / 40))


def _shared_traits(table: pd.DataFrame) -> list[str]:
    """Return columns, such as age and height, whose values repeat together beyond all chance."""
    part = table.sample(min(len(table), 50_000), random_state=0).select_dtypes("number")
    # Gaps, or a value as common as the zeros in a count, would make strangers agree.
    spread = [cells.value_counts().max() < 0.15 * len(part) for _, cells in part.items()]
    levels = part.loc[:, (part.count() > 0.9 * len(part)) & np.array(spread, bool)].nunique()
    names = levels[levels.between(8, 0.97 * len(part))].nlargest(10).index.tolist()
    pairs = len(part) * (len(part) - 1) / 2

    def agreement(columns: list[str]) -> float:
        """The share of all pairs of rows that agree in these columns."""
        sizes = part.groupby(columns, sort=False).size()
        return float((sizes * (sizes - 1)).sum() / 2 / pairs)

    alone = {name: agreement([name]) for name in names}
    ranks = part[names].rank()

    def excess(columns: list[str]) -> float:
        """How many times more pairs agree than would by chance. Related columns do not count."""
        if any(abs(correlation(ranks[a], ranks[b])) > 0.8 for a, b in combinations(columns, 2)):
            return 0.0
        return agreement(columns) / float(np.prod([alone[name] for name in columns]) + 5 / pairs)

    traits = max(map(list, combinations(names, 2)), key=excess, default=[])
    if not traits or excess(traits) < 1.3:
        return []
    for name in names:
        if name not in traits and agreement([*traits, name]) > agreement(traits) / 3:
            traits = [*traits, name] if excess([*traits, name]) > excess(traits) else traits
    sizes = labels_of(table[traits]).value_counts()
    common = sizes[sizes > 1].sum() > 0.6 * len(table) and len(sizes) >= 8
    return (
        [name for name in table.columns if name in traits] if common and excess(traits) > 4 else []
    )


def _sameness(first: pd.Series, second: pd.Series) -> float:
    """Return 1 if rows with the same second label always share their first, and less if not."""
    return second.nunique() / len(pd.concat([first, second], axis="columns").drop_duplicates())
