"""From the Python values of a call to a ``Problem``, and to the declared function's answer."""

import re
from collections.abc import Sequence
from typing import Any

from ibayes.api.records import with_tree
from ibayes.api.results import Belief
from ibayes.api.tables import Labelled, columns_of, is_flat, one_column
from ibayes.api.values import given, is_many
from ibayes.core.beliefs.problem import Label, Problem
from ibayes.errors import InputError
from ibayes.sheet import belief_table
from ibayes.sheet.declare import Function, Part, Single
from ibayes.sheet.ends import refuse_headed_ends, refuse_worked_out_ends
from ibayes.sheet.entries import Given
from ibayes.sheet.forms import suited
from ibayes.sheet.functions import FUNCTIONS
from ibayes.sheet.hypotheses import Hypotheses, Rows, in_order
from ibayes.sheet.labels import UNKNOWN, find_unknown, key
from ibayes.sheet.reading.priors import Priors
from ibayes.sheet.reading.refusals import refuse_own_column
from ibayes.sheet.settings import explained, placed
from ibayes.sheet.statement import AlignedTable, read_single, signature, state, titles
from ibayes.sheet.tables import is_blank
from ibayes.sheet.unknown_payoffs import by_action
from ibayes.sheet.values import quote

_FUNCTION = re.compile(r"\b(?:IBAYES|SUCCESSION)_[A-Z]+\b")


def solve(function: Function, *values: Any) -> Any:
    """The function's answer. The value of a ``Whole`` argument must have been read already."""
    as_called = values
    try:
        values = with_tree(values)
        function = suited(function, values)
        declared = signature(function)
        values = tuple(placed(function, values, defaults=True))
        others = [
            read_single(argument, given, values[place])
            if isinstance(argument.kind, Single)
            else values[place]
            for argument, place in declared.others
        ]
        return function.solve(*([_problem(function, values, others)] if declared.parts else []), *others)
    except InputError as error:
        error = explained(function, as_called, error)
        names = {argument.name: argument.python_name for argument in function.arguments}
        argument = names.get(error.argument, error.argument)
        raise InputError(in_python(error.reason), error.code, argument, error.place) from None


def in_python(sentence: str) -> str:
    """The sentence, naming the Python twins in place of the worksheet functions."""
    return _FUNCTION.sub(lambda m: f"ibayes.{FUNCTIONS[m[0]].twin}" if m[0] in FUNCTIONS else m[0], sentence)


class reading:
    """A context that names the argument in any error that does not say where it arose."""

    def __init__(self, argument: str) -> None:
        self._argument = argument

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError) and not error.argument:
            raise error.at(self._argument) from None


def hypotheses_of(values: Any, argument: str, *, cases: bool = False) -> Hypotheses:
    """Priors, a belief or its table; or counts of ``cases``."""
    if isinstance(values, Belief) and not cases:
        names, belief, _ = values.rows
        return Hypotheses(tuple(names), belief.unknown, belief=belief)
    with reading(argument):
        # A belief table has more to it than its Low and High.
        columns = columns_of(values, ranges="Low" not in getattr(values, "columns", ()))
    if not columns or not columns[0].values:
        raise InputError("it holds no numbers. Give one for each hypothesis.", argument=argument)
    first = columns[0]
    labels = (None,) * len(first.values) if first.labels is None else tuple(first.labels)
    hypotheses = Hypotheses(labels, None if first.labels is None else find_unknown(argument, labels))
    headers = [column.name for column in columns]
    if not cases and belief_table.has_opinions(headers):
        return _opinions(columns)
    if len(columns) == 1:
        return hypotheses.with_priors(argument, first.values, cases=cases)
    named = belief_table.is_headed(headers) or list(map(key, headers)) == ["low", "high"]
    if cases or not named or any(column.labels != first.labels for column in columns):
        raise InputError(
            "it has several values for each hypothesis. Give one each, an interval as "
            "ibayes.Interval(low, high); or a whole belief table, with its headers.",
            argument=argument,
        )
    return belief_table.read(hypotheses, [column.values for column in columns], headers)[0]


def _opinions(columns: Sequence[Labelled]) -> Hypotheses:
    """Ranks, or several sets of priors, each of which may list the hypotheses in its own order."""
    columns = [column for column in columns if not is_blank(column.values)] or columns
    longest = max(columns, key=lambda column: len(column.values))
    labels = (None,) * len(longest.values) if longest.labels is None else tuple(longest.labels)
    hypotheses = Hypotheses(labels, None if longest.labels is None else find_unknown("range", labels))
    aligned = [
        in_order(column.values, _lined_up("range", hypotheses, column, several=True)[1], len(labels))
        for column in columns
    ]
    return belief_table.read_corners(hypotheses, aligned, [column.name for column in columns])


def _problem(function: Function, values: Sequence[Any], others: Sequence[Any]) -> Problem:
    declared = signature(function)
    hypotheses = hypotheses_of(values[declared.belief], "range")
    found: dict[Part, list[tuple[Labelled, Rows]]] = {}
    for part, place in declared.tables:
        name = declared.name(part)
        with reading(name):
            columns = columns_of(values[place], ranges=part is not Part.OUTCOMES)
        _refuse_turned(name, hypotheses, columns)
        previous = None
        for column in columns:
            if previous is None or (column.labels, len(column.values)) != previous:
                hypotheses, rows = _lined_up(name, hypotheses, column, several=len(columns) > 1)
            previous = column.labels, len(column.values)
            found.setdefault(part, []).append((column, rows))
    count = hypotheses.named + 1
    tables = {
        part: AlignedTable(
            titles(part, [column.name for column, _ in pairs]),
            [in_order(column.values, rows, count) for column, rows in pairs],
            caption="",
            numeric=False,
        )
        for part, pairs in found.items()
    }
    for part, table in tables.items():
        if part is not Part.OUTCOMES and len(table.names) > 1:
            priors = Priors(hypotheses, headers=(getattr(values[declared.belief], "name", None),))
            with reading(declared.name(part)):
                refuse_own_column(priors, part, table)
                refuse_headed_ends(hypotheses, table.names, table.columns)
                if all(column.name is None for column, _ in found[part]):
                    refuse_worked_out_ends("", table.columns)
    limits = {
        part: _limits(declared.name(part), values[place], tables[Part.PAYOFFS].names)
        for part, place in declared.limits
        if values[place] is not None and Part.PAYOFFS in tables
    }
    return state(declared, hypotheses, tables, limits, values, given, others)


def _refuse_turned(argument: str, hypotheses: Hypotheses, columns: Sequence[Labelled]) -> None:
    """Refuse columns that are named for the hypotheses, unless their own labels show that this is meant."""
    if len(columns) < 2 or columns[0].name is None or not hypotheses.labelled:
        return
    known = set(map(key, hypotheses.names())) - {UNKNOWN}
    labels = columns[0].labels
    if {key(column.name) for column in columns} - {UNKNOWN} == known and not known <= set(
        map(key, labels or ())
    ):
        raise InputError(
            "its columns or outer keys are the hypotheses, which belong in the index or inner keys. "
            "Transpose it, or label the values. An interval is ibayes.Interval(low, high).",
            argument=argument,
        )


def _lined_up(
    argument: str, hypotheses: Hypotheses, column: Labelled, *, several: bool
) -> tuple[Hypotheses, Rows]:
    """Which of the column's values belongs to each hypothesis."""
    labels, count = column.labels, len(column.values)
    if labels is not None and tuple(labels) == hypotheses.labels[:count] and hypotheses.covered_by(count):
        return hypotheses, range(count)
    try:
        numbered = type(hypotheses.labels[0]) is int
        if column.counted and not numbered:
            if labels != list(range(count)):
                raise InputError(
                    "its index only numbers the rows, out of order. Sort it, or index it by hypothesis."
                )
            labels = None
        if labels is not None and hypotheses.answer_to(labels):
            return hypotheses.matched(argument, dict(enumerate(labels)))
        return _by_position(argument, hypotheses, labels, count)
    except InputError as error:
        place = f"column {quote(column.name)}" if several and column.name is not None else ""
        raise error if error.argument == "range" else error.at(argument, place) from None


def _by_position(
    argument: str, hypotheses: Hypotheses, labels: Sequence[Label] | None, count: int
) -> tuple[Hypotheses, Rows]:
    """Values taken in the order of the priors. If only they have labels, those name the hypotheses."""
    apart = None if labels is None else hypotheses.set_apart(argument, dict(enumerate(labels)))
    rows: Rows = range(count)
    if apart is not None:
        hypotheses, rows = hypotheses.with_unknown(), [*(row for row in range(count) if row != apart), apart]
    elif not hypotheses.covered_by(count) or count > hypotheses.given:
        raise InputError(
            f"it has {count} values in a column, which do not line up with {hypotheses.named} named "
            "hypotheses and ???. Give one for each, in their order, or label them."
        )
    if labels is not None:
        hypotheses = hypotheses.relabelled(argument, [labels[row or 0] for row in rows])
    return hypotheses, rows


def _limits(argument: str, values: Any, actions: Sequence[Label]) -> Sequence[Given]:
    """``lo`` or ``hi``: one value, one per action in order, or some by the actions' names."""
    with reading(argument):
        if not is_many(values):
            return [given(values)] * len(actions)
        if not is_flat(values):
            raise InputError("it is a table. Give one value, or one per action.")
        _, labels, cells, counted = one_column(values)
        if labels is not None and not (
            counted and labels == list(range(len(cells))) and type(actions[0]) is not int
        ):
            return by_action(argument, list(zip(labels, cells, strict=True)), actions)
        if len(cells) not in (1, len(actions)):
            raise InputError(
                f"it has {len(cells)} values, but payoffs has {len(actions)} actions. Give one, or one per "
                "action."
            )
        return list(cells) * (len(actions) // len(cells))
