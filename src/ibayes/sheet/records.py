"""A table with a row per record, under a header that names its fields: the tests, and a tree's branches."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from ibayes.errors import InputError
from ibayes.sheet.cells import Value
from ibayes.sheet.entries import Entry, exact, letters
from ibayes.sheet.statement import is_listed
from ibayes.sheet.tables import Lines, is_blank, rows_of, title_in, turned
from ibayes.sheet.values import is_value, is_word, quote

#: Each field's proper header, and the other words that people head it with, the plainest first.
Fields: TypeAlias = Mapping[str, Sequence[str]]
_UNIT = re.compile(r"[(\[,].*")
_BRACKETS = re.compile(r"[\s()\[\],:]")
#: The most rows of titles that may stand above the header.
_TITLES = 5
#: A header that names this many of the fields tells the table from any other.
_TELLING = 3


class Column(NamedTuple):
    """One column of the table, and its place among the range's."""

    header: Entry
    cells: Sequence[Entry]
    place: int


class Records(NamedTuple):
    """The columns below the header. Blank rows keep their places, but for those at the end."""

    #: The header and the cells of each field, in the order in which the fields were asked for.
    headers: Sequence[Entry]
    fields: Lines
    #: The header and the cells of each other column that holds a number or an interval.
    others: Sequence[tuple[Entry, Sequence[Entry]]]
    #: The optional fields that the table has.
    optional: Mapping[str, Column]
    #: Where the table is in the range: the place of each field, and that of the first record.
    places: Sequence[int]
    top: int
    #: Whether each record is a column of the range.
    across: bool
    #: The first thing written above the header, and the cells of every column that is no field.
    title: Entry
    remarks: Lines


def is_headed(value: Any, fields: Fields) -> bool:
    """Whether the range is a table of these fields, running down or across. Most ranges are told at once."""
    # A belief that is nested is a named tuple, and no range.
    if not (type(value) in (list, tuple) and value and isinstance(value[0], (list, tuple))):
        return False
    first = value[0]
    if len(first) < _TELLING or (type(first[0]) is str and first[0] == "Hypothesis"):
        return False  # It is priors, or a belief table.
    lines: list[Sequence[object]] = [*value[: 2 * _TITLES]]
    with suppress(TypeError):  # Python callers' rows may be of any kind.
        lines += islice(zip(*lines, strict=False), _TITLES)
    for line in lines:
        words = [cell for cell in line if type(cell) is str] if isinstance(line, (list, tuple)) else ()
        if len(words) >= _TELLING and _names_fields(words, fields):
            return True
    return False


def _names_fields(words: Sequence[str], fields: Fields) -> bool:
    """Whether the words name the first two fields and another, or all the fields but one."""
    named = [place is not None for place in _named(words, fields)]
    return sum(named) >= max(_TELLING, 0 if all(named[:2]) else len(fields) - 1)


def read_records(
    argument: str, value: Value, fields: Fields, optional: Fields | None = None
) -> Records | None:
    """The table, running down or across, or ``None`` if the range is blank."""
    rows = rows_of(value)
    if all(map(is_blank, rows)):
        return None
    found = _header(rows, fields)
    if across := found is None:
        rows = turned(rows)
        found = _header(rows, fields)
    if found is None:
        raise InputError(_no_header(rows_of(value), fields), argument=argument)
    top, places = found
    header, body = rows[top], list(rows[top + 1 :])
    blank = [None] * len(header)
    body = [blank if row == header else row for row in body]
    while body and is_blank(body[-1]):
        body.pop()
    columns = turned(body) or [()] * len(header)
    unused = [None if place in places else cell for place, cell in enumerate(header)]
    extras = {
        field: Column(header[place], columns[place], place)
        for field, place in zip(optional or {}, _named(unused, optional or {}), strict=True)
        if place is not None
    }
    used = {*places, *(column.place for column in extras.values())}
    others = [
        (header[place], cells)
        for place, cells in enumerate(columns)
        if place not in used and any(is_value(cell) or is_listed(cell) for cell in cells)
    ]
    headers, cells = [header[p] for p in places], [columns[p] for p in places]
    remarks = [column for place, column in enumerate(columns) if place not in used]
    return Records(headers, cells, others, extras, places, top + 1, across, title_in(rows[:top]), remarks)


@lru_cache(maxsize=1024, typed=True)
def header_word(cell: object) -> str:
    """A header's letters, without any unit after them."""
    return letters(_UNIT.sub("", cell)) if isinstance(cell, str) else ""


def header_unit(cell: object) -> str:
    """What a header has besides its word, such as ``$k`` in "Cost ($k)", without spaces or brackets."""
    return _BRACKETS.sub("", str(cell)).casefold().replace(header_word(cell), "", 1)


def _named(row: Sequence[object], fields: Fields) -> Sequence[int | None]:
    """Where each field is: under its proper header if there is one, and otherwise under another word."""
    return _found(tuple(map(header_word, row)), tuple(fields.items()))


@lru_cache(maxsize=256)
def _found(words: tuple[str, ...], fields: tuple[tuple[str, Sequence[str]], ...]) -> Sequence[int | None]:
    return tuple(
        next((words.index(word) for word in (proper.casefold(), *others) if word in words), None)
        for proper, others in fields
    )


def _places(row: Sequence[Entry], fields: Fields) -> list[int] | None:
    """Each field's column, if the row is the header. A field in its usual place may have any header."""
    known = [(order, place) for order, place in enumerate(_named(row, fields)) if place is not None]
    if len(known) == len(fields):
        return [place for _, place in known]
    if len(known) > 1 and len(starts := {place - order for order, place in known}) == 1:
        usual = range(start := starts.pop(), start + len(fields))
        if start >= 0 and usual.stop <= len(row) and all(is_word(row[place]) for place in usual):
            return list(usual)
    return None


def _header(rows: Lines, fields: Fields) -> tuple[int, list[int]] | None:
    """The header's row and each field's column."""
    filled = (index for index, row in enumerate(rows) if not is_blank(row))
    for index, _ in zip(filled, range(_TITLES), strict=False):
        row = rows[index]
        if places := _places(row, fields):
            return index, places
        if any(exact(cell) is not None for cell in row) and len(row) - row.count(None) > 1:
            break  # Values above the header would be lost.
    return None


def _no_header(rows: Lines, fields: Fields) -> str:
    places = min((_named(row, fields) for row in rows[:_TITLES]), key=lambda found: found.count(None))
    missing = [name for name, place in zip(fields, places, strict=True) if place is None]
    problem = (
        f"no column is headed {quote(missing[0])}" if 0 < len(missing) < len(fields) else "it has no header"
    )
    return f"{problem}. Select the table from its header, which names {', '.join(fields)}."
