"""From values that are lined up with the hypotheses to a ``Problem``. Cells and Python both end here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from ibayes.core.beliefs.kernel import Bounds
from ibayes.core.beliefs.problem import Attitude, Columns, Label, Problem
from ibayes.errors import InputError, figure, impossible
from ibayes.sheet import entries
from ibayes.sheet.action_headers import check_names, check_scales, require_goal
from ibayes.sheet.cells import UNBOUNDED
from ibayes.sheet.declare import GOALS, Argument, Function, Part, Single, Whole
from ibayes.sheet.declare import LISTED as LISTED
from ibayes.sheet.entries import Given, Span
from ibayes.sheet.hypotheses import Hypotheses
from ibayes.sheet.values import has_suffix, is_word, quote


class TableKind(NamedTuple):
    """What the columns of one kind of table hold."""

    #: What its columns are called when they have no header.
    noun: str
    read: Callable[[Given], Span]
    #: What a blank in the ``???`` row stands for.
    anything: Span
    #: Numbers within these are known to pass ``read``.
    least_and_most: Span = (0.0, 1.0)


TABLES = {
    Part.LIKELIHOODS: TableKind("Evidence", entries.chance, (0.0, 1.0)),
    Part.OUTCOMES: TableKind("Outcome", entries.chance, (0.0, 1.0)),
    Part.RATES: TableKind("Rate", entries.chance, (0.0, 1.0)),
    Part.PAYOFFS: TableKind("Action", entries.payoff, (-inf, inf), (-UNBOUNDED / 2, UNBOUNDED / 2)),
}
# Looking a member up on its class costs as much as reading a small table.
_PAYOFFS = Part.PAYOFFS
LIMITS = _LO, _WORST, _HI = Part.LO, Part.WORST, Part.HI


@dataclass(slots=True)
class AlignedTable:
    """One table: the name of each column, and its value for every hypothesis, ``???`` included."""

    names: tuple[Label, ...]
    columns: Sequence[Sequence[Given]]
    #: What is written above the table, or in its corner.
    caption: str
    #: Whether it is known to hold no text.
    numeric: bool


def titles(part: Part, headers: Sequence[Label]) -> tuple[Label, ...]:
    """The columns' headers, or our names where they have none."""
    noun = TABLES[part].noun
    return tuple([f"{noun} {count}" if h is None else h for count, h in enumerate(headers, 1)])


class Signature(NamedTuple):
    """A declaration's arguments, sorted by how they are read. Each number is a place among them."""

    function: Function
    parts: Mapping[Part, int]
    tables: Sequence[tuple[Part, int]]
    limits: Sequence[tuple[Part, int]]
    others: Sequence[tuple[Argument, int]]
    belief: int
    goal: int | None
    risk: int | None
    unknown: int | None
    needs_payoffs: bool
    #: The single values that are in the payoffs' units.
    amounts: Sequence[tuple[str, int]]
    #: Picks those and the limits out of a call's values.
    amounts_in: Callable[[Sequence[Any]], Sequence[Any]]

    def name(self, part: Part) -> str:
        """The name of the argument that states this part."""
        return self.function.arguments[self.parts[part]].name


@cache
def signature(function: Function) -> Signature:
    """Sort a declaration's arguments, once."""
    places = list(enumerate(function.arguments))
    parts = {argument.kind: place for place, argument in places if isinstance(argument.kind, Part)}
    amounts = [
        place
        for place, argument in places
        if argument.name in ("lo", "hi", "target", "risk") or isinstance(argument.kind, Whole)
    ]
    return Signature(
        function,
        parts,
        [(part, place) for part, place in parts.items() if part in TABLES],
        [(part, place) for part, place in parts.items() if part in LIMITS],
        [(argument, place) for place, argument in places if not isinstance(argument.kind, Part)],
        parts.get(Part.BELIEF, 0),
        parts.get(Part.GOAL),
        parts.get(Part.RISK),
        parts.get(Part.UNKNOWN),
        _PAYOFFS in parts and not function.explains,
        [(argument.name, place) for place, argument in places if argument.name in ("target", "risk")],
        itemgetter(*amounts) if len(amounts) > 1 else lambda values: [values[place] for place in amounts],
    )


def read_single(argument: Argument, cell: Callable[[Any], Given], value: Any) -> Any:
    """An argument that is one value, which ``cell`` takes out of what the caller gave."""
    assert isinstance(argument.kind, Single)
    try:
        given = cell(value)
        return argument.kind.read(entries.entry(argument.default) if given is None else given)
    except InputError as error:
        raise error.at(argument.name) from None


def state(
    declared: Signature,
    hypotheses: Hypotheses,
    tables: Mapping[Part, AlignedTable],
    limits: Mapping[Part, Sequence[Given]],
    values: Sequence[Any],
    cell: Callable[[Any], Given],
    others: Sequence[Any],
) -> Problem:
    """The problem. ``limits`` has ``lo`` or ``hi``, if given, for each action.

    ``values`` are the call's arguments, out of which ``cell`` takes ``goal`` and ``risk``. ``others`` are
    those that are no part of the problem, once read.
    """
    belief, stated = hypotheses.settle()
    if declared.needs_payoffs and not (_PAYOFFS in tables and tables[_PAYOFFS].names):
        reason = (
            f"it is blank. Give a column of payoffs for each action, as in {declared.function.signature}."
        )
        raise InputError(reason, argument="payoffs")
    names = hypotheses.all_names()
    evidence = actions = _NO_COLUMNS
    listed: list[int] = []
    unsaid = None if declared.unknown is None else values[declared.unknown]
    if unsaid is not None:
        unsaid = _unknown_likelihood(cell, unsaid)
    for part, table in tables.items():
        try:
            if part is _PAYOFFS:
                actions = _columns(TABLES[part], table, names, belief.unknown, None, None)
            else:
                evidence = _columns(TABLES[part], table, names, belief.unknown, unsaid, listed)
        except InputError as error:
            raise error.at(declared.name(part)) from None
    attitude, goal = _NEUTRAL, None
    if declared.goal and values[declared.goal] is not None:
        goal = _taken("goal", cell, values[declared.goal])
        attitude = _MINIMISING if minimise(goal) else _NEUTRAL
    if declared.risk and values[declared.risk] is not None:
        attitude = attitude._replace(risk=risk_tolerance(_taken("risk", cell, values[declared.risk])))
    if actions.names:
        payoffs = tables[_PAYOFFS]
        check_names(actions.names, declared.function.ranks)
        if not (payoffs.numeric and _NO_TEXT.issuperset(map(type, declared.amounts_in(values)))):
            _check_units(declared, payoffs, limits, values, cell, others)
        if goal is None and (declared.function.ranks or attitude.risk):
            require_goal(payoffs.caption, actions)
        if limits and _limit_unknown(payoffs, actions, belief.unknown, limits, attitude):
            attitude = attitude._replace(listed=True)
    problem = Problem(
        names,
        belief,
        evidence,
        actions,
        attitude,
        stated,
        _NONE,
        hypotheses.unknown_given,
        hypotheses.rest_row,
    )
    return problem.with_listed(listed) if listed else problem


_NONE = frozenset[int]()
_NO_TEXT = {float, type(None)}
_NO_COLUMNS, _NEUTRAL, _MINIMISING = Columns(), Attitude(), Attitude(minimise=True)


def is_listed(cell: Given) -> bool:
    """Whether the cell says that ``???`` is like the named rows."""
    return type(cell) is str and entries.letters(cell) == LISTED


def _unknown_likelihood(cell: Callable[[Any], Given], value: Any) -> Given:
    try:
        given = cell(value)
        return given if given is None or is_listed(given) else entries.chance(given)
    except InputError as error:
        raise error.at("unknown") from None


def _columns(
    kind: TableKind,
    table: AlignedTable,
    names: Sequence[Label],
    unknown: int,
    unsaid: Given,
    listed: list[int] | None,
) -> Columns:
    """``unsaid`` stands for a blank under ``???``. ``listed`` gains each column that has that word there."""
    lowest, highest = kind.least_and_most
    bounds: list[Bounds] = []
    for cells in table.columns:
        low: list[Any] = [*cells]
        high = low.copy()
        for row, cell in enumerate(cells):
            if type(cell) is float and lowest <= cell <= highest:
                continue
            if cell is None and unsaid is None and row == unknown:
                low[row], high[row] = kind.anything
                continue
            cell = unsaid if row == unknown and cell is None else cell
            try:
                if listed is not None and is_listed(cell):
                    if row != unknown:
                        raise InputError('"listed" is only for the ??? row. Type a number or an interval.')
                    listed.append(len(bounds))
                    cell = kind.anything
                low[row], high[row] = kind.read(cell)
            except InputError as error:
                title = table.names[len(bounds)]
                raise error.at("", f"row {quote(names[row])}, column {quote(title)}") from None
        bounds.append(Bounds(low, high))
    return Columns(table.names, tuple(bounds))


def _check_units(
    declared: Signature,
    payoffs: AlignedTable,
    limits: Mapping[Part, Sequence[Given]],
    values: Sequence[Any],
    cell: Callable[[Any], Given],
    others: Sequence[Any],
) -> None:
    """Refuse amounts that may be in another unit, by their headers or by a k, m or bn beside plain ones."""
    singles = {
        name: [_taken(name, cell, values[at])] for name, at in declared.amounts if values[at] is not None
    }
    for header in filter(None, (getattr(other, "price_header", None) for other in others)):
        check_scales((payoffs.caption, *payoffs.names, header), "tests")
    singles["tests"] = [price for other in others for price in getattr(other, "prices", ())]
    for each in chain(*(() if payoffs.numeric else payoffs.columns), *limits.values(), *singles.values()):
        if type(each) is str and has_suffix(each):
            given = {declared.name(part): cells for part, cells in limits.items()}
            return entries.check_units(chain(*payoffs.columns), "payoffs", given | singles)
    return None


def _taken(argument: str, cell: Callable[[Any], Given], value: Any) -> Given:
    try:
        return cell(value)
    except InputError as error:
        raise error.at(argument) from None


@lru_cache(maxsize=64)
def minimise(goal: Given) -> bool:
    """Whether ``goal`` says that the payoffs are costs."""
    try:
        return entries.keyword(goal, GOALS) == "min"
    except InputError as error:
        raise error.at("goal") from None


def risk_tolerance(risk: Given) -> float | None:
    """The ``risk`` argument, which is blank for a decider who is neutral to risk."""
    try:
        return None if risk is None else entries.finite(risk)
    except InputError as error:
        raise error.at("risk") from None


def _limit_unknown(
    payoffs: AlignedTable,
    actions: Columns,
    unknown: int,
    limits: Mapping[Part, Sequence[Given]],
    attitude: Attitude,
) -> bool:
    """Put ``lo`` and ``hi`` in the actions' blank ``???`` cells, or find that ``???`` pays as listed."""
    worst = limits.get(_WORST)
    blanks = (None,) * len(actions.names)
    lo, hi = worst or limits.get(_LO, blanks), limits.get(_HI, blanks)
    if str in map(type, lo) and any(map(is_listed, lo)):
        _check_listed(payoffs, unknown, lo, hi)
        return True
    costs = bool(worst and attitude.minimise)
    for index, bounds in enumerate(actions.bounds):
        if not index or lo[index] is not lo[index - 1] or hi[index] is not hi[index - 1]:
            low = -inf if costs else named_limit("lo", lo[index], -inf)
            high = named_limit("lo", lo[index], inf) if costs else named_limit("hi", hi[index], inf)
        if low > high or low == inf or high == -inf:
            raise impossible(
                f"no payoff lies between {figure(low)} and {figure(high)}. Put the least in lo and the "
                "greatest in hi, or leave one blank.",
                "lo and hi",
                f"for {quote(actions.names[index])}",
            )
        if payoffs.columns[index][unknown] is None:
            bounds.low[unknown], bounds.high[unknown] = low, high  # type: ignore[index]
    return False


def limit(cell: Given, blank: float) -> float:
    """One value of ``lo`` or ``hi``."""
    if type(cell) is float and -UNBOUNDED < cell < UNBOUNDED:
        return cell
    return blank if cell in (None, "?") else entries.number(cell)


def named_limit(argument: str, cell: Given, blank: float) -> float:
    """``limit``, with the argument's name in any error."""
    try:
        return limit(cell, blank)
    except InputError as error:
        raise error.at(argument) from None


def _check_listed(payoffs: AlignedTable, unknown: int, lo: Sequence[Given], hi: Sequence[Given]) -> None:
    if any(cell is not None and not is_listed(cell) for cell in lo):
        raise InputError('"listed" holds for every action or for none. Give it alone.', argument="lo")
    for cell in filter(is_word, hi):
        named_limit("hi", cell, inf)  # A word that is no setting fails here, with the better message.
    if any(cell is not None for cell in hi):
        raise InputError('lo is "listed", which sets both limits. Leave hi blank.', argument="hi")
    for name, cells in zip(payoffs.names, payoffs.columns, strict=True):
        if cells[unknown] not in (None, "?"):
            raise InputError(
                'it is filled in, but lo is "listed". Clear it, or give lo and hi as numbers.',
                argument="payoffs",
                place=f'row "???", column {quote(name)}',
            )
