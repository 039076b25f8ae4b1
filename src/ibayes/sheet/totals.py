"""Totals among a table's rows or columns. A label only suggests one; the numbers must bear it out."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import isclose, isfinite
from operator import mul
from typing import NamedTuple

from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet.entries import Entry, Given, exact
from ibayes.sheet.labels import key
from ibayes.sheet.values import quote

_TOTAL = re.compile(
    r"(?:(?:grand|sub)[- ]?)?totals?\b.*|.* (?:sub-?)?totals?:?|(?:sum|all|overall)\b.*"
    r"|expected (?:value|payoff|cost)s?:?|em?v|check(?: ?sum)?:?|[=\u03c3\u2211]"
)
#: Labels that name a state at least as often as a sum, and the label that often stands beside them.
_STATE = re.compile(r"total (?:loss|failure|outage|blackout|write-?off|collapse)|partial\b.*")
#: Labels that name no kind of case if theirs is the greatest count, or if the counts have a total.
_ONLY_TOTAL, _MEAN = re.compile(r"(?:(?:grand|sub)[- ]?)?totals?:?|sum:?"), re.compile("average|mean")
#: How far a sum of rounded shares, or a typed weighted mean, may be from the figure shown.
_ROUNDED = 0.02
#: The most rows labelled as totals that are looked into.
_MOST = 200


class Total(NamedTuple):
    """A row of the priors that is left out."""

    row: int
    label: Label
    #: Whether it has a number that is the sum of other rows, rather than none, and whether it is above them.
    proven: bool
    heads: bool = False


@lru_cache(maxsize=65_536)
def says_total(label: Label) -> bool:
    """Whether the label is one that people give to a sum."""
    return isinstance(label, str) and bool(_TOTAL.fullmatch(key(label)))


def may_be_state(label: Label) -> bool:
    """Whether the label suggests that "total" means complete, as in a total loss."""
    return bool(_STATE.fullmatch(key(label)))


def rows_summed(
    total: Sequence[float | None],
    rows: Iterable[Sequence[float | None]],
    least: int = 2,
    within: float = 1e-9,
) -> int:
    """How many of the ``rows``, nearest first, add up to ``total`` in each column where it has a number.

    It is 0 unless ``least`` or more do. ``within`` is how far, as a share, a sum may be from its figure.
    """
    sums = {at: 0.0 for at, number in enumerate(total) if number is not None}
    for count, row in enumerate(rows, 1):
        for at in sums:
            sums[at] += (row[at] or 0.0) if at < len(row) else 0.0
        if count >= least and all(isclose(sums[at], total[at] or 0.0, rel_tol=within) for at in sums):
            return count
    return 0


def _sums(cells: Sequence[Entry]) -> tuple[float, float]:
    """The sum of the numbers, with those typed as text and, as Excel's SUM has it, without."""
    plain = [cell for cell in cells if type(cell) is float and isfinite(cell)]
    return sum(filter(None, map(exact, cells))), sum(plain)


def find_totals(
    rows: Sequence[int],
    labels: Sequence[Label],
    cells: Sequence[Entry],
    *,
    shares: bool,
    keep: Collection[int],
) -> tuple[Total, ...]:
    """The rows, other than those to ``keep``, that may be totals of priors (``shares``) or of counts."""
    named, values = dict(zip(rows, labels, strict=True)), dict(zip(rows, cells, strict=True))
    suspects = [row for row in rows if says_total(named[row]) and row not in keep]
    if len(suspects) > _MOST:
        raise InputError(
            f"more than {_MOST} rows are labelled as totals. Leave the totals out, or rename them."
        )
    totals: dict[int, Total] = {}
    within = _ROUNDED if shares else 1e-9
    for row in suspects:
        above = [values[other] for other in rows if other < row and other not in totals]
        below = ([exact(values[other])] for other in rows if other > row and other not in suspects)
        # Among subtotals, a group may have a single row.
        least = 1 if len(suspects) > 1 or key(named[row]).startswith("sub") else 2
        if values[row] is None:
            totals[row] = Total(row, named[row], proven=False)
        elif value := exact(values[row]):
            every, typed = _sums(above)
            # 100% takes in a ??? that is blank or has no row.
            whole = shares and any(above) and (every <= value == 1 or 2 < every <= value == 100)
            as_excel = len(above) >= least and isclose(typed, value, rel_tol=within)
            nearest = ([exact(cell)] for cell in reversed(above))
            if whole or as_excel or rows_summed([value], nearest, least, within):
                totals[row] = Total(row, named[row], proven=True)
            elif rows_summed([value], below, 2, within):
                totals[row] = Total(row, named[row], proven=True, heads=True)
    return tuple(totals.values())


def refuse_summaries(
    labels: Sequence[Label], counts: Sequence[Given], argument: str = "counts", *, follow_total: bool = False
) -> None:
    """Refuse a total that is still among the counts, as a stale one is, and a mean that follows a total."""
    numbers = [exact(count) or 0.0 for count in counts]
    whole, most = sum(numbers), max(numbers, default=0)
    for label, number in zip(labels, numbers, strict=True):
        is_sum = len(numbers) > 2 and 2 * number == whole and says_total(label)
        is_total = number == most > 0 and (is_sum or _ONLY_TOTAL.fullmatch(key(label)))
        is_mean = follow_total and number % 1 and _MEAN.fullmatch(key(label))
        if is_mean or (is_total and not any(map(may_be_state, labels))):
            reason = "may be worked out from the others. Leave it out; or if it is one of them, rename it."
            raise InputError(f"{quote(label)} {reason}", argument=argument)


class SummaryFit(NamedTuple):
    """How the cells of one row stand to the rows that it may total."""

    #: Whether every filled cell is a sum or a mean of its column, as is so if none is filled.
    fits: bool
    #: Whether one that fits differs from every value above it, and so is no coincidence of zeros.
    telling: bool


def fit_as_summary(
    row: Sequence[Entry], parts: Sequence[Sequence[Entry]], priors: Iterable[Given]
) -> SummaryFit:
    """Whether a row holds sums, means or expected values of the rows ``parts``, which have those priors."""
    weights = [prior if isinstance(prior, float) else 0.0 for prior, _ in zip(priors, parts, strict=False)]
    fits, telling = True, False
    for value, *cells in zip(map(exact, row), *parts, strict=True):
        if value is None:
            continue
        if any(isclose(value, x, rel_tol=within, abs_tol=1e-12) for x, within in _summaries(cells, weights)):
            telling = telling or value not in map(exact, cells)
        else:
            fits = False
    return SummaryFit(fits, telling)


def _summaries(cells: Sequence[Entry], weights: Sequence[float]) -> Iterator[tuple[float, float]]:
    """What people put under a column, each with how nearly it must match: sums, means, expected values."""
    numbers = list(map(exact, cells))
    every, typed = _sums(cells)
    yield from ((x, 1e-9) for x in (every, typed, every / (len(numbers) - numbers.count(None) or 1)))
    if whole := sum(weights):
        weighted = sum(map(mul, weights, (number or 0.0 for number in numbers)))
        yield from ((weighted / scale, _ROUNDED / 4) for scale in (1.0, whole))
