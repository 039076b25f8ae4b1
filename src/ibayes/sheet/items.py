"""The columns of counts that describe a group of items, read as a whole: one bad cell spoils them all."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from math import isclose
from operator import add
from typing import Any, NamedTuple

from ibayes.core.counts.domain import ElementError
from ibayes.errors import InputError
from ibayes.sheet import entries
from ibayes.sheet.cells import Grid
from ibayes.sheet.count_kinds import NUMBER, read_one, refuse_trials
from ibayes.sheet.entries import YEARS, Entry
from ibayes.sheet.result_columns import ResultColumn, header_of
from ibayes.sheet.tables import Lines
from ibayes.sheet.totals import rows_summed
from ibayes.sheet.values import is_word


class Items(NamedTuple):
    """The items' counts, and where they stand among the rows of the ranges."""

    successes: list[float]
    failures: list[float]
    #: Each item's row, and that of the header if there is one, counted from 0.
    rows: list[int]
    header: int | None
    height: int

    def solve(self, core: Callable[..., Any], *others: float | list[float]) -> Any:
        """A core function of the counts. If it refuses an item, the error names its row."""
        import numpy as np

        numbers = self.successes, self.failures, *others
        try:
            return core(*(np.array(part) if isinstance(part, list) else part for part in numbers))
        except ElementError as error:
            raise InputError(
                f"Row {self.rows[error.valid.argmin()] + 1} of the ranges: {error}", error.code
            ) from None

    def beside(self, results: Sequence[Any], columns: Sequence[ResultColumn]) -> Grid:
        """Each item's results, level with the item's row."""
        table: list[Any] = [[""] * len(columns) for _ in range(self.height)]
        if self.header is not None:
            table[self.header] = header_of(columns)
        for row, *cells in zip(self.rows, *(column.tolist() for column in results), strict=True):
            table[row] = cells
        return table

    def each(self, name: str, lines: Lines, default: Entry = None) -> float | list[float]:
        """An argument that is one number for all the items, or a column with one for each.

        Without a ``default``, the column must be filled for just the items: any other is out of step.
        """
        cells = [default if cell is None else cell for cell in _flat(lines)]
        if len(cells) == 1:
            return read_one(name, NUMBER, cells[0])[0]
        is_strict = default is None
        spare = set(range(len(cells))) - {*self.rows, self.header} if is_strict else ()
        is_table = is_strict and min(len(lines), len(lines[0])) > 1
        if (
            len(cells) <= max(self.rows, default=0)
            or is_table
            or any(cells[row] is not None for row in spare)
        ):
            raise InputError(
                "give one value, or a column as long as M and N, and level with them.", argument=name
            )
        return [_cell(entries.finite, cells[row], name, row) for row in self.rows]


def read_items(successes: Lines, failures: Lines) -> Items:
    """The items in ``M`` and ``N``, without a header and blank rows."""
    shapes = [(len(lines), len(lines[0])) for lines in (successes, failures)]
    if shapes[0][1] != shapes[1][1] and max(map(min, shapes)) > 1:
        sizes = " and ".join(f"{height} by {width}" for height, width in shapes)
        raise InputError(f"M and N are {sizes} cells, so they do not pair off. Select a column of each.")
    pairs = list(zip_longest(_flat(successes), _flat(failures)))
    rows = [row for row, pair in enumerate(pairs) if pair != (None, None)]
    header = rows.pop(0) if rows and all(map(is_word, pairs[rows[0]])) else None
    if header is not None:
        refuse_trials("N", pairs[header][1])
    counts = [
        (_cell(entries.amount, pairs[row][0], "M", row), _cell(entries.amount, pairs[row][1], "N", row))
        for row in rows
    ]
    if header is None and _may_start_with_date(counts):
        raise InputError(
            "M and N start with one number, which may be a year or date that heads them. Put words there."
        )
    if (total := _unlabelled_total(counts)) is not None:
        raise InputError(
            f"Row {rows[total] + 1} of M and N is the sum of other rows, so it may be a total or an item. "
            "Select the items without any totals. If it is an item, move it between two others."
        )
    return Items([m for m, _ in counts], [n for _, n in counts], rows, header, len(pairs))


def _unlabelled_total(rows: Sequence[Sequence[float]]) -> int | None:
    """Among rows with no labels, one that looks like a total. That is reason to refuse, never to drop it.

    It is the first or last row if it sums the rest, or the first of subtotals that close every run of rows.
    """
    filled = [place for place, row in enumerate(rows) if any(row)]
    counts = [rows[place] for place in filled]
    if len(counts) < 3:
        return None
    for end, others in ((-1, counts[:-1]), (0, counts[1:])):
        if rows_summed(counts[end], others, least=len(others), within=1e-12):
            return filled[end]
    subtotals: list[int] = []
    run, length = [0.0] * len(counts[0]), 0
    for place, row in zip(filled, counts, strict=True):
        if length > 1 and isclose(run[0], row[0]) and rows_summed(row, [run], least=1, within=1e-12):
            subtotals.append(place)
            run, length = [0.0] * len(row), 0
        else:
            run, length = list(map(add, run, row)), length + 1
    grand = length == 1 and rows_summed(run, [rows[place] for place in subtotals], least=len(subtotals))
    return subtotals[0] if subtotals and (not length or grand) else None


def _may_start_with_date(counts: Sequence[tuple[float, float]]) -> bool:
    """Whether the first counts are one year or date, which is far above the others of M or of N."""
    if len(counts) < 2 or (first := counts[0][0]) != counts[0][1]:
        return False
    is_dated = first in YEARS or entries.is_recent_date(first)
    return is_dated and first > 2 * min(map(max, zip(*counts[1:], strict=True)))


def _flat(lines: Lines) -> list[Entry]:
    return list(chain.from_iterable(lines))


def _cell(read: Callable[[Entry], float], cell: Entry, name: str, row: int) -> float:
    try:
        return read(cell)
    except InputError as error:
        raise error.at(name, f"row {row + 1}") from None
