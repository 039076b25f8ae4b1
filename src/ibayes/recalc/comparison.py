"""Compare a calculation with the results that its file holds."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from ibayes.core.beliefs.problem import spelt
from ibayes.recalc import tracing
from ibayes.recalc.agreement import TOLERANCE, same
from ibayes.recalc.calculation import Calculation
from ibayes.recalc.formulas.program import Formula
from ibayes.recalc.formulas.tree import BRACKETS, Call, Holds, Node, Ref, is_constant
from ibayes.sheet.cells import Cell, CellError
from ibayes.xlsx import capacity
from ibayes.xlsx.address import Area, Position
from ibayes.xlsx.workbook.groups import FormulaGroup
from ibayes.xlsx.workbook.model import Workbook

#: Excel stops searching for these functions' answers at about seven digits.
_SOLVERS = frozenset(("IRR", "ODDFYIELD", "RATE", "XIRR", "YIELD"))
_SOLVER_TOLERANCE = 1e-6
#: Excel stops iterating a circle once its steps are below 0.001, which may leave it this far from the end.
_ITERATED = {"rel_tol": 1e-4, "abs_tol": 0.01}
#: With more cells of RAND than this, finding exactly what follows from them would take longer than the rest.
_MANY_DRAWS = 1_000
_LEFT_FOR_EXCEL = (
    "The formula does not give the result that was left for Excel to check when ibayes last saved the file."
    " Open the file in Excel and save it."
)
#: Their results are no more exact than their largest argument.
_ADDITIVE = {BRACKETS, "+", "-", "u+", "u-", "@", "ABS", "AVERAGE", "IF", "IFERROR", "MAX", "MIN"}
_ADDITIVE |= {"ROUND", "SUM", "FV", "NPV", "PV", "SUBTOTAL", "SUMIF", "SUMIFS", "SUMPRODUCT"}

#: The saved value and the computed one, by cell.
_Pairs: TypeAlias = dict[Position, tuple[Cell, Cell]]


class Difference(NamedTuple):
    """A cell whose saved value is not the computed one."""

    cell: str
    saved: Cell
    computed: Cell


class Comparison(NamedTuple):
    """Every cell that a formula fills is in one of the counts, or among the ``differences``.

    ``volatile`` cells follow from the clock or from chance, ``unsaved`` ones have no value in the file, and
    ``kept`` ones need Excel and so have only their saved value.
    """

    matched: int
    differences: list[Difference]
    refused: int
    volatile: int
    unsaved: int
    calculated_by_excel: bool
    kept: int = 0


def pairs(
    calculation: Calculation, left_out: frozenset[FormulaGroup] = frozenset()
) -> Iterator[tuple[Position, Cell, Cell]]:
    """Each cell that a formula fills or filled, with its saved value and its computed one."""
    arrays = calculation.arrays()
    for sheet in calculation.workbook.own_sheets:
        if left_out.issuperset(sheet.distinct_groups):
            continue
        for index, (group, value) in enumerate(zip(sheet.groups, calculation.results(sheet), strict=True)):
            if group not in left_out:
                yield sheet.position(index), sheet.saved(index), value
        gone = dict(sheet.spilled)
        for area in (area for area in arrays.values() if area.sheet == sheet.index):
            values = (value for row in calculation.read(area) for value in row)
            for cell, value in zip(area.cells(), values, strict=True):
                if cell != area.corner:
                    yield cell, gone.pop(cell, None), value
        yield from ((cell, saved, None) for cell, saved in gone.items())


def unexplained(calculation: Calculation) -> dict[Position, str]:
    """The formulas that disagree with Excel's saved results, though nothing explains it, and why."""
    workbook = calculation.workbook
    # Once ibayes has saved the file, only the formulas that it left for Excel to calculate are still Excel's.
    left = set() if workbook.calculated_by_excel or not workbook.saved_by_excel else _for_excel(workbook)
    if not (workbook.calculated_by_excel or left):
        return {}
    volatile = _volatile(calculation)
    simulation = sum(group.bounds.size for group in volatile) > _MANY_DRAWS
    left_out = frozenset(tracing.near_downstream(calculation, volatile) if simulation else ())
    compared = pairs(calculation, left_out)
    differing = {cell: (a, b) for cell, a, b in compared if _differ(a, b) and (not left or cell in left)}
    if not differing:
        return {}
    session = calculation.calculate()
    firsts = _firsts(calculation, differing)
    explained = {*session.refusals, *calculation.cells_where(session.refused.keys() | volatile - left_out)}
    for cell, (saved, value) in differing.items():
        formula = calculation.formula_at(firsts[cell])
        if formula and (formula.group in left_out or _excused(formula, saved, value)):
            explained.add(firsts[cell])
    explained.update(tracing.downstream(calculation, explained))
    differing = {cell: pair for cell, pair in differing.items() if firsts[cell] not in explained}
    differing = _beyond_rounding(calculation, differing)
    # One error in place of another misleads no one, and whatever tells them apart is compared too.
    faulty = {firsts[c]: c for c in reversed(differing) if set(map(type, differing[c])) != {CellError}}
    consequences = tracing.downstream(calculation, faulty)
    origins = [first for first in faulty if first not in consequences]
    reached = tracing.downstream(calculation, origins) if consequences else {}
    origins += (first for first in faulty if first in consequences and first not in reached)
    if left:
        return dict.fromkeys(sorted(origins), _LEFT_FOR_EXCEL)
    return {
        first: _disagreement(faulty[first], first, *differing[faulty[first]]) for first in sorted(origins)
    }


def _excused(formula: Formula, saved: Cell, value: Cell) -> bool:
    """An Excel that lacks a function saves #NAME?, and FORMULATEXT depends on its version and language."""
    if formula.calls_ibayes or saved == CellError("#NAME?") or "FORMULATEXT" in formula.calls:
        return True
    return not formula.calls.isdisjoint(_SOLVERS) and same(saved, value, _SOLVER_TOLERANCE)


def _for_excel(workbook: Workbook) -> set[Position]:
    sheets = workbook.own_sheets
    return {each.position(i) for each in sheets for i, f in enumerate(each.elements) if ' ca="1"' in f}


def _volatile(calculation: Calculation) -> set[FormulaGroup]:
    return {group for group, formula in calculation.formulas.items() if formula.volatile}


def volatile_cells(calculation: Calculation) -> list[Position]:
    return list(calculation.cells_where(_volatile(calculation)))


def compare(calculation: Calculation) -> Comparison:
    """Count the cells, for a calculation whose inputs are as in the file."""
    session, workbook = calculation.calculate(), calculation.workbook
    refused = {*session.refusals, *calculation.cells_where(session.refused.keys())}
    refused.update(tracing.downstream(calculation, refused))
    volatile = set(volatile_cells(calculation))
    volatile.update(tracing.downstream(calculation, volatile))
    kept = {group for group, formula in calculation.formulas.items() if formula.kept}
    kinds = {cell: "kept" for group in kept if group.area.size > 1 for cell in group.area.cells()}
    kinds |= dict.fromkeys(calculation.cells_where(kept), "kept")
    kinds |= dict.fromkeys(volatile, "volatile") | dict.fromkeys(refused, "refused")
    counts = dict.fromkeys(("matched", "refused", "volatile", "unsaved", "kept"), 0)
    differing: _Pairs = {}
    for cell, saved, value in pairs(calculation):
        counts[kinds.get(cell) or ("unsaved" if saved is None else "matched")] += 1
        if cell not in kinds and _differ(saved, value):
            differing[cell] = saved, value
    differing = _beyond_rounding(calculation, differing)
    counts["matched"] -= len(differing)
    differences = [Difference(workbook.address(cell), *pair) for cell, pair in differing.items()]
    return Comparison(differences=differences, calculated_by_excel=workbook.calculated_by_excel, **counts)


def _beyond_rounding(calculation: Calculation, differing: _Pairs) -> _Pairs:
    """Without the numbers that differ only by the error of an iteration, or of terms that cancel."""
    numbers = {cell: (a, b) for cell, (a, b) in differing.items() if type(a) is float and type(b) is float}
    iterated = set(calculation.circles.iterated if numbers else ())
    iterated.update(tracing.downstream(calculation, iterated))
    near = {cell for cell in numbers.keys() & iterated if math.isclose(*numbers[cell], **_ITERATED)}
    sizes: dict[Position, float] = {}
    firsts, known = _firsts(calculation, numbers), -1
    while known < len(sizes):  # One such number may follow from another that comes later in the file.
        known = len(sizes)
        for cell in [cell for cell in numbers if cell not in sizes and cell not in near]:
            formula, (saved, value) = calculation.formula_at(firsts[cell]), numbers[cell]
            size = _size(calculation, formula.tree, firsts[cell], sizes) if formula and formula.tree else 0
            if abs(saved - value) <= TOLERANCE * size:
                sizes[cell] = size
    return {cell: pair for cell, pair in differing.items() if cell not in sizes and cell not in near}


def _size(calculation: Calculation, node: Node, cell: Position, sizes: Mapping[Position, float]) -> float:
    """How large a result would be if its terms did not cancel, or 0 if that cannot be told."""
    if isinstance(node, Ref):
        area = calculation.calculate().extents.filled(node.at(*cell[1:]))
        rows = calculation.read(area) if area.size <= capacity.ARRAY_CELLS else []
        values = zip(area.cells(), (value for row in rows for value in row), strict=False)
        return max((sizes.get(at, abs(value)) for at, value in values if type(value) is float), default=0)
    if not isinstance(node, Call):
        return abs(float(node.text)) if is_constant(node, Holds.NUMBER) else 0
    given = [_size(calculation, each, cell, sizes) for each in node.arguments[node.name == "IF" :]]
    if node.name == "/":
        return given[0] / given[1] if given[1] else 0
    return math.prod(given) if node.name == "*" else max(given, default=0) * (node.name in _ADDITIVE)


def _differ(saved: Cell, value: Cell) -> bool:
    return (
        saved is not None and not (type(saved) is type(value) and saved == value) and not same(saved, value)
    )


def _firsts(calculation: Calculation, cells: Iterable[Position]) -> dict[Position, Position]:
    """The cell that holds the formula for each of these."""
    areas = [group.area for group in calculation.formulas if group.area.size > 1]
    firsts = {cell: area.corner for area in (*areas, *calculation.arrays().values()) for cell in area.cells()}
    return {cell: firsts.get(cell, cell) for cell in cells}


def _disagreement(cell: Position, first: Position, saved: Cell, value: Cell) -> str:
    where = "" if cell == first else f" in {Area.at(cell).a1}"
    return (
        f"Excel saved {shown(saved)}{where} for the formula, but ibayes computes {shown(value)}. If another"
        " program has edited the file, save it again in Excel; if not, paste the value in its place."
    )


def shown(value: Cell) -> str:
    """A value as messages give it."""
    if isinstance(value, str):
        return repr(value[:60])
    return "nothing" if value is None else spelt(value) if type(value) is float else str(value).upper()
