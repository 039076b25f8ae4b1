"""The Python twins of the ``SUCCESSION`` functions. ``M`` is successes, and ``N`` is failures.

Numbers give a number, sequences and arrays an array, and dicts, Series and DataFrames the same again, with
their labels. A ``prior`` is ``"laplace"``, ``"jeffreys"``, ``"haldane"`` or a pair ``(a, b)``.
The functions that give or reach a bound also take ``"classical"``.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from ibayes.api import counts_results
from ibayes.api.arguments import Goal, Numbers, RatePrior, Table
from ibayes.api.counts_results import Contest as Contest
from ibayes.api.counts_results import Standing as Standing
from ibayes.api.explaining import twin_of
from ibayes.api.results import Estimate as Estimate
from ibayes.api.results import Prior
from ibayes.api.values import cell, is_many, is_pandas
from ibayes.errors import InputError
from ibayes.sheet.broadcast import Elementwise
from ibayes.sheet.count_kinds import NUMBER, PRIOR, prior_operands, read_one
from ibayes.sheet.declare import Function
from ibayes.sheet.functions import counts
from ibayes.sheet.settings import explained, placed

if TYPE_CHECKING:
    import pandas as pd

_elementwise = cache(Elementwise)


def _apply(function: Function, *values: Any) -> list[Any]:
    """Each of the function's results."""
    try:
        return _run(_elementwise(function), placed(function, values, defaults=True))
    except InputError as error:
        raise explained(function, values, error) from None


def _run(run: Elementwise, values: Sequence[Any]) -> list[Any]:
    operands = []
    for (name, kind), value in zip(run.kinds.items(), values, strict=True):
        if kind.width > 1 and (pair := _pair(value)):
            operands += prior_operands(name, kind, *pair)
        else:
            operands.append((name, kind, value))
    if not any(is_many(value) for _, _, value in operands):
        return run.of_cells([(name, kind, cell(value)) for name, kind, value in operands])
    from ibayes.api.arrays import over_arrays

    return over_arrays(run, operands)


def _pair(prior: Any) -> tuple[Any, Any] | None:
    """A prior's ``a`` and ``b``, unless it is given by name."""
    if not is_many(prior) or getattr(prior, "ndim", 1) != 1 or any(isinstance(v, str) for v in prior):
        return None
    # Two pairs could be each row's a and b, or the two rows' a and then their b.
    by_row = not isinstance(prior, Prior) and all(
        isinstance(part, tuple if isinstance(prior, tuple) else (list, tuple)) and len(part) == 2
        for part in prior
    )
    if by_row or len(prior) != 2:
        raise InputError(
            "give one pair (a, b). For a prior for each row, give ibayes.Prior(a, b) with a column of each.",
            argument="prior",
        )
    a, b = prior
    return a, b


def _parts(function: Function, *values: Any) -> Any:
    return counts_results.named(function, _apply(function, *values))


def _beta(prior: Any) -> tuple[Any, ...]:
    """The ``a`` and ``b`` of a prior that is one name, or numbers."""
    return _pair(prior) or read_one("prior", PRIOR, cell(prior))


def _is_keyed_by_numbers(frame: Any) -> bool:
    """Whether the index is numbers that someone chose, and no column of words labels the rows instead."""
    return (
        frame.index.dtype.kind == "i"
        and type(frame.index).__name__ != "RangeIndex"
        and "O" not in {kind.kind for kind in frame.dtypes}
    )


def _whole(count: Any) -> Any:
    return int(count) if isinstance(count, float) else count


@twin_of(counts.SUCCESSION)
def succession(M: Numbers, N: Numbers, prior: RatePrior = "laplace") -> Any:
    """The chance that the next trial succeeds: ``(M + a) / (M + N + a + b)``."""
    return _apply(counts.SUCCESSION, M, N, prior)[0]


@twin_of(counts.SUCCESSION_INTERVAL)
def succession_interval(
    M: Numbers, N: Numbers, level: Numbers = 0.95, prior: RatePrior = "laplace", side: Numbers = "both"
) -> Any:
    """A credible interval for the success rate."""
    return _parts(counts.SUCCESSION_INTERVAL, M, N, level, prior, side)


@twin_of(counts.SUCCESSION_BOUNDS)
def succession_bounds(M: Numbers, N: Numbers, strength: Numbers = 2) -> Any:
    """The chance of a success over every prior of that strength."""
    return _parts(counts.SUCCESSION_BOUNDS, M, N, strength)


@twin_of(counts.SUCCESSION_PREDICT)
def succession_predict(
    M: Numbers,
    N: Numbers,
    trials: Numbers,
    successes: Numbers,
    cumulative: Numbers = False,
    prior: RatePrior = "laplace",
) -> Any:
    """The chance of exactly, or at most, that many further successes."""
    return _apply(counts.SUCCESSION_PREDICT, M, N, trials, successes, cumulative, prior)[0]


@twin_of(counts.SUCCESSION_NEEDED)
def succession_needed(
    M: Numbers, N: Numbers, target: Numbers, level: Numbers = 0.95, prior: RatePrior = "laplace"
) -> Any:
    """The further successes in a row that would show a rate of ``target``."""
    return _whole(*_apply(counts.SUCCESSION_NEEDED, M, N, target, level, prior))


@twin_of(counts.SUCCESSION_COMPARE)
def succession_compare(
    M_a: Numbers, N_a: Numbers, M_b: Numbers, N_b: Numbers, margin: Numbers = 0, prior: RatePrior = "laplace"
) -> Any:
    """Whether B's rate beats A's, and what each choice may lose.

    >>> round(succession_compare(100, 900, 130, 870).chance, 3)
    0.982
    """
    return _parts(counts.SUCCESSION_COMPARE, M_a, N_a, M_b, N_b, margin, prior)


@twin_of(counts.SUCCESSION_TIME)
def succession_time(events: Numbers, elapsed: Numbers, horizon: Numbers, from_first: Numbers = False) -> Any:
    """The chance of at least one event within ``horizon``."""
    return _apply(counts.SUCCESSION_TIME, events, elapsed, horizon, from_first)[0]


@twin_of(counts.SUCCESSION_RATE)
def succession_rate(
    events: Numbers,
    exposure: Numbers,
    level: Numbers = 0.95,
    prior: RatePrior = "laplace",
    side: Numbers = "both",
) -> Any:
    """The rate of events per unit of exposure."""
    return _parts(counts.SUCCESSION_RATE, events, exposure, level, prior, side)


@twin_of(counts.SUCCESSION_SPARES)
def succession_spares(
    events: Numbers, exposure: Numbers, horizon: Numbers, level: Numbers = 0.95, prior: RatePrior = "laplace"
) -> Any:
    """The fewest spares that cover the events in ``horizon`` with that chance."""
    return _whole(*_apply(counts.SUCCESSION_SPARES, events, exposure, horizon, level, prior))


@twin_of(counts.SUCCESSION_POOL)
def succession_pool(M: Numbers, N: Numbers, level: Numbers = 0.95) -> Any:
    """The rate of each of many similar items, allowing for one unlike the rest."""
    from ibayes.api.arrays import over_group
    from ibayes.core.counts.pooling import pool

    M, N, level = placed(counts.SUCCESSION_POOL, (M, N, level), defaults=True)
    return counts_results.named(counts.SUCCESSION_POOL, over_group(pool, M, N, level=level))


@twin_of(counts.SUCCESSION_FIT)
def succession_fit(M: Numbers, N: Numbers) -> Prior:
    """The prior that best fits many similar items, to pass as ``prior``."""
    from ibayes.api.arrays import over_group
    from ibayes.core.counts.fit import fit

    return counts_results.FittedPrior(*over_group(fit, M, N))


@twin_of(counts.SUCCESSION_DECIDE)
def succession_decide(
    M: float,
    N: float,
    payoffs: Table,
    price: float | None = None,
    setup: float = 0,
    prior: RatePrior = "laplace",
    goal: Goal = None,
) -> "pd.DataFrame":
    """Which action to take, and how many more trials to pay for first.

    ``payoffs`` gives each action what it pays if the rate is 1, then if it is 0: as a list, or under the
    labels ``Success`` and ``Failure``. With a price, ``plot()`` draws the gain against the number of trials.

    >>> options = succession_decide(37, 3, {"Ship": [100_000, -900_000], "Hold": [0, 0]}, price=100)
    >>> options.loc["Test first", "Then"]
    'Ship if at most 3 fail; otherwise Hold'
    """
    from ibayes.api.stating import solve
    from ibayes.sheet.functions import counts_answers
    from ibayes.sheet.statement import read_single

    function = counts.SUCCESSION_DECIDE
    values = placed(function, (M, N, payoffs, price, setup or None, prior, goal), defaults=True)
    M, N, price, setup = (read_single(function.arguments[at], cell, values[at]) for at in (0, 1, 3, 4))
    # A frame that is keyed by the rate has 0 first, where the default index would mean success.
    if is_pandas(payoffs, "DataFrame") and _is_keyed_by_numbers(payoffs):
        raise InputError(
            'its index may be the rate, or only count the rows. Index it by "Success" and "Failure".',
            argument="payoffs",
        )
    try:
        problem = solve(counts_answers.PAYOFF_TABLE, counts_answers.OUTCOMES, payoffs, values[6])
    except InputError as error:
        raise counts_answers.in_own_words(error) from None
    a, b = (read_one("prior", NUMBER, cell(part))[0] for part in _beta(values[5]))
    return counts_results.options_frame(counts_answers.decide(M, N, problem, price, setup, (a, b)))


@twin_of(counts.SUCCESSION_BEST)
def succession_best(M: Numbers, N: Numbers, value: Numbers = None, prior: RatePrior = "laplace") -> Any:
    """Each variant's chance of being the best, and the expected loss of choosing it.

    >>> succession_best([80, 80, 50], [1420, 1120, 950]).chance.round(3).tolist()
    [0.065, 0.893, 0.043]
    """
    from ibayes.api.arrays import over_group
    from ibayes.core.counts.best import best

    M, N, value, prior = placed(counts.SUCCESSION_BEST, (M, N, value, prior), defaults=True)
    if isinstance(value, Prior):
        raise InputError("this is a prior. Give it as prior=.", argument="value")
    a, b = _beta(prior)
    others = {"value": 1.0 if value is None else value, "prior's a": a, "prior's b": b}
    return counts_results.named(counts.SUCCESSION_BEST, over_group(best, M, N, **others))
