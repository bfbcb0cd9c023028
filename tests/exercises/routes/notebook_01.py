import numpy as np
from scipy import stats


def band_widths(bikes):
    x, y, n = bikes["log_km_driven"], bikes["log_selling_price"], len(bikes)
    fit = stats.linregress(x, y)
    from_centre = np.log([1e3, 2e4, 5e5]) - x.mean()
    return list(2 * stats.t.ppf(0.975, n - 2) * fit.stderr * np.hypot(x.std(ddof=0), from_centre))


def leaf_means(bikes, cut_km):
    return bikes.groupby(bikes["km_driven"] > cut_km)["log_selling_price"].mean()


ROUTES = {
    "01-band-width": band_widths,
    "01-age-curve": lambda bikes: np.polynomial.Polynomial.fit(
        bikes["year"], bikes["log_selling_price"], 2
    )(np.array([2019, 2010, 1995])),
    "01-two-leaves": lambda: leaf_means,
    "01-percent-change": lambda: lambda slope, factor: factor**slope * 100 - 100,
}
