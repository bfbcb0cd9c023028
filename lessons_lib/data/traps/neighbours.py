"""Subjects that no column names, found by holding out whole sets of similar rows."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import RidgeCV
from sklearn.metrics import silhouette_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from lessons_lib.data.dates import holds_dates
from lessons_lib.data.preparing import MAX_CLASSES, counts_rows, is_text
from lessons_lib.data.traps.measures import as_scores, correlation
from lessons_lib.data.traps.subjects import Repeats

Array = NDArray[np.float64]
# Each row's set, and the share of a true lead that holding them out may cost
Trial = tuple[pd.Series, float]

_MOST_ROWS, _MOST_CELLS = 20_000, 200_000


def find_hidden(
    rows: pd.DataFrame,
    response: str,
    copies: pd.Series,
    category: Repeats | None,
    previous: pd.Series | None,
) -> Repeats | None:
    """Return sets of similar rows, if holding them out whole makes the models do much worse.

    What a known `category` explains does not count, nor what the `previous` responses in time do.
    """
    outcome = rows[response]
    if previous is not None and _follows(outcome, previous[rows.index]):
        return None
    predictors = rows.drop(
        columns=[response, *(category.roles if category else [])], errors="ignore"
    )
    points = _as_points(predictors)
    distinct = points[~copies[rows.index].duplicated()]
    size = min(len(distinct), _MOST_ROWS, max(1000, _MOST_CELLS // max(1, points.shape[1])))
    probe = distinct.sample(size, random_state=0)
    X, y = probe.to_numpy(), _as_points(outcome.to_frame()).loc[probe.index].to_numpy()
    if size < 24 or not X.size or not y.size:
        return None

    # With too few sets, each class would be one of them, and could not be learnt from the others.
    fewest = max(6, 3 * outcome.nunique() * is_text(outcome))
    clumps = _clumps(predictors, probe.index[:1000], fewest)
    groups = category.labels if category and clumps is None else copies
    met = _held_out_losses(X, y, groups[probe.index].to_numpy())
    gains = ((y - y.mean(axis=0)) ** 2).sum(axis=1) - met
    if gains.mean() <= 2 * stats.sem(gains):
        return None

    # A true curve suffers too, when a stretch of it is held out. But it forms no clumps.
    for_clumps = float(np.clip(met.mean() / 3 / gains.mean(), 1 / 10, 2 / 3))
    trials: Iterable[Trial]
    if clumps is None:
        trials = _similar_sets(predictors, points, probe.index, y, fewest, for_clumps)
    else:
        trials = [(clumps, for_clumps)]
    for labels, bearable in trials:
        lost = _held_out_losses(X, y, labels[probe.index].to_numpy()).mean() - met.mean()
        if lost > bearable * gains.mean():
            reason = "models do much worse when these are held out whole"
            return Repeats("sets of similar rows", labels, True, {}, reason)
    return None


def _similar_sets(
    predictors: pd.DataFrame,
    points: pd.DataFrame,
    probe: pd.Index,
    y: Array,
    fewest: int,
    for_clumps: float,
) -> Iterator[Trial]:
    """Yield coarse sets and then fine ones, of rows that agree in what a forest leans on."""
    forest = _forest().fit(points.loc[probe].to_numpy(), y.squeeze())
    by_column = pd.Series(forest.feature_importances_, points.columns).groupby(level=0).sum()
    if by_column.max() > 0.5 and predictors[by_column.idxmax()].nunique() <= 24:
        return  # The sets would only be that column's values, such as months or hours.
    weighted = points * forest.feature_importances_
    cloud = weighted.loc[probe].to_numpy()
    coarse, fine = max(12, fewest), min(max(30, 2 * fewest), len(probe) // 5)
    if coarse > len(probe) / 4 or len(np.unique(cloud, axis=0)) < max(20, coarse, fine):
        return

    def sets(count: int) -> pd.Series:
        clusters = KMeans(count, random_state=0).fit(cloud)
        return pd.Series(clusters.predict(weighted.to_numpy()), points.index)

    bearable = for_clumps if _is_clumped(cloud) else 2 / 3
    if by_column.max() > 0.7:  # Along one column, a coarse set could be a whole bend of a curve.
        yield sets(fine), min(bearable, 1 / 2)
    else:
        yield sets(coarse), 0.9
        yield sets(fine), bearable


def _clumps(predictors: pd.DataFrame, probe: pd.Index, fewest: int) -> pd.Series | None:
    """Return each row's clump, if the finely measured columns fall into many separate ones."""
    fine = predictors[
        [
            name
            for name, cells in predictors.loc[probe].items()
            if not is_text(cells) and cells.nunique() > 20 and not counts_rows(predictors[name])
        ]
    ].astype(float)
    fine = fine.clip(fine.quantile(0.01), fine.quantile(0.99), axis="columns")
    points = ((fine - fine.mean()) / fine.std()).fillna(0)
    X = points.loc[probe].to_numpy()
    if X.shape[1] < 2 or len(np.unique(X, axis=0)) < 0.8 * len(X) or not _is_clumped(X):
        return None
    counts = np.unique(np.geomspace(2, min(len(X) / 3, 150), 16).astype(int))
    fits = [KMeans(count, random_state=0).fit(X) for count in counts]
    apart = pd.Series([silhouette_score(X, fit.labels_) for fit in fits])
    if apart.max() < 0.5 or counts[apart.argmax()] < fewest:
        return None
    # To join two subjects does less harm than to split one, so take the fewest that will do.
    fit = fits[np.argmax((apart >= 0.9 * apart.max()) & (counts >= fewest))]
    return pd.Series(fit.predict(points.to_numpy()), predictors.index)


def _is_clumped(points: Array) -> bool:
    """Return whether rows lie much nearer to a neighbour than if each axis were shuffled."""
    axes = PCA(min(10, *points.shape), random_state=0).fit_transform(points)
    real, shuffled = (
        np.median(KDTree(cloud).query(cloud[:500], 2)[0][:, 1])
        for cloud in (axes, np.random.default_rng(0).permuted(axes, axis=0))
    )
    return bool(real + 1e-9 < 0.6 * shuffled)


def _follows(outcome: pd.Series, previous: pd.Series) -> bool:
    """Return whether each response resembles the one before it in time."""
    if is_text(outcome):
        commonest = outcome.mode()[0]
        return correlation(outcome == commonest, previous == commonest) > 0.5
    return correlation(as_scores(outcome), as_scores(previous)) > 0.5


def _as_points(table: pd.DataFrame) -> pd.DataFrame:
    """Return numbers as ranks and categories as zeros and ones, with much the same spread."""
    parts = {
        name: pd.get_dummies(cells, dtype=float)
        if is_text(cells)
        else 2.5 * as_scores(cells).to_frame()
        for name, cells in table.items()
        if not is_text(cells) or (cells.nunique() <= MAX_CLASSES and not holds_dates(cells))
        if not counts_rows(cells)
    }
    return pd.concat(parts, axis="columns") if parts else table[[]]


def _forest() -> ExtraTreesRegressor:
    return ExtraTreesRegressor(20, min_samples_leaf=3, max_features=0.7, random_state=0)


def _held_out_losses(X: Array, y: Array, groups: NDArray[np.intp]) -> Array:
    """Return each row's squared error while its group is held out, by the better of two models."""
    folds = GroupKFold(min(5, len(np.unique(groups))), shuffle=True, random_state=0)
    predictions = [
        cross_val_predict(model, X, y.squeeze(), groups=groups, cv=folds).reshape(y.shape)
        for model in (_forest(), RidgeCV())
    ]
    losses: list[Array] = [((y - predicted) ** 2).sum(axis=1) for predicted in predictions]
    return min(losses, key=np.mean)
