"""Where a range has its title, header, labels and values. It goes by the kind of each cell alone.

A number is masked first: its place among the range's cells, as an ``int``, stands in for it. So it cannot
sway the reading, and a sweep works the reading out only once. ``unmasked`` puts the numbers back.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ibayes.sheet.entries import Entry, Given, entry
from ibayes.sheet.labels import UNKNOWN, key
from ibayes.sheet.tables import Lines, is_blank, title_in, turned
from ibayes.sheet.values import is_botched, is_value, is_word

#: What people write above a column of hypotheses, and never as the name of one.
STATE_WORDS = frozenset({
    "hypothesis", "hypotheses", "state", "states", "scenario", "scenarios", "cause", "causes", "kind", "type",
    "category",
})  # fmt: skip
#: The headers that show a column to be labels, even if it holds numbers.
LABEL_WORDS = STATE_WORDS | {"demand", "name", "label", "year"}
#: What people write above a column of actions or of evidence.
ACTION_WORDS = frozenset({
    "action", "actions", "option", "options", "alternative", "alternatives", "decision", "decisions",
    "choice", "choices", "strategy", "strategies", "evidence", "clue", "clues", "test", "tests",
})  # fmt: skip
#: Stands for any number that is to be masked.
NUMBER = object()
_NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "source", "description"}
_UNIT = re.compile(r"\(?(?:[km]? ?(?:[$€£¥₹%]|usd|eur|gbp) ?(?:[km]|'?000s?)?)\)?")
_MOST_TITLES = 3
#: A range's height and width. The height counts any blank rows that are cut off the end of its cells.
Size: TypeAlias = tuple[int, int]


class Table(NamedTuple):
    """What a range holds, turned if it runs ``across`` so that the hypotheses run down."""

    #: The values and the label of each row that has either, by the row's place in the range.
    rows: Mapping[int, Sequence[Entry]]
    labels: Mapping[int, Entry]
    #: The header of every column after the labels, and which of those columns have values.
    header: Sequence[Entry]
    places: Sequence[int]
    #: The header of the labels, and the first thing written above the header.
    corner: Entry
    title: Entry
    #: How many rows lie above the values, how many columns to their left, and how many rows there are in all.
    top: int
    left: int
    height: int
    across: bool

    @property
    def headers(self) -> tuple[Entry, ...]:
        """The header of each column that has values."""
        return tuple(self.header[place] for place in self.places)


class LabelRules(NamedTuple):
    """What tells labels from values in one kind of range."""

    #: Whether the filled cells of the first column are labels, given the headers of it and the next one.
    are_labels: Callable[[Sequence[Entry], Sequence[Entry]], bool]
    #: The words which, above the labels, make a row of numbers a header.
    corners: Collection[str]
    #: Whether a word, such as ``rest``, stands for a value here.
    is_value_word: Callable[[Given], bool]


def unmasked(line: Iterable[Any], cells: Sequence[Any]) -> tuple[Entry, ...]:
    """A row or a column with its numbers, which are among the range's ``cells``."""
    return tuple([float(cells[each]) if type(each) is int else each for each in line])


def is_name(cell: Entry) -> bool:
    """Whether the cell is text that cannot be a value."""
    return cell is not None and not is_value(cell)


def are_words(cells: Sequence[Entry]) -> bool:
    """Whether a column is names. Those like ``10-20``, which are values too, need a word among them."""
    if not all(is_word(cell) or key(cell) == UNKNOWN for cell in cells):
        return False
    if any(is_word(cell) and is_value(cell) for cell in cells):
        return any(cell == UNKNOWN or (is_name(cell) and not is_botched(str(cell))) for cell in cells)
    return any(cell != "?" for cell in cells)


def both_ways(cells: Sequence[object], size: Size, rules: LabelRules) -> tuple[Table, Table]:
    """A range's cells, row after row, as a table that runs down and as one that runs across."""
    height, width = size
    masked = [place if cell is NUMBER else entry(cell) for place, cell in enumerate(cells)]
    rows = [tuple(masked[start : start + width]) for start in range(0, len(cells), width)]
    down, bare = _split(rows, height, rules, across=False)
    # Titles are above a table and notes are to its right, whichever way it runs.
    across, _ = _split(turned(bare), width, rules, across=True)
    return down, across._replace(title=across.title or down.title)


def _split(rows: Lines, height: int, rules: LabelRules, *, across: bool) -> tuple[Table, Lines]:
    """Tell a header and labels from the values. The rows are given back without their titles and remarks."""
    top = _rows_of_heading(turned([column for column in turned(rows) if not is_blank(column)]), rules)
    title = title_in(rows[: max(top - 1, 0)])
    blank = (None,) * len(rows[0])
    header, body = (rows[top - 1], _without_remarks(rows[top - 1], rows[top:])) if top else (blank, rows)
    used = [place for place, column in enumerate(turned([header, *body])) if not is_blank(column)]
    names = [row[used[0]] for row in body if row[used[0]] is not None] if len(used) > 1 else []
    labelled = bool(names) and rules.are_labels(names, [header[place] for place in used[:2] if top])
    left = used[0] + 1 if labelled else 0
    if labelled and top and is_blank(header[left:]):  # That row is a hypothesis with no values.
        top, title, header, body = 0, None, blank, rows
    filled = {place: row for place, row in enumerate(body, top) if not is_blank(row)}
    places = [place for place, column in enumerate(turned(body)[left:]) if not is_blank(column)]
    values = {place: [row[left + column] for column in places] for place, row in filled.items()}
    labels = {place: row[left - 1] for place, row in filled.items() if labelled}
    corner = header[left - 1] if labelled else None
    table = Table(values, labels, header[left:], places, corner, title, top, left, height, across)
    return table, [*[blank] * (top - 1), header, *body] if top else rows


def _rows_of_heading(rows: Lines, rules: LabelRules) -> int:
    """How far down the header is, or 0 if there is none. It is the first filled row, or follows titles."""
    filled = [index for index, row in enumerate(rows) if not is_blank(row)][: _MOST_TITLES + 1]

    def is_title(row: Sequence[Entry]) -> bool:
        cells = [cell for cell in row if cell is not None]
        return len(cells) == 1 < len(row) and is_name(cells[0]) and (row[0] is not None or len(row) > 2)

    def heads(index: int) -> bool:
        corner, *others = row = rows[index]
        cells = [cell for cell in (row if is_blank(others) else others) if cell is not None]
        if corner == UNKNOWN or (key(corner) not in rules.corners and all(map(rules.is_value_word, cells))):
            return False
        if all(cell is None or is_word(cell) for cell in row) and any(map(is_name, cells)):
            return True
        # A header with numbers in it is read only above a column of labels, which its corner announces.
        below = [each[0] for each in rows[index + 1 :] if each[0] is not None]
        has_word = any(is_name(cell) and not is_botched(str(cell)) for cell in cells) and len(cells) > 1
        announced = corner is None or key(corner) in rules.corners or (has_word and is_name(corner))
        return bool(others and below) and announced and rules.are_labels(below, row[:2])

    def may_be_slip(row: Sequence[Entry]) -> bool:
        """A label and "tbd" may be a hypothesis, and the title above it another whose number is missing."""
        return len(row) == 2 and key(row[0]) not in rules.corners and is_botched(str(row[1]))

    below_titles = next((index for index in filled if not is_title(rows[index])), 0)
    if below_titles and heads(below_titles) and not may_be_slip(rows[below_titles]):
        return below_titles + 1
    return filled[0] + 1 if filled and heads(filled[0]) else 0


def _without_remarks(header: Sequence[Entry], body: Lines) -> Lines:
    """The rows, blank where they have only one unit for every column, the header again, or notes."""
    blank = (None,) * len(header)
    units = set(body[0]) - {None} if len(body) > 1 else set()
    if len(units) == 1 and _UNIT.fullmatch(key(units.pop())):
        body = [blank, *body[1:]]
    if any(map(is_name, header)) and len(header) - header.count(None) > 1:
        body = [blank if all(map(_is_alike, row, header)) else row for row in body]
    columns = list(turned(body))
    for place, cells in enumerate(columns):
        if place and key(header[place]) in _NOTES and not any(map(is_value, cells)):
            columns[place] = (None,) * len(body)
    return turned(columns)


def _is_alike(cell: Entry, other: Entry) -> bool:
    return cell == other or type(cell) is int is type(other)
