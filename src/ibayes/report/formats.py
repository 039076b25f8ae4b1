"""What a sheet's number formats add to a table of results: dates, percentages and currencies."""

import re
from contextlib import suppress

from ibayes.batch import number_formats
from ibayes.batch.book import Book
from ibayes.errors import InputError
from ibayes.plots.columns import is_number
from ibayes.plots.notation import AMOUNT, Notation
from ibayes.sheet.cells import Cell, Grid
from ibayes.sheet.values import read_interval, write_interval
from ibayes.xlsx.address import Area

#: The numbers of a column whose formats are read.
_SAMPLED = 20
_MORE_THAN_TYPED = re.compile(r"\.\d{7}")


def formatted(book: Book, body: Area, rows: Grid) -> tuple[Grid, dict[int, Notation]]:
    """The rows with dates and intervals as a page shows them, and the notation of each column that has one.

    The rows start at the first cell of ``body``.
    """
    columns, notations = [list(map(_shortened, column)) for column in zip(*rows, strict=True)], {}
    for at, column in enumerate(columns):
        cells = {
            row: (body.sheet, body.top + row, body.left + at)
            for row, value in enumerate(column)
            if is_number(value)
        }
        sample = list(cells.items())[:_SAMPLED]
        if any(number_formats.as_date(book, cell, column[row]) for row, cell in sample):
            for row, cell in cells.items():
                column[row] = number_formats.as_date(book, cell, column[row]) or column[row]
        found = {number_formats.notation(book, cell) for _, cell in sample}
        if len(found) == 1 and (notation := found.pop()):
            notations[at] = notation
    return list(zip(*columns, strict=True)), notations


def _shortened(cell: Cell) -> Cell:
    """An interval with every digit, as ``IBAYES_RANGE`` writes it, is rounded outward."""
    if isinstance(cell, str) and _MORE_THAN_TYPED.search(cell):
        with suppress(InputError):
            if (ends := read_interval(cell)) and write_interval(*ends) == cell:
                return AMOUNT.fitted(ends).span(*ends)
    return cell
