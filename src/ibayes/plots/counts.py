"""The charts of the count functions' results in Python."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ibayes.plots import charts
from ibayes.plots.canvas import Chart
from ibayes.plots.curves import Curve
from ibayes.plots.notation import CHANCE
from ibayes.sheet.functions import FUNCTIONS
from ibayes.sheet.result_columns import ResultColumn, header_of

if TYPE_CHECKING:
    import pandas as pd

_CURVE_POINTS = 200


def of_parts(function_name: str, parts: "pd.DataFrame", *, labelled: bool) -> Chart:
    """A strip for each row of that function's results, named by the index if they are ``labelled``."""
    function = FUNCTIONS[function_name]
    # No heading stands over the chart, so its range takes the function's title.
    own = (column._replace(title=function.title) if column.end else column for column in function.columns)
    columns = (ResultColumn("Row"), *own)
    rows = [(label if labelled else "", *figures) for label, *figures in parts.itertuples(name=None)]
    return charts.chart(columns, header_of(columns), rows)


def of_gains(trials: Sequence[float], gains: Sequence[float]) -> Chart:
    """What each number of further trials gains over acting now."""
    return Curve(tuple(trials), tuple(gains), "Further trials", "Gain over acting now, net of their cost")


def of_prior(a: float, b: float) -> Chart:
    """The share of a group's items whose true rate is at most each rate."""
    import numpy as np
    from scipy import special

    shares = np.linspace(0.001, 0.999, _CURVE_POINTS)
    percents = 100 * special.betaincinv(a, b, shares)
    title = "Share of the items at or below that rate"
    return Curve(tuple(percents.tolist()), tuple(shares.tolist()), "True rate, in %", title, CHANCE)
