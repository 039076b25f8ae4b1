"""``IBAYES_RANGE``, which turns one function's low and high into another's intervals."""

import re
from collections.abc import Sequence
from itertools import chain
from math import inf

from ibayes.errors import InputError, figure, impossible
from ibayes.sheet import entries
from ibayes.sheet.action_headers import check_scales
from ibayes.sheet.cells import Cell, Grid, capped
from ibayes.sheet.declare import Argument, Example, Function, Whole
from ibayes.sheet.entries import Entry, Given, Span, exact
from ibayes.sheet.labels import UNIT, key, wording
from ibayes.sheet.reading.layout import LABEL_WORDS, is_name
from ibayes.sheet.result_columns import ResultColumn
from ibayes.sheet.tables import Lines, is_blank, rows_of, turned
from ibayes.sheet.values import is_word, quote, write_interval

_END = re.compile(r"(.*?) ?\b(low|high)", re.IGNORECASE)
_SPREAD = re.compile(rf"(?:s[de]|st(?:an)?d?(?:ard)?\.? ?(?:dev|err)\w*\.?|±|\+/-|margin.*|spread){UNIT}")


def between(low: Given, high: Given) -> Span:
    """The interval with these ends."""
    least, most = entries.number(low), entries.number(high)
    if least > most:
        raise impossible(f"the low end, {figure(least)}, is above the high end, {figure(most)}. Swap them.")
    if least == inf or most == -inf:
        raise impossible("both ends are unbounded on the same side. Give a number for one of them.")
    return least, most


def _cell(low: Entry, high: Entry, row: int) -> Cell:
    if low is None and high is None:
        return ""
    if row == 0 and is_name(low) and is_name(high):
        headed = _END.fullmatch(str(low))
        return (headed and headed[1]) or "Range"
    try:
        least, most = between(low, high)
    except InputError as error:
        raise error.at("ends", f"row {row + 1}") from None
    return capped(least) if least == most else write_interval(least, most)


def _pair(rows: Lines) -> tuple[int, int]:
    """Which columns of a table are the low and the high end."""
    headed = {place: found for place, cell in enumerate(rows[0]) if (found := _END.fullmatch(str(cell)))}
    # A belief table has Weight low and Weight high beside its Low and High.
    bare = {place: found for place, found in headed.items() if not found[1]}
    for ends in (headed, bare):
        places = {found[2].lower(): place for place, found in ends.items()}
        if len(places) == len(ends) == 2:
            return places["low"], places["high"]
    if len(rows[0]) == 2:
        return 0, 1
    if len(rows[0]) == 3 and all(is_blank(row) or is_word(row[0]) or _has_estimate(row) for row in rows):
        return 1, 2
    raise InputError(
        "it must be low and then high, after any labels or estimates; or have one column headed Low and one "
        "High. Select those two, as DROP or CHOOSECOLS can, or give the high ends as the second argument.",
        argument="ends",
    )


def _has_estimate(row: Sequence[Entry]) -> bool:
    """Whether the row is an estimate and then its low and high, as ``SUCCESSION_RATE`` gives."""
    estimate, low, high = map(exact, row)
    return estimate is not None and low is not None and low <= estimate <= (inf if high is None else high)


def _labels(ends: Lines, low: int, high: int) -> Sequence[Entry] | None:
    """The column that names the rows. It is kept, or they would be matched by position."""
    headed = is_name(ends[0][low])
    for place, column in enumerate(turned(ends)):
        if place not in (low, high) and not is_blank(column[headed:]):
            announced = headed and (column[0] is None or key(column[0]) in LABEL_WORDS)
            if announced or (place < low and any(map(is_word, column[headed:]))):
                return column
    return None


def _check_fit(lows: Sequence[Entry], highs: Sequence[Entry]) -> None:
    """Refuse ends that may be in different units, and a spread in place of the high ends."""
    check_scales((lows[0], highs[0]), "ends")
    if str in map(type, ends := [*lows, *highs]):
        entries.check_units(ends, "ends", {})
    if _SPREAD.fullmatch(wording(highs[0])):
        reason = f"{quote(highs[0])} is a spread. Give the estimate less a margin, and then plus it."
        raise InputError(reason, argument="ends")


def _ranges(ends: Lines, highs: Lines) -> Grid:
    if len(ends[0]) > 1 and all(map(is_blank, highs)):
        if {"low", "high"} <= {key(row[0]) for row in ends} and not any(
            map(_END.fullmatch, map(str, ends[0][1:]))
        ):
            raise InputError(
                "its rows are labelled Low and High, so its ends may run across. TRANSPOSE it; or if those "
                "are hypotheses, head the columns Low and High.",
                argument="ends",
            )
        low, high = _pair(ends)
        _check_fit([row[low] for row in ends], [row[high] for row in ends])
        ranges = [_cell(cells[low], cells[high], row) for row, cells in enumerate(ends)]
        if labels := _labels(ends, low, high):
            return [
                ["" if label is None else label, cell] for label, cell in zip(labels, ranges, strict=True)
            ]
        return [[cell] for cell in ranges]
    if (len(ends), len(ends[0])) != (len(highs), len(highs[0])):
        raise InputError(
            "the low ends and the high ends differ in size. Give two columns in ends, or a range of the same "
            "size in high.",
            argument="high",
        )
    _check_fit([*chain(*ends)], [*chain(*highs)])
    return [
        [_cell(low, high, row) for low, high in zip(*pair, strict=True)]
        for row, pair in enumerate(zip(ends, highs, strict=True))
    ]


IBAYES_RANGE = Function(
    "IBAYES_RANGE",
    "Turns rows of low and high, such as another function gives, into a column of intervals to use as "
    "priors, likelihoods, rates or payoffs.",
    "Each interval is text with every digit of its ends, and an unbounded end stays open. Equal ends give "
    "their number. A header gets a header and a blank row stays empty, so the result is level with `ends`. "
    "A wider table will do if it has one column headed `Low` and one headed `High`, or is an estimate, a low "
    "and a high. A column of labels stays beside the intervals.",
    (
        Argument("ends", "Two columns, low and then high; or the low ends alone, with high.", Whole(rows_of)),
        Argument("high", "The high ends, if ends has only the low ones.", Whole(rows_of), optional=True),
    ),
    (
        Example(
            "What are these lows and highs as intervals?",
            ([[0.2, 0.4], [15, 1e300]],),
            [["0.2 to 0.4"], [">=15"]],
        ),
        Example("And from a column of each?", ([[1], [3]], [[2], [3]]), [["1 to 2"], [3]]),
    ),
    _ranges,
    errors_before_cause=1,
    title="Ranges",
    columns=(ResultColumn("Range"),),
)
