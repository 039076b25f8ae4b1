"""The Python twin of ``IBAYES_RANGE``."""

from collections.abc import Sequence
from typing import Any

from ibayes.api.arguments import Numbers
from ibayes.api.explaining import twin_of
from ibayes.api.results import Interval
from ibayes.api.stating import reading
from ibayes.api.tables import columns_of
from ibayes.api.values import is_many
from ibayes.errors import InputError
from ibayes.sheet.functions.ranges import IBAYES_RANGE, between
from ibayes.sheet.hypotheses import in_order
from ibayes.sheet.labels import key, match

__all__ = ["intervals"]


@twin_of(IBAYES_RANGE)
def intervals(ends: Numbers, high: Numbers = None) -> Any:
    """Rows of low and high, or a column of each, as an ``Interval`` for each row.

    Labelled ends give a dict, others a list, and two numbers one ``Interval``.
    """
    with reading("ends"):
        columns = [*columns_of(ends, ranges=False), *columns_of(high, ranges=False)]
        if len(columns) != 2 or len(columns[0].values) != len(columns[1].values):
            raise InputError("give two columns of one length, the low ends and then the high ends.")
        lows, highs = columns
        index, names = set(map(key, lows.labels or ())), {key(lows.name), key(highs.name)}
        if high is None and index == {"low", "high"} and names != index:
            raise InputError("its index is low and high, so its ends may run down. Transpose it.")
        places: Sequence[int | None] = range(len(lows.values))
        if lows.labels != highs.labels:
            if lows.labels is None or highs.labels is None:
                raise InputError("only one end has labels. Give both the same.")
            places = match(dict(enumerate(highs.labels)), lows.labels, "among the low ends", ())
        tops = in_order(highs.values, places, len(places))
        found = [Interval(*between(*pair)) for pair in zip(lows.values, tops, strict=True)]
    if lows.labels is not None and not lows.counted:
        return dict(zip(lows.labels, found, strict=True))
    return found if is_many(ends) else found[0]
