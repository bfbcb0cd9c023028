import numpy as np
from scipy.linalg import null_space


def best_by_correlation(covid, others):
    correlations = covid[others].corrwith(covid["OR"]).abs()
    return [correlations.idxmax(), covid["OR"].std(ddof=0) * np.sqrt(1 - correlations.max() ** 2)]


def no_room_for_a_residual(table):
    return null_space(table.assign(ones=1).to_numpy().T).size == 0


def error_by_arrays(seen, scored, states):
    def design(days):
        return days[states].assign(ones=1).to_numpy(float)

    coefficients = np.linalg.lstsq(design(seen), seen["OR"].to_numpy(), rcond=None)[0]
    return np.linalg.norm(design(scored) @ coefficients - scored["OR"]) / np.sqrt(len(scored))


ROUTES = {
    "05-best-single-state": best_by_correlation,
    "05-fits-anything": lambda: no_room_for_a_residual,
    "05-unseen-error": lambda covid, unseen: lambda states: error_by_arrays(covid, unseen, states),
    "05-later-days": lambda covid, all_days, others: np.array(
        [error_by_arrays(covid, all_days.tail(127), states) for states in (others, [])]
    ),
}
