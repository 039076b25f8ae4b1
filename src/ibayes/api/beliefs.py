"""The Python twins of the ``IBAYES_`` functions of beliefs and decisions.

Priors are a dict, a sequence, a Series, a ``Belief`` or a belief table; or a table with a column for each
opinion, headed as ``Prior: Sales`` is, or one headed ``Rank``. Likelihoods and payoffs are one
such column, or several: a DataFrame, a dict of columns, a list of dicts, or rows. An interval is
``Interval(low, high)`` or text such as ``"0.2 to 0.4"``.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ibayes.api.arguments import Column, Entry, Goal, Limit, Priors, RatePrior, Table
from ibayes.api.explaining import twin_of
from ibayes.api.records import with_tests
from ibayes.api.results import Belief, Interval, frame, several
from ibayes.api.stating import hypotheses_of, in_python, reading, solve
from ibayes.api.tables import is_flat
from ibayes.api.values import cell, is_many
from ibayes.core.beliefs.problem import Label
from ibayes.core.decisions.margins import Lead
from ibayes.errors import InputError
from ibayes.sheet.functions import beliefs, decisions, information
from ibayes.sheet.functions.decisions import PerAction
from ibayes.sheet.reading.priors import Priors as ReadPriors
from ibayes.sheet.totals import refuse_summaries

if TYPE_CHECKING:
    import pandas as pd


def like(payoffs: Any, answer: PerAction) -> Any:
    """A number for one column of payoffs, or a Series by action for a table of them."""
    return answer.results[0] if _is_one_column(payoffs, answer) else _series(answer.names, answer.results)


def interval_like(payoffs: Any, answer: PerAction) -> Any:
    """A low and a high end, each as ``like`` gives it."""
    if _is_one_column(payoffs, answer):
        return Interval(*answer.results[0])
    return several(Interval(*(_series(answer.names, side) for side in zip(*answer.results, strict=True))))


def _is_one_column(payoffs: Any, answer: PerAction) -> bool:
    return len(answer.names) == 1 and is_flat(payoffs)


def _series(actions: Sequence[Label], values: Sequence[float]) -> "pd.Series":
    rows = list(zip(actions, values, strict=True))
    return frame((), rows, header=("Action", "value"))["value"].rename(None)


@twin_of(beliefs.IBAYES_UPDATE)
def update(belief: Priors, likelihoods: "Table | None" = None, unknown: Entry = None) -> Belief:
    """The belief after the evidence. What the priors leave of 1 is ``???``."""
    return Belief(solve(beliefs.IBAYES_UPDATE, belief, likelihoods, unknown))


@twin_of(beliefs.IBAYES_TRIALS)
def trials(belief: Priors, rates: Table, M: float, N: float, unknown: RatePrior = "fixed") -> Belief:
    """The belief after ``M`` successes and ``N`` failures."""
    with reading("unknown"):
        parts: Any = unknown if is_many(unknown) else [unknown]
        if is_many(unknown) and len(parts) != 2:
            raise InputError("a prior is two numbers, a and b. Give those, or a keyword.")
        behaviour = beliefs.unknown_from(*map(cell, parts))
    return Belief(solve(beliefs.IBAYES_TRIALS, belief, rates, M, N, behaviour))


@twin_of(beliefs.IBAYES_PATH)
def path(belief: Priors, likelihoods: Table, unknown: Entry = None) -> "pd.DataFrame":
    """The probabilities before any evidence and after each piece."""
    header, rows = solve(beliefs.IBAYES_PATH, belief, likelihoods, unknown)
    return frame(beliefs.IBAYES_PATH.columns, rows, header=header)


@twin_of(beliefs.IBAYES_PRIORS)
def priors(counts: Column, method: str = "laplace") -> Belief:
    """A belief from counts of past cases, with a share for a new kind."""
    kinds = hypotheses_of(counts, "counts", cases=True)
    refuse_summaries(kinds.labels, kinds.priors)
    return Belief(solve(beliefs.IBAYES_PRIORS, ReadPriors(kinds), method))


@twin_of(decisions.IBAYES_EV)
def expected_value(
    belief: Priors,
    payoffs: Table,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> Any:
    """The least and greatest expected value. ``lo`` and ``hi`` bound the payoff under ``???``.

    Each end is a number for one column of payoffs, or a Series for a table.
    """
    return interval_like(payoffs, solve(decisions.IBAYES_EV, belief, payoffs, lo, hi, goal, risk))


@twin_of(decisions.IBAYES_DECIDE)
def decide(
    belief: Priors,
    payoffs: "Table | None" = None,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> "pd.DataFrame":
    """Each action's expected value, greatest regret and status."""
    answer = solve(decisions.IBAYES_DECIDE, belief, payoffs, lo, hi, goal, risk)
    rows = [(name, *verdict) for name, verdict in zip(*answer, strict=True)]
    return frame(decisions.DECIDE_COLUMNS, rows)


@twin_of(decisions.IBAYES_CHOOSE)
def choose(
    belief: Priors,
    payoffs: "Table | None" = None,
    lo: Limit = None,
    hi: Limit = None,
    rule: str = "certain",
    goal: Goal = None,
    risk: float | None = None,
) -> Label | Lead:
    """The action to take, or ``"Undecided"``; with ``"margin"``, its lead too."""
    name: Label | Lead = solve(decisions.IBAYES_CHOOSE, belief, payoffs, lo, hi, rule, goal, risk)
    return name


@twin_of(decisions.IBAYES_BREAKEVEN)
def breakeven(belief: Priors, payoffs: Table, target: float) -> Any:
    """The payoff that ``???`` needs to bring the expected value to ``target``."""
    return like(payoffs, solve(decisions.IBAYES_BREAKEVEN, belief, payoffs, target))


@twin_of(decisions.IBAYES_TOLERANCE)
def tolerance(belief: Priors, payoffs: Table, lo: Limit, target: float, goal: Goal = None) -> Any:
    """The largest probability of ``???`` at which ``target`` is still met."""
    return like(payoffs, solve(decisions.IBAYES_TOLERANCE, belief, payoffs, lo, target, goal))


@twin_of(information.IBAYES_PREVIEW)
def preview(
    belief: Priors,
    outcomes: Table,
    payoffs: Table,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> "pd.DataFrame":
    """The chance of each result of a test, and the choice that would follow."""
    rows = solve(information.IBAYES_PREVIEW, belief, outcomes, payoffs, lo, hi, goal, risk)
    return frame(information.PREVIEW_COLUMNS, rows)


@twin_of(information.IBAYES_VOI)
def voi(
    belief: Priors,
    outcomes: "Priors | None" = None,
    payoffs: "Table | None" = None,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> "Interval | pd.DataFrame":
    """The value of a test: buy it below ``low``, never above ``high``.

    Given the tests of ``plan``, it is what that plan gains over acting now. Given a tree, it is a frame with
    the worth of knowing each event.
    """
    with reading("outcomes"):
        outcomes = with_tests(outcomes)
    answer = solve(information.IBAYES_VOI, belief, outcomes, payoffs, lo, hi, goal, risk)
    if isinstance(answer, list):
        return frame(information.LEARN_COLUMNS, answer)
    return Interval(*answer)


@twin_of(information.IBAYES_CHECK)
def check(
    belief: Priors,
    likelihoods: "Table | None" = None,
    payoffs: "Table | None" = None,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
) -> list[str]:
    """A sentence for each fault or strain on the method; none if all is well."""
    try:
        with reading("likelihoods"):
            likelihoods = with_tests(likelihoods)
        return list(
            map(in_python, solve(information.IBAYES_CHECK, belief, likelihoods, payoffs, lo, hi, goal))
        )
    except InputError as error:
        return [str(error)]
