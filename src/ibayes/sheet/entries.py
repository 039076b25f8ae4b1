"""What a cell must hold to be a number, a chance, a payoff or a keyword, and why it does not."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import copysign, inf, isfinite
from typing import TypeAlias

from ibayes.errors import InputError, figure, impossible
from ibayes.sheet.cells import UNBOUNDED, CellError, Value
from ibayes.sheet.values import has_suffix, is_value, plain, quote, read_interval

#: A cell made uniform: a float, text with no outer spaces, or ``None`` for a blank.
Entry: TypeAlias = float | str | None
Span: TypeAlias = tuple[float, float]
#: An entry, or an interval that a Python caller gave as such.
Given: TypeAlias = Entry | Span

_FLOAT = {float}
#: The serial numbers of 1927 to 2064, where a fraction typed into a General cell lands.
_DATES = range(10_000, 60_000)
_DATE_HINT = "Excel probably turned a fraction into a date: type it with an equals sign, as =1/11."
#: The serial numbers of 2009 to 2036, which may be a header that nothing announces.
_RECENT_DATES = range(40_000, 50_000)
#: The only numbers that may head priors or counts. Any other could be the first of them.
YEARS = range(1900, 2100)
#: A factor halfway to a thousand.
_HALFWAY = 1000**0.5
_SYNONYMS = {
    **{goal + ending: goal for goal in ("max", "min") for ending in ("imise", "imize", "imum")},
    "exact": "classical",
    "clopperpearson": "classical",
    "jeffrey": "jeffreys",
}


class IncomingError(InputError):
    """An argument holds an error value, which the call passes on."""


def entry(cell: object) -> Entry:
    """The cell as an entry. TRUE and FALSE become words, because they are not numbers here."""
    if cell is None or type(cell) is float:
        return cell
    if isinstance(cell, str):
        return (cell.strip() or None) if cell.isascii() else (plain(cell) and cell.strip()) or None
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, CellError):
        raise IncomingError(f"it holds {cell.code}. Correct that cell first.", cell.code)
    return float(cell)  # type: ignore[arg-type]


def all_floats(cells: Sequence[object]) -> bool:
    """Whether there are only plain numbers here, which most of the reading can then skip."""
    return _FLOAT.issuperset(map(type, cells))


def span(value: Given) -> Span:
    """The ends of a number or an interval."""
    if value is None:
        raise InputError("it is blank, and a blank is never taken as 0. Fill it in.")
    if isinstance(value, str):
        ends = read_interval(value)
        if ends is None:
            raise InputError(
                f"{quote(value)} is not a number. Type one such as 0.25, 25% or 1/4, or where an interval is "
                'allowed, "0.2 to 0.4".'
            )
        return ends
    if isinstance(value, tuple):
        return span(min(value))[0], span(max(value))[1]
    if value != value:
        raise impossible("it is NaN. Give a number.")
    end = value if abs(value) < UNBOUNDED else copysign(inf, value)
    return end, end


def number(value: Given) -> float:
    """One number, which may be unbounded."""
    low, high = span(value)
    if low != high:
        raise InputError(f"{figure(low)} to {figure(high)} is an interval, but this must be one number.")
    return low


def finite(value: Given) -> float:
    """One finite number."""
    if type(value) is float and abs(value) < UNBOUNDED:
        return value
    if abs(result := number(value)) == inf:
        raise impossible("it is unbounded, but must be a finite number.")
    return result


def exact(cell: Given) -> float | None:
    """The cell's number, if it holds one that is finite."""
    if isinstance(cell, str):
        with suppress(InputError):
            return finite(cell)
        return None
    return cell if type(cell) is float and isfinite(cell) else None


def amount(value: Given) -> float:
    """A weight or a count of cases: one finite number, never negative."""
    if type(value) is float and 0 <= value < UNBOUNDED:
        return value
    if (result := finite(value)) < 0:
        raise impossible(f"{figure(result)} is negative. It must be 0 or more.")
    return result


def prior(value: Given) -> float | Span:
    """A prior: a number, which may be in percentage points, or an interval within 0 to 1."""
    if type(value) is float and 0 <= value <= 1:
        return value
    low, high = span(value)
    if low < high:
        return chance(value)
    if _is_date(low):
        raise impossible(f"{figure(low)} is too large for a prior. {_DATE_HINT}")
    return amount(low)


def chance(value: Given) -> Span:
    """A likelihood or a rate: an interval within 0 to 1. An open end stops at 0 or 1."""
    low, high = span(value)
    if low < high:
        low, high = (0.0 if low == -inf else low), (1.0 if high == inf else high)
    least, most = sorted((low, high))
    if least < 0:
        raise impossible(f"{figure(least)} is negative, but a probability is from 0 to 1.")
    if most > 1 + 1e-12:
        raise impossible(f"{figure(most)} is above 1, but a probability is from 0 to 1. {_suspect(most)}")
    return min(low, 1.0), min(high, 1.0)


def is_recent_date(value: float) -> bool:
    """Whether the number could be a date that someone typed as a header."""
    return _is_date(value, _RECENT_DATES)


def _is_date(value: float, dates: range = _DATES) -> bool:
    return value % 1 == 0 and int(value) in dates


def _suspect(value: float) -> str:
    if _is_date(value):
        return _DATE_HINT
    ratio = "a density or ratio, divide every row by the largest and put ? for ???."
    return (
        f"If it is a percentage, type {figure(value)}%; if {ratio}" if value <= 100 else f"If it is {ratio}"
    )


def payoff(value: Given) -> Span:
    """A payoff: a finite number, or an interval that may be open at either end."""
    low, high = span(value)
    if low == inf or high == -inf:
        raise impossible(
            'a payoff cannot be exactly infinite. For one with no limit, type an interval such as ">=0", '
            '"<=0" or "?".'
        )
    return low, high


def check_units(table: Iterable[Given], argument: str, settings: Mapping[str, Iterable[Given]]) -> None:
    """Refuse amounts such as ``500k`` among plain numbers other than 0, which may be in another unit.

    A setting, such as ``lo``, may be written the other way from the table, unless the plain amounts are the
    smaller, and so could be thousands. A plain setting has to be far smaller, since a price often is.
    """
    groups = {name: _largest(cells) for name, cells in {argument: table, **settings}.items()}
    for name, own in groups.items():
        found = {**groups[argument], **own}
        margin = 1 if True in own else _HALFWAY
        if len(found) == 2 and (len(own) == 2 or found[False][0] * margin < found[True][0]):
            raise InputError(
                f"{quote(found[True][1])} stands among plain numbers such as {quote(found[False][1])}, which "
                "may be in another unit. Give every amount its k, m or bn, or write them all in full.",
                argument=name,
            )


def _largest(cells: Iterable[Given]) -> dict[bool, tuple[float, Given]]:
    """The size and the cell of the largest amount with a suffix, and without one."""
    found: dict[bool, tuple[float, Given]] = {}
    for cell in cells:
        suffixed = type(cell) is str and has_suffix(cell)
        for end in span(cell) if is_value(cell) else ():
            if found.get(suffixed, (0.0,))[0] < abs(end) < inf:
                found[suffixed] = abs(end), cell if type(cell) is str else end
    return found


def single(value: Value) -> Entry:
    """An argument that must be one cell."""
    if not isinstance(value, (list, tuple)):
        return entry(value)
    if len(value) != 1 or len(value[0]) != 1:
        raise InputError("this must be one cell, but several are selected.")
    return entry(value[0][0])


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    """A keyword without its case, spaces, hyphens and apostrophes."""
    return "".join(filter(str.isalnum, text)).casefold()


def keyword_letters(text: str) -> str:
    """A keyword's letters, in the spelling that the declarations use."""
    word = letters(text)
    return _SYNONYMS.get(word, word)


def keyword(value: Given, choices: Collection[str]) -> str:
    """One of ``choices``. A blank means the first."""
    if value is None:
        return next(iter(choices))
    if value in choices:
        return str(value)
    for choice in choices:
        if letters(choice) == keyword_letters(str(value)):
            return choice
    raise InputError(f"{quote(value)} is not one of {', '.join(map(quote, choices))}.")
