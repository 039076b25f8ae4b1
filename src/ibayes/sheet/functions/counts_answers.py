"""From the cells of ``SUCCESSION_DECIDE`` and ``SUCCESSION_BEST`` to their answers, and back to cells."""

from collections.abc import Sequence
from itertools import chain
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from ibayes.core.beliefs.problem import Label, Problem, spelt
from ibayes.core.decisions.choices import BEST
from ibayes.errors import InputError
from ibayes.sheet import entries
from ibayes.sheet.cells import Value
from ibayes.sheet.count_kinds import NUMBER, PRIOR, pair_columns, read_one
from ibayes.sheet.declare import GOALS, Function, Part
from ibayes.sheet.entries import Entry, exact
from ibayes.sheet.functions.common import GOAL, PAYOFFS, RANGE
from ibayes.sheet.items import Items, read_items
from ibayes.sheet.labels import key
from ibayes.sheet.reading import problem_of
from ibayes.sheet.reading.priors import readings
from ibayes.sheet.reading.rows import read_table
from ibayes.sheet.tables import Lines, rows_of
from ibayes.sheet.values import has_suffix, is_value, quote

if TYPE_CHECKING:
    from ibayes.core.counts.deciding import RateDecision, Test

TEST_FIRST, IF_KNOWN = "Test first", "If the rate were known"
#: The rows of ``payoffs``, as priors. The chances are never used.
OUTCOMES = {"Success": 0.5, "Failure": 0.5}
#: Headers that are likelier a result than an action.
_FAILURES = ("fail", "fails", "failed", "if it fails")
#: Reads ``payoffs`` and ``goal`` beside those rows, by the rules that hold for every table of payoffs.
PAYOFF_TABLE = Function(
    name="SUCCESSION_DECIDE",
    summary="",
    details="",
    arguments=(RANGE, PAYOFFS, GOAL),
    examples=(),
    solve=lambda problem: problem,
    title="",
    columns=(),
    ranks=True,
)
_ROWS_WANTED = 'Give two rows, and label them "Success" and "Failure", with a column for each action.'
#: What people write above a column that describes the two rows, and is no action.
_NOT_ACTIONS = {"rate", "success rate", "true rate", "p", "outcome", "result", "count", "counts", "trials"}


class Options(NamedTuple):
    """The actions' names, and the decision among them."""

    names: tuple[Label, ...]
    decision: "RateDecision"

    def rows(self) -> list[list[Any]]:
        """The table without its header. A cell that does not apply is ``None``."""
        decision, test = self.decision, self.decision.test
        actions = zip(self.names, decision.values, decision.chances, strict=True)
        rows: list[list[Any]] = [
            [*figures, BEST if action in decision.best else None, None, None]
            for action, figures in enumerate(actions)
        ]
        if test:
            rows.append(
                [
                    TEST_FIRST,
                    test.value,
                    None,
                    None if decision.best else BEST,
                    float(test.trials),
                    self._then(test),
                ]
            )
        return [*rows, [IF_KNOWN, decision.known, None, None, None, None]]

    def _then(self, test: "Test") -> str:
        """Such as "Ship if at most 3 fail; otherwise Hold". It counts whichever result is the rarer."""
        last, *others = test.steps
        clauses = []
        for action, least, most in reversed(others):
            if self.decision.mean < 0.5:
                condition = _how_many(least, most, test.trials, "succeed")
            else:
                condition = _how_many(test.trials - most, test.trials - least, test.trials, "fail")
            clauses.append(f"{spelt(self.names[action])} if {condition}")
        name = spelt(self.names[last.action])
        return "; ".join([*clauses, f"otherwise {name}"]) if clauses else f"{name} whatever the results"


def _how_many(least: int, most: int, trials: int, verb: str) -> str:
    """A span of counts out of so many trials, as in "4 to 7 fail" or "at least 1 succeeds"."""
    if most == 0:
        return f"none {verb}s"
    if least == most:
        count, last = f"{least:,}", least
    elif least == 0:
        count, last = f"at most {most:,}", most
    elif most == trials:
        count, last = f"at least {least:,}", least
    else:
        count, last = f"{least:,} to {most:,}", most
    return f"{count} {verb}{'s' * (last == 1)}"


def decide(
    successes: float, failures: float, problem: Problem, price: Entry, setup: Entry, prior: Sequence[float]
) -> Options:
    """The decision, from a problem that ``PAYOFF_TABLE`` read. Cells and Python both end here."""
    from ibayes.core.counts import deciding

    names, payoffs = problem.actions.names, []
    for name, (low, high) in zip(names, problem.actions.bounds, strict=True):
        place = f"column {quote(name)}"
        if key(name) in (key(TEST_FIRST), key(IF_KNOWN)):
            raise InputError(
                "that name is kept for a row of the result. Rename the action.",
                argument="payoffs",
                place=place,
            )
        if key(name) in _NOT_ACTIONS:
            raise InputError(
                f"it does not look like an action. Leave it out, or rename it. {_ROWS_WANTED}",
                argument="payoffs",
                place=place,
            )
        if isfinite(low[2]) or isfinite(high[2]):
            raise InputError(f"it has a third row. {_ROWS_WANTED}", argument="payoffs", place=place)
        if low[:2] != high[:2]:
            raise InputError(
                "it holds an interval, but here each payoff must be one number.",
                argument="payoffs",
                place=place,
            )
        payoffs.append((low[0], low[1]))
    if len(payoffs) < 2:
        raise InputError(
            "there is only one action, so there is nothing to choose. Give a column to each other action, "
            "with 0 where it pays nothing.",
            argument="payoffs",
        )
    # A plain price may be tiny beside payoffs such as 500k. The reverse means that their units differ.
    suffixed = {
        name: [cell]
        for name, cell in (("price", price), ("setup", setup))
        if isinstance(cell, str) and has_suffix(cell)
    }
    entries.check_units(chain(*payoffs), "payoffs", suffixed)
    per_trial = None if price is None else read_one("price", NUMBER, price)[0]
    (once,), (a, b) = read_one("setup", NUMBER, setup), prior
    costs = problem.attitude.minimise
    return Options(names, deciding.decide(successes, failures, payoffs, per_trial, once, a, b, costs=costs))


def in_own_words(error: InputError) -> InputError:
    """An error of ``PAYOFF_TABLE``, which may speak of priors and hypotheses that the user never gave."""
    if error.argument == "range" or any(
        word in error.reason for word in ("hypothes", "prior", "range", "???")
    ):
        return InputError(f"its rows do not fit. {_ROWS_WANTED}", error.code, "payoffs")
    return error


def decide_from_cells(
    successes: float, failures: float, payoffs: Value, price: Entry, setup: Entry, prior: Value, goal: Value
) -> Options:
    """The answer of ``SUCCESSION_DECIDE``."""
    rows = rows_of(payoffs)
    is_labelled = any(key(cell) == "success" for row in rows for cell in row)
    # Without labels, nothing shows that a table of two columns was meant to run across.
    if not is_labelled and sum(any(map(is_value, row)) for row in rows) != len(OUTCOMES):
        raise InputError(f"its rows do not fit. {_ROWS_WANTED}", argument="payoffs")
    try:
        problem = problem_of(PAYOFF_TABLE, [list(OUTCOMES.items()), payoffs, goal])
    except InputError as error:
        raise in_own_words(error) from None
    assert problem
    _check_columns(payoffs)
    pair = _pair(prior)
    if any(len(lines) > 1 for lines in pair):
        raise InputError("give one name, or one pair a, b such as {8,2}.", argument="prior")
    a, b = (read_one("prior", NUMBER, lines[0][0])[0] for lines in pair)
    return decide(successes, failures, problem, price, setup, (a, b))


def _check_columns(payoffs: Value) -> None:
    """Refuse an action that would be left out for being blank, and labels that would pass for an action."""
    (outcomes,) = readings(list(OUTCOMES.items()))
    _, found = read_table(outcomes, Part.PAYOFFS, payoffs)
    table = found.alignment.table
    for place, header in enumerate(table.header):
        if header is not None and place not in table.places:
            reason = "it is blank. Type 0 where the action pays nothing, or leave it out."
            raise InputError(reason, argument="payoffs", place=f"column {quote(header)}")
    if not table.labels and any(key(header) in _FAILURES for header in found.headers):
        raise InputError(f"its header may be results, and not actions. {_ROWS_WANTED}", argument="payoffs")
    if not table.labels and set(map(exact, found.columns[0])) - {None} == {0, 1}:
        reason = f"its first column, of 1 and 0, may be an action or the rows' labels. {_ROWS_WANTED}"
        raise InputError(reason, argument="payoffs")


def _pair(prior: Value) -> tuple[Lines, Lines]:
    """A prior's ``a`` and ``b``, each as one cell or a column."""
    if isinstance(prior, (list, tuple)) and (columns := pair_columns(prior)):
        return rows_of(columns[0]), rows_of(columns[1])
    cells = [cell for row in rows_of(prior) for cell in row if cell is not None]
    if len(cells) > 1:
        raise InputError("give one name, or numbers a, b side by side, such as {8,2}.", argument="prior")
    a, b = read_one("prior", PRIOR, cells[0] if cells else None)
    return [[a]], [[b]]


def best_from_cells(successes: Lines, failures: Lines, values: Lines, prior: Value) -> tuple[Items, Any]:
    """The variants, and the answer of ``SUCCESSION_BEST`` for them."""
    from ibayes.core.counts.best import best

    if any(key(cell) in GOALS for row in values for cell in row):
        raise InputError(
            "the highest worth is best, so there is no goal to give. To find the lowest rate, give -1; for "
            "costs, make the values negative.",
            argument="value",
        )
    if len(values) == 1 and len(values[0]) == 2 == len(successes) and None not in values[0]:
        raise InputError(
            "two numbers across may be a prior, which goes fourth. Give the values in a column, as M is.",
            argument="value",
        )
    items = read_items(successes, failures)
    # One value left blank among others is a slip, and must not pass for 1.
    is_valued = any(cell is not None for row in values for cell in row)
    worths = items.each("value", values) if is_valued else 1.0
    a, b = (items.each("prior", lines) for lines in _pair(prior))
    return items, items.solve(best, worths, a, b)
