"""A range as lines of entries."""

from collections.abc import Sequence
from typing import TypeAlias

from ibayes.sheet.cells import Grid, Value, as_grid
from ibayes.sheet.entries import Entry, entry

#: Rows, or columns.
Lines: TypeAlias = Sequence[Sequence[Entry]]


def is_blank(line: Sequence[object]) -> bool:
    """Whether a row or a column holds nothing."""
    return line.count(None) == len(line)


def title_in(rows: Lines) -> Entry:
    """The first thing that is written in the rows above a header."""
    return next((cell for row in rows for cell in row if cell is not None), None)


def trimmed(grid: Grid) -> Grid:
    """The range with a long blank tail, as in a whole column, cut to one row."""
    end = len(grid)
    if end <= 1000:
        return grid
    while end > 2 and is_blank(grid[end - 1]) and is_blank(grid[end - 2]):
        end -= 1
    return grid[:end]


def rows_of(value: Value) -> Lines:
    """An argument as rows of entries."""
    return [
        [c if c is None or type(c) is float else entry(c) for c in row] for row in trimmed(as_grid(value))
    ]


def turned(lines: Lines) -> Lines:
    """Rows as columns, or columns as rows."""
    return list(zip(*lines, strict=True))
