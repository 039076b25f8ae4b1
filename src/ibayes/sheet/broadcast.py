"""A count function as a function of cells: arguments are stretched to one shape, and run in one pass."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ibayes.core.counts.succession import PRIORS
from ibayes.errors import InputError
from ibayes.sheet.cells import Value, as_grid, capped
from ibayes.sheet.count_kinds import FIRST_OF_PAIR, pair_columns, prior_operands, read_one, refuse_trials
from ibayes.sheet.declare import Argument, Each, Function
from ibayes.sheet.entries import entry


class Elementwise:
    """A core function of numbers or arrays, as a function of cells and ranges."""

    def __init__(self, function: Function) -> None:
        self.core, self.results = function.solve, function.results
        self.kinds = {argument.name: _with_default(argument) for argument in function.arguments}
        #: The place of each argument that opens a pair.
        self.pairs = [i for i, argument in enumerate(function.arguments) if argument.kind is FIRST_OF_PAIR]
        self._shortcuts = [(kind.numeric, _known(kind)) for kind in self.kinds.values()]

    def operands(self, values: Sequence[Any]) -> list[tuple[str, Each, Any]]:
        """Each argument with its name and kind, and a prior of numbers as two arguments."""
        operands = []
        for (name, kind), value in zip(self.kinds.items(), values, strict=True):
            if kind.width > 1 and isinstance(value, (list, tuple)) and (pair := pair_columns(value)):
                operands += prior_operands(name, kind, *pair)
            else:
                operands.append((name, kind, value))
        return operands

    def answer(self, values: Sequence[Value]) -> Any:
        """A number, a row of them, or for ranges a ``Partial`` grid in which a bad element fails alone."""
        numbers: list[float] = []
        for index, value in enumerate(values):
            numeric, known = self._shortcuts[index]
            if type(value) is float and numeric:
                numbers.append(value)
            elif (value is None or type(value) is str) and value in known:
                numbers += known[value]
            else:
                return self._read_and_run(values)
        return float(self.core(*numbers)) if self.results == 1 else _row(self.core(*numbers))

    def _read_and_run(self, values: Sequence[Value]) -> Any:
        operands = [(name, kind, as_grid(value)) for name, kind, value in self.operands(values)]
        if any(len(grid) * len(grid[0]) > 1 for _, _, grid in operands):
            from ibayes.sheet.arrays import fill

            for name, _, grid in operands:
                refuse_trials(name, grid[0][0])
            return fill(self.core, self.results, self.pairs, operands)
        cells = [(name, kind, grid[0][0]) for name, kind, grid in operands]
        if any(all(entry(cell) is None for _, _, cell in cells[i : i + 2]) for i in self.pairs):
            return [[""] * self.results]
        answer = self.of_cells(cells)
        return answer[0] if self.results == 1 else _row(answer)

    def of_cells(self, operands: Sequence[tuple[str, Each, object]]) -> list[float]:
        """The results when each operand is one cell."""
        answer = self.core(*[number for operand in operands for number in read_one(*operand)])
        return [float(answer)] if self.results == 1 else list(map(float, answer))


def _row(numbers: Sequence[float]) -> list[list[float]]:
    return [[capped(float(number)) for number in numbers]]


def _with_default(argument: Argument) -> Each:
    """The argument's kind, reading a blank as the declared default."""
    kind, default = argument.kind, entry(argument.default)
    assert isinstance(kind, Each)
    return kind._replace(read=lambda cell: kind.read(default if cell is None else cell))


def _known(kind: Each) -> dict[str | None, tuple[float, ...]]:
    """What the commonest cells mean, which a column of calls then need not read again and again."""
    meanings = {}
    for cell in (None, *PRIORS, "classical"):
        with suppress(InputError):
            meanings[cell] = kind.read(cell)
    return meanings
