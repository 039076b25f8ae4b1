"""What the Python functions return."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet import belief_table
from ibayes.sheet.functions.beliefs import IBAYES_UPDATE
from ibayes.sheet.hypotheses import Beliefs
from ibayes.sheet.labels import locate, repeated
from ibayes.sheet.result_columns import ResultColumn, header_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from ibayes.plots.canvas import Chart


class _Ends(NamedTuple):
    low: Any
    high: Any


class _MeanAndEnds(NamedTuple):
    estimate: Any
    low: Any
    high: Any


class Ranged:
    """A result with ``low`` and ``high``. Arithmetic on it gives the range of every outcome it allows."""

    __slots__ = ()
    # These make NumPy and pandas leave ``array * result`` to the methods here.
    __array_priority__ = __pandas_priority__ = 5000

    def __add__(self, other: Any) -> Any:
        return _combined(operator.add, self, other)

    def __sub__(self, other: Any) -> Any:
        return _combined(operator.sub, self, other)

    def __rsub__(self, other: Any) -> Any:
        return _combined(operator.sub, other, self)

    def __mul__(self, other: Any) -> Any:
        return _combined(operator.mul, self, other)

    def __truediv__(self, other: Any) -> Any:
        return _combined(operator.truediv, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _combined(operator.truediv, other, self)

    def __neg__(self) -> Any:
        return _combined(operator.sub, 0.0, self)

    __radd__, __rmul__ = __add__, __mul__


class Interval(Ranged, _Ends):
    """A least and a greatest value. As an input, a prior, likelihood, rate or payoff known only that well."""

    __slots__ = ()


class Estimate(Ranged, _MeanAndEnds):
    """A mean, and the ends of an interval. For arrays of counts, each is an array."""

    __slots__ = ()


def _combined(operation: Callable[[Any, Any], Any], first: Any, second: Any) -> Any:
    """The operation on two ranges, or on a range and a number or a number for each row."""
    import numpy as np

    def numbers(value: Any) -> Any:
        if isinstance(value, Mapping):
            import pandas as pd

            return pd.Series(value, dtype=float)
        return value if hasattr(value, "axes") else np.asarray(value, dtype=float)

    ranges = [value for value in (first, second) if isinstance(value, Ranged)]
    if any(isinstance(value, (str, tuple)) and not isinstance(value, Ranged) for value in (first, second)):
        raise TypeError("A range combines with a number, an array or another range.")
    lefts, rights = (
        [numbers(value.low), numbers(value.high)] if isinstance(value, Ranged) else [numbers(value)]  # type: ignore[attr-defined]
        for value in (first, second)
    )
    if operation is operator.truediv:
        if np.any((rights[0] < 0) & (rights[-1] > 0) | (rights[0] == 0) & (rights[-1] == 0)):
            raise InputError("The divisor may be 0, so the result is no one range. Give one of one sign.")
        rights = [rights[0] + 0.0, -(0.0 - rights[-1])]  # An end at 0 takes the sign of the other end.
    with np.errstate(all="ignore"):
        corners = [operation(left, right) for left in lefts for right in rights]
        # 0 times an unbounded end is NaN, which fmin and fmax pass over.
        parts = [reduce(np.fmin, corners), reduce(np.fmax, corners)]
        if operation is operator.mul:
            for low, high in ((lefts[0], lefts[-1]), (rights[0], rights[-1])):
                parts = [np.fmin(part, np.where((low == 0) & (high == 0), 0.0, np.nan)) for part in parts]
        keeps_mean = len(ranges) == 1 and hasattr(ranges[0], "estimate")
        if keeps_mean and not (operation is operator.truediv and second is ranges[0]):
            parts.insert(0, operation(*(numbers(getattr(v, "estimate", v)) for v in (first, second))))
    parts = [part if np.ndim(part) else float(part) for part in parts]
    if any(isinstance(value.low, Mapping) for value in ranges):  # type: ignore[attr-defined]
        parts = [part.to_dict() for part in parts]
    return several(Interval(*parts) if len(parts) == 2 else Estimate(*parts))


class Prior(NamedTuple):
    """A beta prior, as the ``prior`` arguments take it."""

    a: float
    b: float


class Several:
    """A result's named parts, such as ``low`` and ``high``, when each has a value for many rows.

    It unpacks as a tuple does. It is none, because pandas would take a tuple's parts for rows.
    """

    def __init__(self, parts: Any) -> None:
        self._parts = parts
        # These make ``df[["low", "high"]] = result`` take one part for each column, matched by index.
        self.ndim, self.shape = 1, (len(parts),)

    def __getattr__(self, name: str) -> Any:
        if name == "_parts" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._parts, name)

    def __getitem__(self, index: int) -> Any:
        return self._parts[index]

    def __iter__(self) -> Iterator[Any]:
        yield from self._parts

    def __len__(self) -> int:
        return len(self._parts)

    def __eq__(self, other: object) -> bool:
        return bool(self._parts == (other._parts if isinstance(other, Several) else other))

    def __repr__(self) -> str:
        return repr(self._parts)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        if len(self._parts[0]) == len(self):
            raise InputError("With as many rows as parts, an array could run either way. Use .to_frame().")
        return np.array(self._parts, dtype=dtype)

    def to_frame(self) -> "pd.DataFrame":
        """A column for each part."""
        import pandas as pd

        return pd.DataFrame(self._parts._asdict())


class SeveralRanges(Ranged, Several):
    """``Several``, with ``low`` and ``high`` among its parts."""


def several(parts: Any) -> Any:
    """A named tuple of numbers as it is, and one of collections as ``Several``."""
    if not hasattr(parts[0], "__len__"):
        return parts
    return SeveralRanges(parts) if isinstance(parts, Ranged) else Several(parts)


class Belief(Mapping[Label, Interval]):
    """The probability of each hypothesis and of ``???``. Pass it on wherever priors are taken."""

    def __init__(self, rows: Beliefs) -> None:
        self.rows = rows

    @cached_property
    def _intervals(self) -> dict[Label, Interval]:
        names, belief, _ = self.rows
        if repeated(names) is not None:
            raise InputError("Two hypotheses share a label. Rename one, or use to_frame().")
        return dict(zip(names, map(Interval, *belief.probabilities()), strict=True))

    def __getitem__(self, label: Label) -> Interval:
        if label not in self._intervals and (row := locate([label], self.rows.names)[0]) is not None:
            label = self.rows.names[row]
        return self._intervals[label]

    def __iter__(self) -> Iterator[Label]:
        return iter(self.rows.names)

    def __len__(self) -> int:
        return len(self.rows.names)

    @property
    def low(self) -> dict[Label, float]:
        """The least probability of each hypothesis."""
        return {name: interval.low for name, interval in self.items()}

    @property
    def high(self) -> dict[Label, float]:
        """The greatest probability of each hypothesis."""
        return {name: interval.high for name, interval in self.items()}

    def to_frame(self) -> "pd.DataFrame":
        """The belief table, indexed by hypothesis. It can be passed back in place of this belief."""
        table = belief_table.columns(self.rows)
        return frame(IBAYES_UPDATE.columns, list(zip(*table.values(), strict=True)), header=list(table))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each hypothesis's range of probability, on these axes or on a new figure."""
        axes: Axes = self._probabilities().plot(ax=ax)
        return axes

    def _repr_html_(self) -> str | None:
        html: str | None = self._probabilities()._repr_html_()
        return html

    def _probabilities(self) -> Any:
        rows = zip(self.rows.names, *self.rows.belief.probabilities(), strict=True)
        return frame(IBAYES_UPDATE.columns, list(rows))

    def __repr__(self) -> str:
        rows = zip(self.rows.names, *self.rows.belief.probabilities(), strict=True)
        return f"Belief({', '.join(f'{name}: {low:.4g} to {high:.4g}' for name, low, high in rows)})"


def frame(
    columns: Sequence[ResultColumn],
    rows: Sequence[Sequence[Any]],
    chart: "Callable[[], Chart] | None" = None,
    keys: int = 1,
    *,
    header: Sequence[str] = (),
) -> "pd.DataFrame":
    """A table as a DataFrame, indexed by its first ``keys`` columns. ``chart`` is for its ``plot()``.

    Without one, a chart is chosen by what the ``columns`` mean. ``header`` replaces their own headers.
    """
    import pandas as pd

    from ibayes.api.frames import ResultFrame

    header = header or header_of(columns)
    levels = [pd.Index([row[key] for row in rows], name=header[key]) for key in range(keys)]
    index = pd.MultiIndex.from_arrays(levels) if keys > 1 else levels[0]
    table = ResultFrame([row[keys:] for row in rows], index=index, columns=list(header[keys:]))
    table._chart = chart
    object.__setattr__(table, "_means", columns)
    return table
