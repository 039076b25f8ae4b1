"""What the count functions return in Python. Each result can draw itself."""

from collections.abc import Sequence
from functools import partial
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

from ibayes.api.results import Estimate, Interval, Prior, Ranged, Several, SeveralRanges, frame
from ibayes.sheet.declare import Function
from ibayes.sheet.functions import counts
from ibayes.sheet.result_columns import Quantity

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from ibayes.plots.canvas import Chart
    from ibayes.sheet.functions.counts_answers import Options


class _Drawn:
    """Gives a named tuple of results its table and its chart."""

    #: The name of the worksheet function that gave it, whose declaration says what the parts mean.
    _function: str

    def to_frame(self: Any) -> "pd.DataFrame":
        """A column for each part."""
        import pandas as pd

        from ibayes.api.frames import ResultFrame

        parts = self._asdict()
        plain = pd.DataFrame(parts if hasattr(self[0], "__len__") else [parts])
        table = ResultFrame(plain)
        table._chart = partial(
            _chart, "of_parts", self._function, plain, labelled=hasattr(self[0], "__len__")
        )
        return table

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the chart that a report would, on these axes or on a new figure."""
        axes: Axes = self.to_frame().plot(ax=ax)
        return axes


class _Chances(NamedTuple):
    chance: Any
    loss_a: Any
    loss_b: Any


class _ChanceAndLoss(NamedTuple):
    chance: Any
    loss: Any


class Contest(_Drawn, _Chances):
    """The chance that B beats A by the margin, and the expected loss, per trial, of each choice."""

    _function = counts.SUCCESSION_COMPARE.name


class Standing(_Drawn, _ChanceAndLoss):
    """Each variant's chance of being the best, and the expected loss, per trial, of choosing it."""

    _function = counts.SUCCESSION_BEST.name


class _DrawnInterval(_Drawn, Interval):
    def __repr__(self) -> str:
        return repr(Interval(*self))


class _DrawnEstimate(_Drawn, Estimate):
    def __repr__(self) -> str:
        return repr(Estimate(*self))


class FittedPrior(Prior):
    """The prior that fits a group of items."""

    def __repr__(self) -> str:
        return repr(Prior(*self))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw how the items' true rates are spread, on these axes or on a new figure."""
        from ibayes.plots import canvas

        return canvas.show(_chart("of_prior", *self), ax)


class _Rows(Several):
    def to_frame(self) -> "pd.DataFrame":
        """A column for each part."""
        table: pd.DataFrame = self._parts.to_frame()
        return table


class _RowsOfRanges(_Rows, SeveralRanges):
    pass


_KINDS: dict[Function, Any] = {
    counts.SUCCESSION_INTERVAL: _DrawnInterval,
    counts.SUCCESSION_BOUNDS: _DrawnInterval,
    counts.SUCCESSION_RATE: _DrawnEstimate,
    counts.SUCCESSION_POOL: _DrawnEstimate,
    counts.SUCCESSION_COMPARE: Contest,
    counts.SUCCESSION_BEST: Standing,
}


def named(function: Function, results: Sequence[Any]) -> Any:
    """The function's results as a named tuple, or as ``Several`` if each has a value for many rows."""
    parts = _KINDS[function](*results)
    parts._function = function.name
    if not hasattr(results[0], "__len__"):
        return parts
    return _RowsOfRanges(parts) if isinstance(parts, Ranged) else _Rows(parts)


def options_frame(options: "Options") -> "pd.DataFrame":
    """The table of ``SUCCESSION_DECIDE``. A figure that does not apply is NaN."""
    columns = counts.SUCCESSION_DECIDE.columns
    blanks = [nan if column.quantity is not Quantity.WORDS else "" for column in columns]
    rows = [
        [blank if cell is None else cell for cell, blank in zip(row, blanks, strict=True)]
        for row in options.rows()
    ]
    curve = partial(_chart, "of_gains", *options.decision.curve) if options.decision.test else None
    return frame(columns, rows, curve)


def _chart(kind: str, *arguments: Any, **options: Any) -> "Chart":
    """One of the charts of counts. Importing them waits until one is drawn."""
    from ibayes.plots import counts as charts

    chart: Chart = getattr(charts, kind)(*arguments, **options)
    return chart
