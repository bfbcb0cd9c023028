"""Rows that were entered more than once: exactly, or under a new ID."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lessons_lib.data.preparing import MIN_ROWS, group_copies, is_text, is_whole


def find_copies(table: pd.DataFrame, *, exact: bool = False) -> pd.Series:
    """Return a label for each row, which it shares with its copies. The response comes first.

    Unless `exact`, copies may differ in an ID, or in the time at which they were entered.
    """
    copies = group_copies(table)
    distinct = table[~copies.duplicated()]
    content = table.drop(columns=[name for name in table.columns[1:] if _is_id(distinct[name])])
    if exact or not 1 < content.shape[1] < table.shape[1]:
        return copies
    different = len(content.drop_duplicates())
    if not MIN_ROWS <= different < len(distinct):
        return copies
    alike = group_copies(content)
    # Where one predictor nearly fixes the response, a few rounded pairs meet again by chance.
    by_chance = content.shape[1] == 2 and alike.duplicated().mean() < 0.2
    return copies if by_chance else joined(copies, alike)


def joined(first: pd.Series, second: pd.Series) -> pd.Series:
    """Return groups that keep together whatever either labelling does. `second` may lack rows."""
    size = len(first)
    left, right = first.factorize()[0], second.factorize()[0] + size
    links = left[first.index.get_indexer(second.index)], right
    graph = coo_array((np.ones(len(second)), links), shape=(2 * size, 2 * size))
    return pd.Series(connected_components(graph, directed=False)[1][left], first.index)


def _is_id(cells: pd.Series) -> bool:
    return (is_text(cells) or is_whole(cells)) and cells.nunique() > 0.95 * len(cells)
