"""The one way in which Excel, batch runs and the command line call a worksheet function."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

from ibayes.errors import InputError
from ibayes.sheet.broadcast import Elementwise
from ibayes.sheet.cells import CellError, Grid, Value, as_grid
from ibayes.sheet.declare import Function, Partial
from ibayes.sheet.forms import suited
from ibayes.sheet.hypotheses import Beliefs
from ibayes.sheet.reading import answer_from_cells
from ibayes.sheet.settings import explained, places_of
from ibayes.sheet.statement import signature

Report: TypeAlias = Callable[[str], None] | None
#: What one call of ours may pass to another that takes a ``range``, in place of a belief table's cells.
Nested: TypeAlias = Value | Beliefs
_Step: TypeAlias = Callable[[Sequence[Any]], Any]


def call(
    function: Function, arguments: Sequence[Nested], report: Report = None, nested: bool = False
) -> Value:
    """The function's result: one cell, or lists of cells. Bad input gives error values, never an exception.

    ``report`` is told the cause, once, if the call or any of its elements fails. If the result is
    ``nested`` as another call's ``range``, a belief is not spelled out in cells only to be read back.
    """
    try:
        if function.form:
            function = function.form(function, arguments)
        place, run = _steps(function)
        result = run(place(arguments))
    except InputError as error:
        return _failure(
            function, _incoming(function, arguments) or _cause(function, arguments, error), report
        )
    if type(result) is float or (nested and type(result) is Beliefs):
        return result  # type: ignore[return-value]
    if function.show:
        result = function.show(result)
    elif isinstance(result, Partial):
        if result.cause and report:
            report(result.cause)
        result = result.cells
    cells: Value = result[0][0] if type(result) is list and len(result) == len(result[0]) == 1 else result
    return cells


def answer(function: Function, arguments: Sequence[Nested]) -> Any:
    """What the function's ``solve`` gives, before it is made into cells. Bad input raises ``InputError``."""
    function = suited(function, arguments)
    place, run = _steps(function)
    return run(place(arguments))


@cache
def _steps(function: Function) -> tuple[_Step, _Step]:
    """What puts a call's arguments in their places, and what goes from those to the answer."""
    run = (
        Elementwise(function).answer
        if function.broadcasts
        else partial(answer_from_cells, signature(function))
    )
    return places_of(function).placed, run


def _cause(function: Function, arguments: Sequence[Nested], error: InputError) -> InputError:
    """Why a call failed. A tree where none is taken always fails, so it is only looked for now."""
    try:
        return explained(suited(function, arguments), arguments, error)
    except InputError as unsuited:
        return unsuited


def _incoming(function: Function, arguments: Sequence[Nested]) -> InputError | None:
    """The first error value among the arguments, with its cause if it is the failure of a call of ours."""
    for argument, value in zip(function.arguments, arguments, strict=False):
        grid = () if isinstance(value, Beliefs) else as_grid(value)
        for index, row in enumerate(grid):
            if CellError not in map(type, row):
                continue
            error = next(cell for cell in row if isinstance(cell, CellError))
            if cause := _cause_in(grid):
                return InputError(cause, error.code)
            place = f"row {index + 1}" if len(grid) > 1 else ""
            return InputError(f"it holds {error}. Correct that cell first.", error.code, argument.name, place)
    return None


def _cause_in(grid: Grid) -> str | None:
    """The cause, if the cells are a failed call: an error value or two, a sentence, and nothing else."""
    if not isinstance(grid[0][0], CellError):
        return None
    held = {
        cell for row in grid for cell in row if cell not in (None, "") and not isinstance(cell, CellError)
    }
    cause = held.pop() if len(held) == 1 else None
    return cause if isinstance(cause, str) and cause in grid[0][:3] and cause.count(" ") > 3 else None


def _failure(function: Function, error: InputError, report: Report) -> Value:
    if function.explains:
        return str(error)
    if report:
        report(str(error))
    value = CellError(error.code)
    return [[*[value] * function.errors_before_cause, str(error)]] if function.errors_before_cause else value
