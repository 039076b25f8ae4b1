"""A function's rows as cells."""

from collections.abc import Iterable, Sequence

from ibayes.sheet.cells import Grid, capped
from ibayes.sheet.result_columns import ResultColumn, header_of


def headed_table(columns: Sequence[ResultColumn], rows: Iterable[Sequence[object] | None]) -> Grid:
    """Rows under the columns' header. An empty cell is empty text, because Excel would show a blank as 0."""
    blank = [None] * len(columns)
    cells = [
        [capped(c) if type(c) is float else "" if c is None else c for c in row or blank] for row in rows
    ]
    return [header_of(columns), *cells]  # type: ignore[list-item]
