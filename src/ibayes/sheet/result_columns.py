"""What each column of a function's result means. Reports, charts and DataFrames read this."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple


class Quantity(Enum):
    """What a column holds, which decides how it is written."""

    WORDS = auto()
    DATE = auto()
    #: A probability or a success rate, from 0 to 1.
    CHANCE = auto()
    #: A number in the units of the user's payoffs.
    PAYOFF = auto()
    #: Any other number, such as a count or a rate per hour.
    NUMBER = auto()


class End(Enum):
    """Which end of a range a figure is. A low end is rounded down and a high end up, so both stay true."""

    LOW = auto()
    HIGH = auto()


class Role(Enum):
    """What a column is for, if it is more than figures. A table's roles decide its chart and its verdict."""

    #: Best, Possible or Ruled out. It colours its row, and the table then decides something.
    STATUS = auto()
    #: The one action that is chosen.
    CHOICE = auto()
    #: A sentence for the top of a page, unless it is OK.
    CAUTION = auto()
    #: The best estimate within its row's range.
    ESTIMATE = auto()
    #: The node from which the row's branch starts. The table is drawn as a tree.
    NODE = auto()
    #: The test results that lead to the row's step. The table is drawn as a plan.
    AFTER = auto()
    #: A step in time. Each range in the table is drawn as a band over the steps.
    STEP = auto()
    #: The input that the row moves. The table is drawn as a tornado.
    INPUT = auto()
    #: A total that the row's action can reach. The table is drawn as a risk profile.
    AMOUNT = auto()
    #: The horizontal scale of a curve, on which the next column is drawn.
    ACROSS = auto()
    #: The word ``chance`` or ``payoff``, where the rows of a table of flips hold some of each.
    ROW_QUANTITY = auto()


class ResultColumn(NamedTuple):
    """One column. A low end that is followed by a high end with the same title forms a range with it."""

    #: Its header in the cells, if the result has a header row, and in a DataFrame.
    header: str
    quantity: Quantity = Quantity.WORDS
    end: End | None = None
    #: What a page calls it, if that is not its header.
    title: str = ""
    role: Role | None = None


def header_of(columns: Iterable[ResultColumn]) -> list[str]:
    """The header row of a result with these columns."""
    return [column.header for column in columns]


def low_and_high(stem: str, quantity: Quantity, title: str = "") -> tuple[ResultColumn, ResultColumn]:
    """The columns of a range, headed as ``EV low`` and ``EV high``, or with no stem ``Low`` and ``High``."""
    low, high = (f"{stem} low", f"{stem} high") if stem else ("Low", "High")
    return (
        ResultColumn(low, quantity, End.LOW, title or stem),
        ResultColumn(high, quantity, End.HIGH, title or stem),
    )


#: The title of an expected value, which a page calls a risk-adjusted value if there is a risk tolerance.
EXPECTED = "Expected value"
