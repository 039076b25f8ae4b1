"""The outputs of a simulation, each of which is what one action pays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ibayes.batch.named_cells import NamedCells
from ibayes.batch.setting import placing
from ibayes.batch.setting.typed import is_blank
from ibayes.errors import InputError
from ibayes.sheet.action_headers import says_cost
from ibayes.sheet.totals import says_total
from ibayes.sheet.values import quote
from ibayes.xlsx.address import Area, Position

#: The name of the cells that a workbook's actions pay, where no outputs are given.
OUTCOMES = "outcomes"
MOST_ACTIONS = 20


class Action(NamedTuple):
    """One cell of the outputs. ``label`` is the cell that names it, if its own name or address does not."""

    name: str
    cell: Position
    #: Whether its name, its range's name or the heading over that range calls it a cost or a loss.
    is_cost: bool
    label: Position | None = None


def actions(book: NamedCells, outputs: Sequence[str] | str | None) -> list[Action]:
    """A range gives an action for each filled cell, named by the words beside it or above it."""
    if not outputs and OUTCOMES not in book:
        raise InputError(
            f'{book.name} has no range named "{OUTCOMES}". Give that name to the cells with what each action '
            "pays, or say which cells are the outputs."
        )
    refs = [outputs] if isinstance(outputs, str) and outputs else outputs or [OUTCOMES]
    found = [action for ref in refs for action in _of_range(book, book.spelled(ref))]
    if len(found) > MOST_ACTIONS:
        raise InputError(f"There are {len(found):,} outputs, past the limit of {MOST_ACTIONS}. Give fewer.")
    for at, action in enumerate(found):
        if any(action.cell == other.cell or action.name == other.name for other in found[:at]):
            raise InputError(f"The output {quote(action.name)} is given twice. Keep one, or rename one.")
    return found


def _of_range(book: NamedCells, ref: str) -> Iterator[Action]:
    area = book.area(ref)
    if min(area.height, area.width) > 1:
        raise InputError(f"The output {ref} is a table. Give one row or column, with a cell for each action.")
    values = [value for row in book.read(area) for value in row]
    if all(map(is_blank, values)):
        raise InputError(f"The output {ref} is empty. Name the cell with what an action pays.")
    is_down = area.height > 1
    (heading,) = (placing.words_above if is_down else placing.words_left)(area, book)
    is_cost = (book.is_name(ref) and says_cost(ref)) or says_cost(heading)
    if area.size == 1:
        yield Action(ref, area.corner, is_cost)
        return
    labels = (placing.words_left if is_down else placing.words_above)(area, book)
    for cell, value, label in zip(area.cells(), values, labels, strict=True):
        if is_blank(value):
            continue
        if says_total(label):
            raise InputError(
                f"{quote(label)} in {ref} looks like a total. Leave it out of the outputs, or rename it."
            )
        named = isinstance(label, str) and label.strip()
        yield Action(
            named or book.workbook.address(cell),
            cell,
            is_cost or says_cost(label),
            _source(book, cell, label, is_down) if named else None,
        )


def _source(book: NamedCells, cell: Position, label: object, is_down: bool) -> Position:
    """The nearest cell before this one, in its row or its column, that holds the label."""
    sheet, row, column = cell
    line = Area(sheet, row, 1, row, column) if is_down else Area(sheet, 1, column, row, column)
    held = zip(line.cells(), (value for each in book.read(line) for value in each), strict=True)
    return max(place for place, value in held if value == label)
