"""Columns that are the ends of one estimate, which must never pass for two actions or two clues."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet.cells import UNBOUNDED
from ibayes.sheet.entries import Given
from ibayes.sheet.hypotheses import Hypotheses
from ibayes.sheet.labels import UNIT, wording
from ibayes.sheet.values import quote

_POINT = (
    r"(?:lo(?:w|wer)?|hi(?:gh)?|upper|m(?:in|ax)(?:imum)?|worst|best|(?:pess|opt)imistic|(?:down|up)side"
    r"|\d+\w\w percentile|(?:5|10|25|50|75|90|95)th|p[- ]?(?:0?5|2\.5|10|20|25|50|75|80|90|95|97\.5|99))"
    r"(?: (?:case|end|estimate|ci|\d+%(?: ci)?))?"
)
_END = re.compile(rf"(?:from|to|(?P<before>.*?)\W*\b{_POINT}\W*?|{_POINT} (?P<after>.+?)){UNIT}")
_BOUND = re.compile(
    rf"(?:[lu]cl|(?:lower|upper) (?:\S+ )?(?:bound|limit)|margin of error|standard error){UNIT}"
)
#: "Low dose" and "High price" are choices, but "Low NPV" is an end of an amount.
_LEVEL_OF_CHOICE = re.compile(
    r"(?:low|high|lower|upper) (?!.*\b(?:npv|ev|cost|profit|value|payoff|revenue|sale|return|income|gain|loss"
    r"|amount|demand|estimate|forecast|scenario|likelihood|probability|chance|rate|range|ci)s?\b)\w.*"
)
_Columns: TypeAlias = Sequence[Sequence[Any]]


def ends_error(sign: str, argument: str = "") -> InputError:
    """The error for columns that may be the ends of intervals."""
    return InputError(
        f"{sign}. If they are one estimate, join its low and high with IBAYES_RANGE; if not, head them with "
        "other words.",
        argument=argument,
    )


@lru_cache(maxsize=4096, typed=True)
def end_of(header: Label) -> str | None:
    """If the header names an end or a point of an estimate, as "Cost low" or "P90" does, its other words."""
    found = _END.fullmatch(wording(header))
    return found and (found["before"] or found["after"] or "")


def may_head_an_end(header: Label) -> bool:
    """Whether ``refuse_headed_ends`` has any reason to look at this column."""
    return end_of(header) is not None or bool(_BOUND.fullmatch(wording(header)))


def refuse_headed_ends(hypotheses: Hypotheses, headers: Sequence[Label], columns: _Columns) -> None:
    """Refuse columns that are headed as the ends or the points of one estimate."""
    texts, groups = list(map(wording, headers)), dict[str, list[int]]()
    # P5 and P10 may be two of the plans P1 to P12.
    numbered = any(re.fullmatch(r"p\d+", text) and end_of(text) is None for text in texts)
    for at, text in enumerate(texts):
        if _BOUND.fullmatch(text):
            raise ends_error(f"the column {quote(headers[at])} is headed as part of a range")
        if (stem := end_of(text)) is not None and not numbered:
            groups.setdefault(stem, []).append(at)
    for stem, group in groups.items():
        if stem and len(groups) == 1 and all(_LEVEL_OF_CHOICE.fullmatch(texts[at]) for at in group):
            continue
        # "Bid low" and "Bid high" may be two actions, and so may two that are named after hypotheses.
        may_be_names = stem or set(map(wording, hypotheses.labels)).issuperset(texts[at] for at in group)
        rows = hypotheses.exact_rows([columns[at] for at in group])
        if len(group) > 1 and (not may_be_names or (rows and all(row == sorted(row) for row in rows))):
            first, last = quote(headers[group[0]]), quote(headers[group[-1]])
            raise ends_error(f"{first} and {last} are headed as the ends of an interval")


def refuse_turned_ends(columns: _Columns) -> None:
    """Refuse a function's low and high that were taken from 1 or from a budget, which turns them round."""
    if len(columns) == 2 and _are_ends(columns[1], columns[0]):
        raise InputError(
            "its columns look like a function's high and then its low. If they are one estimate, use "
            "IBAYES_RANGE(CHOOSECOLS(those,2,1)); if not, give them a header."
        )


def refuse_worked_out_ends(argument: str, columns: _Columns) -> None:
    """Refuse unheaded columns like a function's low and high, which have more digits than people type.

    There may be several such pairs, among typed columns. A column of estimates may come before a pair, as it
    does from ``SUCCESSION_RATE``. Any other column of long numbers shows a table that is all worked out.
    """
    if not any(map(_are_ends, columns, columns[1:])):
        return
    rest = list(columns)
    while rest:
        if len(rest) > 2 and _are_ends(*rest[1:3]) and _are_estimates(*rest[:3]):
            del rest[:3]
        elif len(rest) > 1 and _are_ends(*rest[:2]):
            del rest[:2]
        elif any(map(_is_long, rest.pop(0))):
            return
    raise ends_error("its columns look like the low and high that a function gives", argument)


def _are_ends(lows: Sequence[Any], highs: Sequence[Any]) -> bool:
    """Whether no row falls, and some row has a long number, beside another or beside an extreme."""
    for low, high in zip(lows, highs, strict=True):
        if not (type(low) is type(high) is float and low <= high) and (low, high) != (None, None):
            return False
    return any(map(_is_worked_out, lows, highs))


def _is_worked_out(low: Any, high: Any) -> bool:
    if _is_long(low):
        return bool(low < high and (_is_long(high) or high in (0, 1) or high >= UNBOUNDED))
    return _is_long(high) and (low in (0, 1) or low <= -UNBOUNDED)


def _are_estimates(estimates: Sequence[Any], lows: Sequence[Any], highs: Sequence[Any]) -> bool:
    """A pooled estimate may lie outside its interval, but most do not."""
    rows = [row for row in zip(lows, estimates, highs, strict=True) if None not in row]
    within = sum(type(estimate) is float and low <= estimate <= high for low, estimate, high in rows)
    return within > len(rows) / 2


def _is_long(cell: Given) -> bool:
    """Whether the cell is a number with more than nine digits."""
    if type(cell) is not float or abs(cell) >= UNBOUNDED:
        return False
    if abs(cell) < 1e5 and round(cell * 1e4) / 1e4 == cell:  # Most typed numbers, without writing them out.
        return False
    return float(f"{cell:.9g}") != float(f"{cell:.15g}")
