"""The straight line through the bikes, which notebooks 01 to 04 share."""

import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.regression.linear_model import RegressionResults


def straight_line(bikes: pd.DataFrame) -> RegressionResults:
    return smf.ols("log_selling_price ~ log_km_driven", data=bikes).fit()
