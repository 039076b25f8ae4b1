"""From the cells of a call to its answer.

A table is read by its shape and its labels, in ``layout`` and ``rows``. Its numbers may cause one of the
``refusals``, but they choose no reading, except whether a row of the ``priors`` labelled as a total is one.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ibayes.core.beliefs.problem import Problem
from ibayes.errors import InputError
from ibayes.sheet import entries
from ibayes.sheet.declare import Function, Part, Whole
from ibayes.sheet.entries import Given
from ibayes.sheet.hypotheses import Beliefs
from ibayes.sheet.labels import Misfit, column_called
from ibayes.sheet.reading import refusals
from ibayes.sheet.reading.priors import Priors, readings
from ibayes.sheet.reading.rows import EitherWay, ReadTable, read_table
from ibayes.sheet.settings import placed
from ibayes.sheet.statement import Signature, is_listed, read_single, signature, state
from ibayes.sheet.tables import is_blank, rows_of
from ibayes.sheet.unknown_payoffs import per_action
from ibayes.sheet.values import is_value, quote

_PAYOFFS = Part.PAYOFFS


def answer_from_cells(declared: Signature, values: Sequence[Any]) -> Any:
    """What the function's ``solve`` gives for these cells."""
    others = declared.others and [
        argument.kind.read(values[place])
        if isinstance(argument.kind, Whole)
        else read_single(argument, entries.single, values[place])
        for argument, place in declared.others
    ]
    if not declared.parts:
        return declared.function.solve(*others)
    problem, priors, left_out = _read(declared, values, others)
    answer = declared.function.solve(problem, *others)
    if type(answer) is Beliefs and priors.outline.across:
        return answer._replace(across=True)
    return [*left_out, *answer] if left_out else answer


def problem_of(function: Function, arguments: Sequence[Any]) -> Problem | None:
    """The problem that a call states, if the function takes one. Bad input raises ``InputError``."""
    declared = signature(function)
    return _read(declared, placed(function, arguments), ())[0] if declared.parts else None


def _read(
    declared: Signature, values: Sequence[Any], others: Sequence[Any]
) -> tuple[Problem, Priors, list[str]]:
    """The problem, its priors, and for ``IBAYES_CHECK`` a sentence on each thing that was left out."""
    # If a row of the priors may be a total or a hypothesis, the tables must bear out just one.
    fitting, misfits = [], []
    for priors in (candidates := readings(values[declared.belief])):
        try:
            fitting.append(_tables(declared, priors, values, len(candidates) > 1))
        except Misfit as misfit:
            misfits.append(misfit)
    if len(fitting) > 1:
        first, second = (set(priors.outline.totals) for priors, _ in fitting[:2])
        raise refusals.may_be_total(min(first ^ second).label)
    if not fitting:
        raise next((misfit for misfit in misfits if misfit.argument == "range"), misfits[0])
    priors, found = fitting[0]
    limits: dict[Part, Sequence[Given]] = {}
    if (payoffs := found.get(_PAYOFFS)) and payoffs.names:
        for limit, place in declared.limits:
            if type(value := values[place]) is float:
                limits[limit] = [value] * len(payoffs.names)
            elif value is not None:
                name, table = declared.name(limit), payoffs.alignment.table
                where = table.left, len(table.header), payoffs.places
                limits[limit] = per_action(name, value, *where, payoffs.names)
    elif not payoffs and any(is_listed(values[place]) for _, place in declared.limits):
        reason = '"listed" is for payoffs here. Give them, or type it in the ??? row of the likelihoods.'
        raise InputError(reason, argument="payoffs")
    problem = state(declared, priors.hypotheses, found, limits, values, entries.single, others)
    return (
        problem,
        priors,
        [*_left_out(declared, priors, found, limits)] if declared.function.explains else [],
    )


def _tables(
    declared: Signature, priors: Priors, values: Sequence[Any], doubtful: bool
) -> tuple[Priors, dict[Part, ReadTable]]:
    """The tables, and the priors with any names that one gives them, which may settle how the other runs."""
    found: dict[Part, ReadTable] = {}
    for part, place in declared.tables:
        if values[place] is None:
            continue
        try:
            before, (priors, each) = priors.hypotheses, read_table(priors, part, values[place])
            hypotheses, (_, table, rows, totals, like_totals) = priors.hypotheses, each.alignment
            if found and hypotheses is not before and hypotheses.named < before.named:
                # The other table took ??? for a named row, so it is read again.
                return _tables(declared, priors, values, doubtful)
            if totals or like_totals or priors.like_totals:
                refusals.check_totals(priors, each, doubtful=doubtful)
            if priors.outline.is_belief and rows and None not in rows and not table.labels:
                limits = [row for _, at in declared.limits if part is _PAYOFFS for row in rows_of(values[at])]
                refusals.check_extra_row(hypotheses, each, has_limits=not all(map(is_blank, limits)))
            if table.top or table.across or len(each.columns) > 1:
                each = refusals.checked_columns(priors, part, each, found.values())
            found[part] = each
        except InputError as error:
            is_first_order = declared is signature(declared.function)
            if isinstance(error, EitherWay) and not found and is_first_order:
                return _tables(declared._replace(tables=declared.tables[::-1]), priors, values, doubtful)
            raise error if error.argument else error.at(declared.name(part)) from None
    return priors, found


def _left_out(
    declared: Signature,
    priors: Priors,
    found: Mapping[Part, ReadTable],
    limits: Mapping[Part, Sequence[Given]],
) -> Iterator[str]:
    for total in priors.outline.totals:
        if total.proven:
            yield f"range: the row {quote(total.label)} is left out, as the sum of other rows."
    for header in priors.extras:
        yield f"range: {column_called(header)} is left out, as it is no part of a belief table."
    for part, each in found.items():
        table = each.alignment.table
        for row, label in each.alignment.totals.items():
            if any(map(is_value, table.rows[row])):
                yield f"{declared.name(part)}: the row {quote(label)} is left out, as a total."
        for header in each.skipped:
            yield f"{declared.name(part)}: the column {quote(header)} is left out, as it is the priors."
    unknown = priors.hypotheses.with_unknown().unknown or 0
    for limit, ends in limits.items():
        pairs = zip(ends, found[_PAYOFFS].columns, strict=True)
        if (own := [cells[unknown] for end, cells in pairs if end is not None]) and None not in own:
            yield f"{declared.name(limit)}: it is left out, as payoffs has its own values for ???."
