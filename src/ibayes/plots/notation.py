"""Numbers as a reader sees them. A low bound is rounded down and a high bound up, so both stay true."""

import math
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from ibayes.sheet.cells import UNBOUNDED

_MOST_DECIMALS = 12
#: The digits that are trusted. A number that misses a round one only past them is taken to be that one.
_TRUSTED = Context(13)
_LARGEST_IN_FULL = 1e15


def is_bounded(number: float) -> bool:
    """Whether it is an ordinary number: not NaN, infinity or a cell's stand-in for infinity."""
    return abs(number) < UNBOUNDED


def is_exact(low: float, high: float) -> bool:
    """Whether the ends differ only by the arithmetic's own error."""
    return math.isclose(low, high, rel_tol=1e-11, abs_tol=1e-15)


class Notation(NamedTuple):
    """How figures are written. ``symbol`` goes before each, and ``unit`` once, after a figure or a range."""

    decimals: int = 0
    percent: bool = False
    symbol: str = ""
    unit: str = ""

    def typed(self, number: float) -> str:
        """A number that the user gave, with the digits that it has."""
        if not is_bounded(number):
            return as_typed(number)
        size = as_typed(float(f"{abs(number) * 100:.15g}") if self.percent else abs(number))
        size += "0" * (bool(self.symbol) and size[-2:-1] == ".")
        return f"{'-' * (number < 0)}{self.symbol}{size}{'%' * self.percent}{self.unit}"

    def fitted(self, numbers: Iterable[float]) -> "Notation":
        """With enough decimals to tell those numbers apart."""
        found = list(filter(is_bounded, numbers)) or [0.0]
        if self.percent:
            size = 100 * max(abs(min(number, 1 - number, key=abs)) for number in found)
            decimals = max(1, 1 - math.floor(math.log10(size))) if size > 1e-10 else 0
        else:
            largest, spread = max(map(abs, found)), max(found) - min(found)
            size = min(largest, 10 * spread) if spread > largest / 1e9 else largest
            whole = all(abs(number - round(number)) <= size / 1e9 for number in found)
            decimals = 0 if whole or size >= 100 else max(2, 2 - math.floor(math.log10(size)))
        return self._replace(decimals=min(decimals, _MOST_DECIMALS))

    def down(self, number: float) -> str:
        return self._figure(number, ROUND_FLOOR) + self.unit * is_bounded(number)

    def up(self, number: float) -> str:
        return self._figure(number, ROUND_CEILING) + self.unit * is_bounded(number)

    def nearest(self, number: float) -> str:
        """An estimate. A chance reads as 0% or 100% only if it is."""
        return self._near_an_end(number, number) or (
            self._figure(number, ROUND_HALF_UP) + self.unit * is_bounded(number)
        )

    def span(self, low: float, high: float) -> str:
        """Such as ``3 to 5``, ``3`` or ``at least 3``."""
        if is_exact(low, high):
            return self.nearest(low)
        if not is_bounded(high):
            return f"at least {self.down(low)}" if is_bounded(low) else "could be anything"
        if not is_bounded(low):
            return f"at most {self.up(high)}"
        is_lost = self.percent and 0 < high / 4 < low < 0.01 / 10**self.decimals  # It would start at 0.
        own = self.fitted([high]) if is_lost else self
        return self._near_an_end(low, high) or f"{own._figure(low, ROUND_FLOOR)} to {own.up(high)}"

    def showing(self, threshold: float) -> "Notation":
        """With enough decimals to tell on which side of a threshold a chance lies."""
        needed = self.fitted([threshold]).decimals if self.percent and 0 < threshold < 1 else 0
        return self._replace(decimals=max(self.decimals, needed))

    def _near_an_end(self, low: float, high: float) -> str:
        half = 0.005 / 10**self.decimals
        if self.percent and low >= 0 and 0 < high <= half:
            return f"under {self.up(half)}"
        if self.percent and high <= 1 and 1 - half <= low < 1 - 1e-13:
            return f"over {self.down(1 - half)}"
        return ""

    def _figure(self, number: float, rounding: str) -> str:
        if not is_bounded(number):
            return "no upper limit" if number > 0 else "no lower limit"
        exact = _TRUSTED.create_decimal(number).scaleb(2 * self.percent)
        if abs(exact) >= _LARGEST_IN_FULL:
            shown = Context(4, rounding).create_decimal(exact)
            digits = f"{abs(shown):E}"
        else:
            step = Decimal(1).scaleb(-self.decimals)
            is_noise = abs(exact) < step / 10**6 and not (self.percent and exact > 0)
            shown = (exact * (not is_noise)).quantize(step, rounding)
            digits = f"{abs(shown):,f}" if exact or self.decimals <= 2 else "0"
        return f"{'-' * (shown < 0)}{self.symbol}{digits}{'%' * self.percent}"


AMOUNT = Notation()
CHANCE = Notation(1, percent=True)


def as_typed(number: float, digits: int = 12) -> str:
    """A number that someone chose, with its digits and no more. A fraction such as 2/7 is cut short."""
    if not is_bounded(number):
        return AMOUNT.nearest(number)
    text = f"{number + 0.0:,.{digits}g}"
    if float(text.replace(",", "")) == number:
        return text
    short = f"{number:,.{max(4, len(f'{abs(number):.0f}') + 2)}g}"
    return short if "." in short else text


def as_percent(share: float) -> str:
    """A share that someone chose, such as ``99.5%`` for 0.995."""
    return f"{as_typed(round(share * 100, 10))}%"
