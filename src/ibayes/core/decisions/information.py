"""A test that has not been run yet: what it might say, and what it is worth."""

from collections.abc import Callable, Sequence
from itertools import repeat
from math import fsum, inf
from typing import NamedTuple

from ibayes.core.beliefs.belief import update
from ibayes.core.beliefs.kernel import Bounds, Expectation
from ibayes.core.beliefs.priors import EXACT, ROUNDING
from ibayes.core.beliefs.problem import Problem, spelt
from ibayes.core.decisions.choices import check_size, pick
from ibayes.core.decisions.policies import PolicySearch
from ibayes.errors import InputError, figure, impossible

MAX_PERFECT = 200
#: A loss beyond any that can be typed, for where every action's loss is unbounded.
_RUIN = -1e305


class Prospect(NamedTuple):
    """One result of a test: its chance, and the action that each rule would then pick."""

    low: float
    high: float
    certain: int | None
    cautious: int | None
    possible: bool


def coherent(outcomes: Sequence[Bounds], refuse: Callable[[int, str], InputError]) -> list[Bounds]:
    """The likelihoods of a test's results, narrowed to what totalling 1 in each row allows.

    ``refuse`` makes the error for a row that cannot total 1, from the row and the reason.
    """
    lows, highs = [], []
    for row in range(len(outcomes[0].low)):
        low, high = [o.low[row] for o in outcomes], [o.high[row] for o in outcomes]
        least, most = fsum(low), fsum(high)
        if least > 1 + ROUNDING + EXACT or most < 1 - ROUNDING - EXACT:
            raise refuse(row, f"the chances total {figure(least if least > 1 else most)}, but must total 1.")
        if least > 1 - EXACT:
            low = high = [chance / least for chance in low]
        elif most < 1 + EXACT:
            low = high = [chance / most for chance in high]
        else:
            spans = list(zip(low, high, strict=True))
            low = [bottom if (forced := 1 - most + top) < bottom + 1e-15 else forced for bottom, top in spans]
            high = [min(top, 1 - least + bottom) for bottom, top in spans]
            low = list(map(min, low, high))
        lows.append(low)
        highs.append(high)
    return list(map(Bounds, zip(*lows, strict=True), zip(*highs, strict=True)))


def preview(problem: Problem) -> list[Prospect]:
    """The prospect of each result in the problem's evidence or, with none, of learning the true row."""
    belief, gains, attitude = problem.belief, problem.gains(), problem.attitude
    outcomes = _outcomes(problem) or _telling(len(belief.low))
    check_size(attitude.expectation(belief), len(gains), len(outcomes))
    plain = belief.expectation()
    prospects = []
    for outcome in outcomes:
        if belief.allows(outcome):
            after = attitude.expectation(update(belief, [outcome]))
            chance = plain.least(outcome.low), plain.greatest(outcome.high)
            picks = pick(after, gains, "certain"), pick(after, gains, "cautious")
            prospects.append(Prospect(*chance, *picks, possible=True))
        else:
            prospects.append(Prospect(0.0, 0.0, None, None, possible=False))
    return prospects


def value_of_information(problem: Problem) -> tuple[float, float]:
    """Bounds on the worth of the test whose results are the problem's evidence, or else of a perfect one."""
    gains, outcomes = problem.gains(), _outcomes(problem)
    expect = problem.attitude.expectation(problem.belief)
    if outcomes:
        search = PolicySearch(problem.belief, outcomes, gains, problem.attitude)
        rivals = range(len(gains))
        low = inf
        for rival in rivals:
            low = low and min(low, search.best([rival], optimistic=False, enough=low))
        high = search.best(rivals, optimistic=True)
    elif len(gains) > 1:
        lows, highs = (_best_of_the_others(side) for side in zip(*gains, strict=True))
        low = min(map(_least_gain, repeat(expect), gains, lows))
        high = min(map(_greatest_gain, repeat(expect), gains, highs))
    else:
        low = high = 0.0
    return low, max(low, high)


def _outcomes(problem: Problem) -> list[Bounds]:
    def refuse(row: int, reason: str) -> InputError:
        remedy = "Give a column for every result that the test can have, and a row for each hypothesis."
        return impossible(f"{reason} {remedy}", "outcomes", f'row "{spelt(problem.hypotheses[row])}"')

    return coherent(problem.evidence.bounds, refuse) if problem.evidence.bounds else []


def _telling(rows: int) -> list[Bounds]:
    """The outcomes of a test that tells which row is true."""
    if rows > MAX_PERFECT:
        raise impossible(
            f"a perfect test is previewed on at most {MAX_PERFECT} hypotheses, and there are {rows}. "
            "Use IBAYES_VOI.",
            "outcomes",
        )
    columns = ([float(row == result) for row in range(rows)] for result in range(rows))
    return [Bounds(column, column) for column in columns]


def _best_of_the_others(payoffs: Sequence[Sequence[float]]) -> list[list[float]]:
    """For each action, the most that any other pays in each row."""
    tops = [sorted(row)[-2:] for row in zip(*payoffs, strict=True)]
    return [[a if own == b else b for own, (a, b) in zip(action, tops, strict=True)] for action in payoffs]


def _least_gain(expect: Expectation, action: Bounds, others: Sequence[float]) -> float:
    """The least that taking the best action in each row adds to the worth of this one."""
    if not expect.risk:
        return expect.least([max(other - own, 0.0) for own, other in zip(action.high, others, strict=True)])
    # A payoff as near as it can be to the others' gains least, and makes any shared loss count most.
    own = [min(max(low, other, _RUIN), high) for low, high, other in zip(*action, others, strict=True)]
    return max(expect.margin(list(map(max, own, others)), own).value, 0.0)


def _greatest_gain(expect: Expectation, action: Bounds, others: Sequence[float]) -> float:
    if not expect.risk:
        return expect.greatest([max(other - own, 0.0) for own, other in zip(action.low, others, strict=True)])
    # Where it beats the others anyway, its high payoff makes the other rows' gains count for more.
    options = {
        row: [(low, max(low, other)), (high, high)]
        for row, (low, high, other) in enumerate(zip(*action, others, strict=True))
        if low < high > other
    }
    return 0.0 - expect.margin(action.low, list(map(max, action.low, others)), options).value
