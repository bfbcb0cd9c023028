"""Columns that may give the answer away. No number can tell them from very good predictors."""

import re
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import PolynomialFeatures, scale
from sklearn.tree import DecisionTreeClassifier

from lessons_lib.data import preparing
from lessons_lib.data.dates import holds_dates
from lessons_lib.data.preparing import COUNTER, DATES, DISGUISE, ID, USED, is_text
from lessons_lib.data.traps.measures import as_scores, correlation, runs
from lessons_lib.errors import LessonsError

_MOST_ROWS = 20_000
_ASK, _MENTION = 0.995, 0.98  # Shares of a numeric response's variance


def check_for_leaks(
    predictors: pd.DataFrame,
    response: pd.Series,
    roles: pd.Series,
    known: Iterable[str],
    times: pd.Series | None = None,
) -> list[str]:
    """Return the predictors that are so good that a win depends on their being known in time.

    One that looks like the answer itself raises a question, unless it is listed as `known`.
    """
    known = list(known)
    rows = response.sample(min(len(response), _MOST_ROWS), random_state=0).index.sort_values()
    if times is not None:
        rows = times[rows].sort_values(kind="stable").index
    predictors, response = predictors.loc[rows], response[rows]
    against = _against_classes if is_text(response) else _against_numbers
    suspects, strong = {}, []
    for name in roles.index[roles.isin([DATES, ID])]:
        if sign := _telltale_gaps(predictors[name], response):
            suspects[name] = sign
    for name in roles.index[roles.isin([*USED, DISGUISE, COUNTER])]:
        cells = predictors[name]
        if roles[name] == DISGUISE and _is_its_log(cells, response):
            continue
        if times is not None and name == times.name:
            continue
        if times is not None and roles[name] != DISGUISE and _only_shares_a_trend(cells, response):
            if roles[name] in USED and _closeness(cells, response) ** 2 >= _MENTION:
                strong.append(name)
            continue
        if roles[name] == "category":
            cells = cells.astype(str).where(cells.notna())
        sign, high = against(cells, response)
        sign = sign or _telltale_gaps(cells, response)
        counter = times is None and preparing.counts_rows(cells)
        if counter and _closeness(cells, response) > max(0.2, 3.5 / len(cells) ** 0.5):
            sign = "counts the rows yet predicts the response, as it would in a sorted file"
        if sign or roles[name] == DISGUISE:
            suspects[name] = sign or "matches the response exactly"
        elif roles[name] in USED and (high or _is_named_after(cells, response)):
            strong.append(name)
    numbers = predictors[roles.index[roles == "number"]]
    if not suspects and not strong and is_text(response):
        strong = _rule(numbers, response)
    if not suspects and not is_text(response):
        categories = predictors[roles.index[roles == "category"]]
        parts = _formula(numbers, categories, response, times is not None)
        for name in parts:
            partners = " and ".join(repr(other) for other in parts if other != name)
            together = f", together with {partners}" if partners else ""
            suspects[name] = f"gives the response almost exactly{together}"

    if doubtful := [name for name in suspects if name not in known]:
        first, *others = doubtful
        also = f" The same doubt applies to {', '.join(map(repr, others))}." * bool(others)
        culprit = "each one that is not" if others else repr(first)
        raise LessonsError(
            f"Is {first!r} known before {response.name!r} is? It {suspects[first]}.{also}\n"
            f"If so, set KNOWN_BEFOREHAND = {[*known, *doubtful]}. "
            f"If not, it gives the answer away: add {culprit} to LEAVE_OUT."
        )
    return [*suspects, *strong]


def _is_its_log(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether one column was computed as the log of the other, as no measurement is."""
    if is_text(cells) or is_text(response):
        return False
    return any(
        (raw > 0).all() and np.allclose(log(raw), logged, rtol=1e-6, atol=0)
        for raw, logged in ((response, cells), (cells, response))
        for log in (np.log, np.log10, np.log2, np.log1p)
    )


def _only_shares_a_trend(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether two series rise together over time, while their steps are not alike."""
    if is_text(cells) or is_text(response) or cells.nunique() < response.nunique() / 2:
        return False
    together = abs(correlation(cells.rank(), response.rank())) > 0.9
    return together and abs(correlation(cells.diff().rank(), response.diff().rank())) < 0.9


def _against_numbers(cells: pd.Series, response: pd.Series) -> tuple[str, bool]:
    """Return what makes a column suspect, if anything, and whether it is at least very strong."""
    filled = cells.notna()
    if _follows_from(filled, response):
        return "is filled for some values of the response, and blank for the others", True
    if filled.sum() < max(10, len(cells) / 20):
        return "", False
    cells, response = cells[filled], response[filled]
    if _follows_from(cells, response):
        return "looks like the response itself, rounded or cut into bands", True
    if is_text(cells):
        return "", _is_nearly_bands(cells, response)
    raw, ranked = correlation(cells, response), correlation(cells.rank(), response.rank())
    share = min(max(raw**2, ranked**2), 0.999)
    if share >= _ASK:
        return f"alone accounts for {share:.1%} or more of the response's variance", True
    if _agree_but_for_slips(cells, response):
        return "follows the response exactly in all but a few rows", True
    usual = response.isin(response.value_counts().index[:2]) | (cells == 0)
    ratios = (response / cells)[~usual].map("{:.3g}".format).value_counts()
    if response.nunique() > 20 and ratios.sum() >= 20 and ratios.iloc[0] > ratios.sum() / 3:
        varies = response[~usual].std() > abs(response[~usual].mean()) / 10
        if varies:
            return "equals the response, or the same multiple of it, in many rows", True
    return "", share >= _MENTION


def _agree_but_for_slips(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether two columns are in the same order once the worst tenth of rows is ignored."""
    if len(cells) < 50 or min(cells.nunique(), response.nunique()) < 20:
        return False
    rising = cells.rank(ascending=correlation(cells.rank(), response.rank()) > 0)
    kept = (rising - response.rank()).abs().nsmallest(int(0.9 * len(cells))).index
    return correlation(rising[kept].rank(), response[kept].rank()) ** 2 > 0.999


def _is_nearly_bands(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether categories cover stretches of the response that just meet, end to end."""
    low, high = (np.sort(response.groupby(cells).quantile(share)) for share in (0.05, 0.95))
    gaps = low[1:] - high[:-1]
    return bool(len(gaps) > 1 and gaps.min() > 0 and np.median(gaps) < np.median(high - low) / 4)


def _is_named_after(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether a column such as `final_price` shares the response's name, and its course."""
    own, other = (set(re.findall(r"[^\W_]{3,}", str(c.name).lower())) for c in (response, cells))
    return bool(own) and own <= other and _closeness(cells, response) > 0.7


def _follows_from(cells: pd.Series, response: pd.Series) -> bool:
    """Return whether a column hardly changes once the rows are sorted by the response."""
    pairs = pd.DataFrame({"cell": cells, "response": response}).drop_duplicates()
    if len(pairs) > 1.5 * response.nunique():
        return False
    shares = pairs["cell"].value_counts(normalize=True)
    if len(shares) < 2 or len(shares) > len(pairs) / 2:
        return False
    # A value of the response that falls in two bands is sorted with the lower band first.
    pairs["band"] = pairs.groupby("cell")["response"].transform("mean")
    needless = runs(pairs.sort_values(["response", "band"])["cell"]) - len(shares)
    by_chance = (1 - (shares**2).sum()) * (len(pairs) - len(shares))
    return bool(by_chance >= 10 and needless <= by_chance / 100)


def _against_classes(cells: pd.Series, response: pd.Series) -> tuple[str, bool]:
    """As `_against_numbers`, by the share of each class that one small tree or table gets right."""
    sizes = response.map(response.value_counts())
    cells, response, sizes = cells[sizes >= 3], response[sizes >= 3], sizes[sizes >= 3]
    classes = response.nunique()
    if classes < 2:
        return "", False
    coarse = is_text(cells) or cells.nunique() <= 2 * classes
    if coarse:
        levels = pd.Series(cells.factorize()[0], cells.index)
        levels = levels.where(levels.map(levels.value_counts()) >= 5, -2)
        votes = (1 / sizes).groupby([levels, response]).sum().unstack()
        guesses = levels.map(votes.idxmax(axis="columns")).to_numpy()
    else:
        tree = DecisionTreeClassifier(
            max_leaf_nodes=classes + 1, min_samples_leaf=3, random_state=0
        )
        ranks = cells.rank().fillna(-1).to_frame("rank")
        guesses = tree.fit(ranks, response, sample_weight=1 / sizes).predict(ranks)
    right = balanced_accuracy_score(response, guesses)
    # Each cut that the tree is free to place can put a row right by luck.
    ask, mention = (0.94, 0.88) if coarse else (min(0.999, 0.98 + classes / len(cells)), 0.95)
    if right >= ask and np.mean(guesses == response) >= ask:
        return f"alone gives the right class for {np.mean(guesses == response):.0%} of rows", True
    # One value, such as "closed", may mark much of one class and nothing else.
    shared = pd.crosstab(cells, response) if is_text(cells) else pd.DataFrame()
    marks = shared.ge(0.98 * shared.sum(axis="columns"), axis="index") & (shared >= 15)
    marks &= (shared > 0.4 * shared.sum()) & (shared.sum() < 0.7 * len(cells))
    return "", bool(right >= mention or marks.any(axis=None))


def _telltale_gaps(cells: pd.Series, response: pd.Series) -> str:
    """Return how a column's being blank, or off its usual value, marks one outcome, if it does."""
    patterns = {"is filled": cells.notna(), "is blank": cells.isna()}
    counts = cells.value_counts()
    if len(counts) and counts.iloc[0] > 0.2 * len(cells):
        usual = counts.index.tolist()[0]
        patterns[f"differs from {usual!r}"] = cells.notna() & (cells != usual)
        if len(counts) == 2 or holds_dates(cells):
            patterns[f"is {usual!r}"] = cells == usual
    common = response.mode().tolist()[0]
    outcomes = {f"is not {common!r}": response != common}
    if is_text(response):
        outcomes |= {f"is {value!r}": response == value for value in response.unique()}
    elif (response == common).mean() < 0.2:
        return ""
    for how, marked in patterns.items():
        for what, happened in reversed(outcomes.items()):
            hits, share = (marked & happened).sum(), happened.mean()
            unlikely = stats.binom.sf(hits - 1, marked.sum(), share) < 1e-6
            if share < 0.7 and hits >= max(0.98 * marked.sum(), happened.sum() / 5) and unlikely:
                return f"{how} only, or almost only, where the response {what}"
    return ""


def _closeness(cells: pd.Series, response: pd.Series) -> float:
    """Return the size of the strongest rank correlation with the response, or with one class."""
    outcomes = pd.get_dummies(response) if is_text(response) else response.rank().to_frame()
    return max(abs(correlation(as_scores(cells), outcome)) for _, outcome in outcomes.items())


def _formula(
    numbers: pd.DataFrame, categories: pd.DataFrame, response: pd.Series, in_time_order: bool
) -> list[str]:
    """Return the columns from which sums and products give the response, if there are any.

    A category may set an amount to add or a rate to multiply by, as a currency does.
    """
    whole = _complete_rows(numbers, response)
    logs = whole.loc[:, (whole > 0).all()].apply(np.log)
    few = categories.loc[whole.index, categories.nunique() <= 12].astype(str)

    def unexplained(table: pd.DataFrame, degree: int) -> float:
        y, X = table[response.name].to_numpy(), table.drop(columns=response.name)
        X = scale(pd.get_dummies(X, dtype=float))
        terms = PolynomialFeatures(degree, interaction_only=True).fit_transform(X)
        if in_time_order:  # Series that only share a trend have unrelated steps.
            y, terms = np.diff(y), np.diff(terms, axis=0)
        left = y - terms @ np.linalg.lstsq(terms, y)[0]
        return float(left.var() / y.var()) if y.var() else 1.0

    trials = [(whole, 1), (logs, 1), (whole, 2), (whole.join(few), 1), (logs.join(few), 1)]
    for table, degree in trials:
        names = [name for name in table.columns if name != response.name]
        width = sum(table[name].nunique() if name in few else 1 for name in names)
        room = len(names) > 1 and width**degree < min((len(table) - 10) / 2, 150)
        if response.name in table and room and (share := unexplained(table, degree)) < 5e-4:
            without = pd.Series({n: unexplained(table.drop(columns=n), degree) for n in names})
            return list(without.index[without > 5 * share + 1e-9]) or [str(without.idxmax())]
    return []


def _rule(numbers: pd.DataFrame, response: pd.Series) -> list[str]:
    """Return the columns whose weighted sum gives every class, as marks give a grade."""
    X = _complete_rows(numbers, response).drop(columns=response.name)
    y = response[X.index]
    if X.shape[1] < 2 or y.nunique() < 2 or len(y) < 20 * (X.shape[1] + y.nunique()):
        return []
    with warnings.catch_warnings(action="ignore"):  # A perfect fit never converges.
        model = LogisticRegression(C=1e4).fit(scale(X), y)
    if (model.predict(scale(X)) == y).groupby(y).mean().min() < 0.99:
        return []
    weights = np.abs(model.coef_).max(axis=0)
    parts = list(X.columns[weights > weights.max() / 5])
    return parts if len(parts) <= 6 else []  # Enough columns can part almost any classes.


def _complete_rows(numbers: pd.DataFrame, response: pd.Series) -> pd.DataFrame:
    """Return the response and the columns that are mostly filled, in the rows that have all."""
    return numbers.loc[:, numbers.count() > 0.7 * len(numbers)].join(response).dropna()
