"""The Python twins of ``IBAYES_SHORTFALL``, ``_PROFILE``, ``_FLIP`` and ``_PLAN``."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from ibayes.api.arguments import Goal, Limit, Priors, Records, Table
from ibayes.api.beliefs import interval_like
from ibayes.api.explaining import twin_of
from ibayes.api.records import tests_of
from ibayes.api.results import frame
from ibayes.api.stating import reading, solve
from ibayes.api.trees import with_nan
from ibayes.core.decisions.flips import Sensitivity
from ibayes.core.decisions.profiles import ProfileRow
from ibayes.sheet.functions import analyses

if TYPE_CHECKING:
    import pandas as pd

    from ibayes.plots.canvas import Chart

__all__ = ["flip", "plan", "profile", "shortfall"]

#: A frame's columns need names of their own.
_FLIP_HEADER = ("Input", "Now", "Flips below", "Then below", "Flips above", "Then above")


@twin_of(analyses.IBAYES_SHORTFALL)
def shortfall(
    belief: Priors,
    payoffs: "Table | None" = None,
    target: float | None = None,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> Any:
    """The least and greatest chance of doing strictly worse than ``target``."""
    answer = solve(analyses.IBAYES_SHORTFALL, belief, payoffs, target, lo, hi, goal, risk)
    return interval_like(payoffs, answer)


@twin_of(analyses.IBAYES_PROFILE)
def profile(
    belief: Priors,
    payoffs: "Table | None" = None,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> "pd.DataFrame":
    """The chance of each amount or less, indexed by action."""
    rows = solve(analyses.IBAYES_PROFILE, belief, payoffs, lo, hi, goal, risk)
    return frame(analyses.PROFILE_COLUMNS, rows, partial(_curves, rows))


def _curves(rows: Sequence[ProfileRow]) -> "Chart":
    from ibayes.plots import profiles

    return profiles.profile(rows)


@twin_of(analyses.IBAYES_FLIP)
def flip(
    belief: Priors,
    likelihoods: "Table | None" = None,
    payoffs: "Table | None" = None,
    lo: Limit = None,
    hi: Limit = None,
    rule: str = "certain",
    goal: Goal = None,
    risk: float | None = None,
) -> "pd.DataFrame":
    """How far each input must move to change the choice; NaN where it cannot."""
    rows = solve(analyses.IBAYES_FLIP, belief, likelihoods, payoffs, lo, hi, rule, goal, risk)
    shown = with_nan(row[: len(_FLIP_HEADER)] for row in rows)
    return frame(analyses.FLIP_COLUMNS, shown, partial(_tornado, rows), header=_FLIP_HEADER)


def _tornado(rows: Sequence[Sensitivity]) -> "Chart":
    from ibayes.plots import flips

    return flips.of_rows(rows)


@twin_of(analyses.IBAYES_PLAN)
def plan(
    belief: Priors,
    tests: Records,
    payoffs: Table,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
) -> "pd.DataFrame":
    """Which test to run next, and when to stop and act.

    ``tests`` is records with ``Test``, ``Price``, ``Result`` and a field per hypothesis; or a dict from each
    test to ``(price, outcomes)``, with the outcomes as ``voi`` takes them.
    """
    with reading("tests"):
        stated = tests_of(tests)
    steps = solve(analyses.IBAYES_PLAN, belief, stated, payoffs, lo, hi, goal, risk)
    return frame(analyses.PLAN_COLUMNS, with_nan(steps))
