"""The functions of counts: the rule of succession and its relatives."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from math import log
from typing import Any

from ibayes.core.counts import succession
from ibayes.sheet import count_kinds
from ibayes.sheet.cells import Grid
from ibayes.sheet.count_kinds import FIRST_OF_PAIR, FLAG, NUMBER, keyword
from ibayes.sheet.declare import Argument, Each, Example, Function, Single, Whole
from ibayes.sheet.functions import counts_answers
from ibayes.sheet.functions.common import FINITE, GOAL
from ibayes.sheet.functions.showing import headed_table
from ibayes.sheet.items import read_items
from ibayes.sheet.result_columns import EXPECTED, Quantity, ResultColumn, Role, header_of, low_and_high
from ibayes.sheet.tables import Lines, rows_of


def _prior(kind: Each, choices: str) -> Argument:
    return Argument("prior", choices, kind, optional=True, default="laplace")


def _side(greatest: str) -> Argument:
    choices = f'"both" (the default), "lower" (high is {greatest}) or "upper" (low is 0).'
    # Each stands for the share of the doubt that lies below the interval.
    shares = keyword({"both": 0.5, "lower": 1.0, "upper": 0.0})
    return Argument("side", choices, shares, optional=True, default="both")


M = Argument("M", "The number of successes. It may be fractional, and may be a whole column.", FIRST_OF_PAIR)
N = Argument(
    "N", "The number of FAILURES, not of trials. It may be fractional, and may be a whole column.", NUMBER
)
_BETAS = (
    '"laplace" (the default: a = b = 1), "jeffreys" (1/2), "haldane" (0), or two numbers a, b that count as '
    "earlier successes and failures, as a range or {8,2}."
)
PRIOR = _prior(count_kinds.PRIOR, _BETAS)
PRIOR_OR_CLASSICAL = _prior(
    count_kinds.PRIOR_OR_CLASSICAL, f'{_BETAS} "classical" gives the Clopper-Pearson bounds of standards.'
)
_GAMMAS = (
    '"laplace" (the default: adds 1 event), "jeffreys" (adds 1/2), or two numbers, earlier events and '
    "exposure, to add in its place, as a range or {2,5000}."
)
EVENTS = Argument("events", "How many events there have been.", FIRST_OF_PAIR)
EXPOSURE = Argument("exposure", "The time or use over which they came, in any unit, such as hours.", NUMBER)
HORIZON = Argument("horizon", "How far ahead to look, in the same unit.", NUMBER)
LEVEL = Argument(
    "level", "How sure to be, above 0 and below 1. The default is 0.95.", NUMBER, optional=True, default=0.95
)
_COLUMN = Whole(rows_of)
_ITEMS = (
    Argument("M", "A column with each item's successes.", _COLUMN),
    Argument("N", "A column with each item's FAILURES, not its trials.", _COLUMN),
)
_FIRST = "M is successes and N is failures, not trials."


def _scipy(module: str, name: str) -> Callable[..., Any]:
    """A core function that needs SciPy, which is loaded at the first call."""
    return lambda *numbers: getattr(import_module(f"ibayes.core.counts.{module}"), name)(*numbers)


SUCCESSION = Function(
    "SUCCESSION",
    f"{_FIRST} Gives the chance that the next trial succeeds, by Laplace's rule of succession.",
    "`(M + a) / (M + N + a + b)`. The trials must be alike and independent, with a steady rate.",
    (M, N, PRIOR),
    (
        Example(
            "Two billiard balls stopped left of the mark and three right. The next?",
            (2, 3),
            [[3 / 7]],
        ),
        Example("Two passes, where similar parts pass 8 times in 10?", (2, 0, [[8, 2]]), [[10 / 12]]),
        Example("Three suppliers at once?", ([[1], [8], [2]], [[1], [0], [1]]), [[1 / 2], [9 / 10], [3 / 5]]),
    ),
    succession.succession,
    title="The chance that the next trial succeeds",
    columns=(ResultColumn("Chance", Quantity.CHANCE),),
)

SUCCESSION_INTERVAL = Function(
    "SUCCESSION_INTERVAL",
    f"{_FIRST} Gives the low and high ends of a credible interval for the success rate.",
    "The equal-tailed interval of the beta distribution with parameters `M + a` and `N + b`, in two columns. "
    'With `"classical"`, the low end is that of `M` and `N + 1`, and the high end that of `M + 1` and `N`.',
    (M, N, LEVEL, PRIOR_OR_CLASSICAL, _side("1")),
    (
        Example("How sure is the rate after 9 passes?", (9, 0), [[0.025 ** (1 / 10), 0.975 ** (1 / 10)]]),
        Example(
            "The least rate after 59 passes, as a standard has it?",
            (59, 0, 0.95, "classical", "lower"),
            [[0.05 ** (1 / 59), 1]],
        ),
    ),
    _scipy("intervals", "interval"),
    results=2,
    title="The success rate",
    columns=low_and_high("Success rate", Quantity.CHANCE),
)

SUCCESSION_BOUNDS = Function(
    "SUCCESSION_BOUNDS",
    f"{_FIRST} Gives the least and greatest chance of a success, over every prior of a given strength.",
    "`M / (M + N + s)` and `(M + s) / (M + N + s)`, in two columns: Walley's imprecise beta model.",
    (
        M,
        N,
        Argument(
            "strength",
            "How many trials the prior is worth. The default is 2.",
            NUMBER,
            optional=True,
            default=2.0,
        ),
    ),
    (Example("One red marble in six draws. The next, whatever the prior?", (1, 5), [[1 / 8, 3 / 8]]),),
    succession.bounds,
    results=2,
    title="The chance of a success, over every prior",
    columns=low_and_high("Chance", Quantity.CHANCE),
)

SUCCESSION_PREDICT = Function(
    "SUCCESSION_PREDICT",
    f"{_FIRST} Gives the chance of exactly, or at most, a number of successes in the next trials.",
    "The beta-binomial distribution, which allows for doubt about the rate as well as for luck.",
    (
        M,
        N,
        Argument("trials", "How many more trials there will be: a whole number.", NUMBER),
        Argument("successes", "How many of those succeed: a whole number.", NUMBER),
        Argument(
            "cumulative",
            "TRUE for at most that many. The default, FALSE, is exactly that many.",
            FLAG,
            optional=True,
            default=False,
        ),
        PRIOR,
    ),
    (
        Example("After 59 passes, will the next 100 all pass?", (59, 0, 100, 100), [[60 / 160]]),
        Example("With no data, at most 2 successes in 9?", (0, 0, 9, 2, True), [[3 / 10]]),
    ),
    _scipy("predict", "predict"),
    title="The chance of that many successes",
    columns=(ResultColumn("Chance", Quantity.CHANCE),),
)

SUCCESSION_NEEDED = Function(
    "SUCCESSION_NEEDED",
    f"{_FIRST} Gives how many more successes in a row would show that the rate is at least a target.",
    "The fewest further successes after which the one-sided lower bound reaches `target`; 0 if it does now.",
    (
        M,
        N,
        Argument("target", "The success rate to show, from 0 to below 1.", NUMBER),
        LEVEL,
        PRIOR_OR_CLASSICAL,
    ),
    (
        Example("How many passes show 95% reliability with 95% credibility?", (0, 0, 0.95, 0.95), [[58]]),
        Example("How many does a standard ask for, at 90% and 90%?", (0, 0, 0.9, 0.9, "classical"), [[22]]),
    ),
    _scipy("intervals", "needed"),
    title="Further successes needed",
    columns=(ResultColumn("Needed", Quantity.NUMBER),),
)

SUCCESSION_COMPARE = Function(
    "SUCCESSION_COMPARE",
    f"{_FIRST} Gives the chance that B's rate beats A's, the expected loss of keeping A, and that of "
    "choosing B.",
    "Three columns: `P(B - A > margin)`, `E[max(B - A, 0)]` and `E[max(A - B, 0)]`, where the rates have "
    "independent beta distributions. A loss is in successes per trial, and does not depend on `margin`.",
    (
        Argument("M_a", "A's successes. Each count may be a whole column.", FIRST_OF_PAIR),
        Argument("N_a", "A's FAILURES, not its trials.", NUMBER),
        Argument("M_b", "B's successes.", FIRST_OF_PAIR),
        Argument("N_b", "B's FAILURES, not its trials.", NUMBER),
        Argument(
            "margin",
            "How far B's rate must be above A's: 0.02 is two percentage points. It may be negative. The "
            "default is 0.",
            NUMBER,
            optional=True,
            default=0.0,
        ),
        PRIOR,
    ),
    (
        # The densities are 2(1 - A) and 2B, so each result is the integral of a polynomial.
        Example(
            "A failed its one trial, and B passed. Is B better?", (0, 1, 1, 0), [[5 / 6, 11 / 30, 1 / 30]]
        ),
        Example("With no data, is B better by more than a half?", (0, 0, 0, 0, 0.5), [[1 / 8, 1 / 6, 1 / 6]]),
    ),
    _scipy("compare", "compare"),
    results=3,
    title="A against B",
    columns=(
        ResultColumn("Chance that B is better", Quantity.CHANCE),
        ResultColumn("Expected loss with A", Quantity.CHANCE),
        ResultColumn("Expected loss with B", Quantity.CHANCE),
    ),
)

SUCCESSION_TIME = Function(
    "SUCCESSION_TIME",
    "Gives the chance of at least one event within a length of time, from the events seen so far.",
    "`1 - (1 + horizon / elapsed) ^ -(events + 1)`, whatever the unit of time. With `from_first` the "
    "exponent is `-events`.",
    (
        EVENTS,
        Argument("elapsed", "How long you have watched, in any unit of time.", NUMBER),
        HORIZON,
        Argument(
            "from_first",
            "TRUE if the clock started at the first event, which events still counts. The default is FALSE.",
            FLAG,
            optional=True,
            default=False,
        ),
    ),
    (
        Example("One outage in two years. Another in the next two?", (1, 2, 2), [[3 / 4]]),
        Example("The same, if the records start with that outage?", (1, 2, 2, True), [[1 / 2]]),
    ),
    succession.event_within,
    title="The chance of an event in that time",
    columns=(ResultColumn("Chance", Quantity.CHANCE),),
)

SUCCESSION_RATE = Function(
    "SUCCESSION_RATE",
    "Gives the estimate, low and high of a rate of events per unit of exposure, such as failures per hour.",
    "The mean and the equal-tailed interval of the gamma distribution with shape `events + 1` and rate "
    '`exposure`, in three columns. With `"classical"`, the estimate is `events / exposure`, and the ends are '
    "the chi-square bounds for a test stopped at a set time.",
    (
        EVENTS,
        EXPOSURE,
        LEVEL,
        _prior(count_kinds.RATE_PRIOR_OR_CLASSICAL, f'{_GAMMAS} "classical" gives chi-square bounds.'),
        _side("unbounded"),
    ),
    (
        Example(
            "No failure in 1,000 hours. The rate per hour?",
            (0, 1000),
            [[1 / 1000, -log(0.975) / 1000, -log(0.025) / 1000]],
        ),
        Example(
            "The most that it can be, at 90%, as a standard has it?",
            (0, 1000, 0.9, "classical", "upper"),
            [[0, 0, -log(0.1) / 1000]],
        ),
    ),
    _scipy("rates", "rate"),
    results=3,
    title="Events per unit of exposure",
    columns=(
        ResultColumn("Estimate", Quantity.NUMBER, role=Role.ESTIMATE),
        *low_and_high("", Quantity.NUMBER, "Range"),
    ),
)

SUCCESSION_SPARES = Function(
    "SUCCESSION_SPARES",
    "Gives the fewest spares that cover the events within a length of time, with a given chance.",
    "A quantile of the negative binomial distribution, which allows for doubt about the rate as well as for "
    "luck. For a fleet, `exposure` and `horizon` are the totals over every unit.",
    (EVENTS, EXPOSURE, HORIZON, LEVEL, _prior(count_kinds.RATE_PRIOR, _GAMMAS)),
    # More than k fail with the chance 2^-(k + 1), and 1/32 is the first that is under 5%.
    (Example("No failure in a year. How many spares for the next?", (0, 1, 1), [[4]]),),
    _scipy("rates", "spares"),
    title="Spares to hold",
    columns=(ResultColumn("Spares", Quantity.NUMBER),),
)


def _pool(successes: Lines, failures: Lines, level: Lines) -> Grid:
    items = read_items(successes, failures)
    rates = items.solve(_scipy("pooling", "pool"), items.each("level", level, LEVEL.default))
    return items.beside(rates, SUCCESSION_POOL.columns)


SUCCESSION_POOL = Function(
    "SUCCESSION_POOL",
    f"{_FIRST} Gives the estimate, low and high of the rate of each of many similar items, drawn toward "
    "the group unless the item is unlike the rest.",
    "Three columns, level with the rows of `M` and `N`. It allows for doubt about the group, and for an item "
    "that does not belong to it: see [Counts](counts.md#many-items). A header gets a header, and a blank row "
    "stays empty. Any other bad cell, or a row of totals, fails the whole call.",
    (*_ITEMS, replace(LEVEL, kind=_COLUMN)),
    (
        # By brute force over a fine grid of groups.
        Example(
            "Three suppliers had about 10 defects in 1,000, one 0 in 20, and one 3 in 3. Their rates?",
            ([[9], [10], [11], [0], [3]], [[991], [990], [989], [20], [0]]),
            [
                [0.0096, 0.0047, 0.0157],
                [0.0103, 0.0054, 0.0167],
                [0.011, 0.006, 0.0178],
                [0.0113, 0, 0.0571],
                [0.818, 0.387, 1],
            ],
            tolerance=0.002,
        ),
    ),
    _pool,
    errors_before_cause=2,
    title="Each item's rate",
    columns=(
        ResultColumn("Estimate", Quantity.CHANCE, role=Role.ESTIMATE),
        *low_and_high("", Quantity.CHANCE, "Range"),
    ),
)

SUCCESSION_FIT = Function(
    "SUCCESSION_FIT",
    f"{_FIRST} Gives the prior a, b that best fits columns of similar items, to pass as prior.",
    "The maximum-likelihood beta prior, in two cells. If the items differ no more than chance explains, it "
    "is the pooled counts (a count of 0 becomes 1/2). If every item always or never succeeds, `a + b` is "
    "0.001. It fails if an item contradicts that prior: to rank items, use `SUCCESSION_POOL`. A header and "
    "blank rows are skipped. Any other bad cell, or a row of totals, fails the whole fit.",
    _ITEMS,
    (
        # Under a = b = 1 the results of two trials are equally likely, as they are here.
        Example(
            "Three items passed 0, 1 and 2 of 2 tests. The prior?",
            ([[0], [1], [2]], [[2], [1], [0]]),
            [[1, 1]],
        ),
    ),
    lambda *columns: read_items(*columns).solve(_scipy("fit", "fit")),
    lambda prior: [list(prior)],
    errors_before_cause=1,
    title="The prior that fits the items",
    columns=(ResultColumn("a", Quantity.NUMBER), ResultColumn("b", Quantity.NUMBER)),
)

#: An argument whose cells the function reads itself.
_CELLS = Whole(lambda cells: cells)
#: One amount, which is read beside the payoffs so that their units can be compared.
_AMOUNT = Single(lambda cell: cell)
_WHOLE_PRIOR = replace(PRIOR, kind=_CELLS._replace(words=PRIOR.words, numeric=False))
_SHIP_OR_HOLD: Grid = [["Result", "Ship", "Hold"], ["Success", 100, 0], ["Failure", -100, 0]]
_OPTION_COLUMNS = (
    ResultColumn("Option"),
    ResultColumn("EV", Quantity.PAYOFF, title=EXPECTED),
    ResultColumn("Chance best", Quantity.CHANCE),
    ResultColumn("Status", role=Role.STATUS),
    ResultColumn("Trials", Quantity.NUMBER),
    ResultColumn("Then"),
)


SUCCESSION_DECIDE = Function(
    "SUCCESSION_DECIDE",
    f"{_FIRST} Chooses among actions whose payoff follows the success rate, and finds how many more trials "
    "are worth paying for first.",
    "A row for each action, with its expected payoff and the chance that it is the best at the true rate. "
    "With a `price`, the row `Test first` gives the best number of further trials from 1 up, the expected "
    "payoff net of their cost, and which action follows which count. The last row is the most that any "
    "testing could give. See [Counts](counts.md#ship-hold-or-test-more).",
    (
        Argument("M", "The number of successes so far.", FINITE),
        Argument("N", "The number of FAILURES so far, not of trials.", FINITE),
        Argument(
            "payoffs",
            "A column for each action, and two rows: Success, what it pays if the rate is 1, then Failure, "
            "what it pays if the rate is 0. At a rate between those, it pays in proportion.",
            _CELLS,
        ),
        Argument(
            "price",
            "What each further trial costs, in the payoffs' units. If it is blank, no test is weighed.",
            _AMOUNT,
            optional=True,
        ),
        Argument(
            "setup",
            "What it costs to test at all, however many trials there are. The default is 0.",
            _AMOUNT,
            optional=True,
            default=0.0,
        ),
        _WHOLE_PRIOR,
        replace(GOAL, kind=_CELLS._replace(words=GOAL.words, numeric=False)),
    ),
    (
        # The rate is uniform. One trial moves its mean to 2/3 or 1/3, two gain no more, and three gain 20.
        Example(
            "A part gains 100 if it always works, and loses 100 if it never does. A trial costs 5. Ship it?",
            (0, 0, _SHIP_OR_HOLD, 5),
            [
                header_of(_OPTION_COLUMNS),
                ["Ship", 0, 1 / 2, "", "", ""],
                ["Hold", 0, 1 / 2, "", "", ""],
                ["Test first", 50 / 3 - 5, "", "Best", 1, "Ship if none fails; otherwise Hold"],
                ["If the rate were known", 25, "", "", "", ""],
            ],
        ),
    ),
    counts_answers.decide_from_cells,
    lambda options: headed_table(_OPTION_COLUMNS, options.rows()),
    title="Act now, or test more",
    columns=_OPTION_COLUMNS,
    headed=True,
    errors_before_cause=1,
)

_STANDING_COLUMNS = (
    ResultColumn("Chance best", Quantity.CHANCE),
    ResultColumn("Expected loss", Quantity.NUMBER),
)

SUCCESSION_BEST = Function(
    "SUCCESSION_BEST",
    f"{_FIRST} Gives the chance that each of several variants is the best, and the expected loss per trial "
    "of choosing it.",
    "Two columns, level with the rows of `M` and `N`. A variant's worth is its rate times its `value`. The "
    "loss is `E[highest worth - its worth]`. Both are integrals, not samples. A header gets a header, and a "
    "blank row stays empty. Any other bad cell, or a row of totals, fails the whole call.",
    (
        Argument("M", "A column with each variant's successes.", _COLUMN),
        Argument("N", "A column with each variant's FAILURES, not its trials.", _COLUMN),
        Argument(
            "value",
            "What a success is worth: one number, or a column with one for each variant. The default is 1. "
            "For a cost, make it negative: -1 finds the lowest rate.",
            _COLUMN,
            optional=True,
        ),
        _WHOLE_PRIOR,
    ),
    (
        # A is uniform up to 2 and B up to 1, so the expected highest is 13/12.
        Example(
            "Neither A nor B has been tried, but A's successes are worth twice as much. Which is best?",
            ([[0], [0]], [[0], [0]], [[2], [1]]),
            [[3 / 4, 1 / 12], [1 / 4, 7 / 12]],
        ),
    ),
    counts_answers.best_from_cells,
    lambda found: found[0].beside(found[1], _STANDING_COLUMNS),
    title="Which variant is best",
    columns=_STANDING_COLUMNS,
    errors_before_cause=1,
)
