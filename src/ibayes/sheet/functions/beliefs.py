"""The functions that give beliefs."""

import re
from itertools import chain

from ibayes.core.beliefs import priors
from ibayes.core.beliefs.problem import Label, Problem, spelt
from ibayes.core.counts.succession import PRIORS, check_prior
from ibayes.core.trials import Unknown, after_trials
from ibayes.errors import InputError
from ibayes.sheet import belief_table, entries
from ibayes.sheet.belief_table import HEADER, RANGES_HEADER
from ibayes.sheet.cells import Value
from ibayes.sheet.count_kinds import PRIOR, pair_columns
from ibayes.sheet.declare import Argument, Example, Function, Part, Whole
from ibayes.sheet.entries import Entry
from ibayes.sheet.functions.common import AMY, AMY_TESTS, FINITE, LIKELIHOODS_HELP, RANGE, one_of
from ibayes.sheet.hypotheses import Beliefs
from ibayes.sheet.labels import repeated, wording
from ibayes.sheet.reading.priors import Priors, read_cases
from ibayes.sheet.result_columns import Quantity, ResultColumn, Role, low_and_high
from ibayes.sheet.values import quote

_UNKNOWN = Argument(
    "unknown",
    'The likelihood under ??? of each piece whose ??? cell is blank: a number, an interval, or "listed" for '
    "anything from the least to the greatest of the named rows' likelihoods. Blank means 0 to 1.",
    Part.UNKNOWN,
    optional=True,
)
_BEHAVIOURS: tuple[Unknown, ...] = ("fixed", "any", "listed")
_TRIALS_WORDS = (*map(str, _BEHAVIOURS), *PRIORS)
_BELIEF_COLUMNS = (ResultColumn("Hypothesis"), *low_and_high("", Quantity.CHANCE, "Chance"))

IBAYES_UPDATE = Function(
    "IBAYES_UPDATE",
    "Gives the belief table after the evidence: the least and greatest probability of each hypothesis, and "
    "of ???, something not thought of.",
    "The weights are priors times likelihoods. They let the table be nested, chained or pasted as values "
    "with nothing lost. A weight too small for a cell is text, such as `3.2E-612`. If the priors "
    "are ranges, opinions or ranks, the table has those and the likelihoods so far in place of the weights.",
    (RANGE, Argument("likelihoods", LIKELIHOODS_HELP, Part.LIKELIHOODS, optional=True), _UNKNOWN),
    (
        Example(
            "A has 66%, B 33%. What follows from evidence with chances 1/11 and 6/11?",
            ([["A", 0.66], ["B", 0.33]], [["1/11"], ["6/11"]]),
            [HEADER, ["A", 0.24, 0.25, 0.06, 0.06], ["B", 0.72, 0.75, 0.18, 0.18], ["???", 0, 0.04, 0, 0.01]],
        ),
        # 0.2 x 0.9 against 0.8 x 0.3, and 0.4 x 0.9 against 0.6 x 0.3.
        Example(
            "And if A is only known to have 20% to 40%, and B the rest?",
            ([["A", "0.2 to 0.4"], ["B", "0.6 to 0.8"], ["???", 0]], [[0.9], [0.3]]),
            [
                RANGES_HEADER,
                ["A", 3 / 7, 2 / 3, 0.2, 0.4, 0.9, 0.9],
                ["B", 1 / 3, 4 / 7, 0.6, 0.8, 0.3, 0.3],
                ["???", 0, 0, 0, 0, 0, 1],
            ],
        ),
        # 0.4 and 0.08 against 0.1 x 0.2, and against 0.1 x 0.8.
        Example(
            "What if ??? explains the evidence no better and no worse than A and B do?",
            ([["A", 0.5], ["B", 0.4]], [[0.8], [0.2]], "listed"),
            [
                HEADER,
                ["A", 5 / 7, 0.8, 0.4, 0.4],
                ["B", 1 / 7, 0.16, 0.08, 0.08],
                ["???", 0.04, 1 / 7, 0.02, 0.08],
            ],
        ),
    ),
    lambda problem: Beliefs(problem.hypotheses, problem.updated()),
    belief_table.cells,
    errors_before_cause=1,
    title="What might be true",
    columns=_BELIEF_COLUMNS,
    headed=True,
)


def unknown_from(*cells: Entry) -> Unknown:
    """How ``???`` behaves in a run of trials: a keyword, or the two numbers of a prior."""
    try:
        if len(cells) == 2:
            a, b = map(entries.finite, cells)
        elif str(cells[0]).startswith("{"):
            a, b = PRIOR.read(str(cells[0]))
        elif (word := entries.keyword(cells[0], _TRIALS_WORDS)) in PRIORS:
            a, b = PRIORS[word]
        else:
            return _BEHAVIOURS[_BEHAVIOURS.index(word)]
    except InputError as error:
        raise error.at("unknown") from None
    check_prior(a, b)
    return a, b


def _unknown(value: Value) -> Unknown:
    try:
        cells = list(map(entries.single, pair_columns(value) or [value]))
    except InputError as error:
        raise error.at("unknown") from None
    return unknown_from(*cells)


_FAILURE_RATE = re.compile(
    r"(?!.*\b(?:free|no|non|zero)\b).*\b(?:fail|defect|error|reject|scrap|fault|miss\b)"
)


def _trials(problem: Problem, successes: float, failures: float, unknown: Unknown) -> Beliefs:
    rates, row = problem.evidence.bounds, problem.belief.unknown
    if len(rates) != 1:
        raise InputError(
            f"it has {len(rates)} columns. Give one success rate per hypothesis.", argument="rates"
        )
    named = [high for at, high in enumerate(rates[0].high) if at != row]
    header = problem.evidence.names[0]
    if _FAILURE_RATE.match(wording(header)) and max(named, default=1) < 0.5 and successes > failures:
        raise InputError(
            f"{quote(header)} may be the rate of failure, but M is successes. Swap M and N; or if M counts "
            "what it is the rate of, rename it.",
            argument="rates",
        )
    if unknown != "fixed" and (rates[0].low[row], rates[0].high[row]) != (0, 1):
        raise InputError("rates and unknown both say how ??? behaves. Clear its rate, or leave unknown out.")
    return Beliefs(problem.hypotheses, after_trials(problem, successes, failures, unknown))


IBAYES_TRIALS = Function(
    "IBAYES_TRIALS",
    "M is successes and N is failures, not trials. Gives the belief table after that run, each hypothesis "
    "being a success rate. A long run does not inflate ???.",
    'A rate `f` has likelihood `f^M (1-f)^N`. Under `"fixed"`, `???` has from 0 up to the best-fitting '
    "rate's likelihood; under a prior, exactly `B(M+a, N+b) / B(a, b)`. Give a whole run in one call: two "
    "calls let `???`, and any interval of rates, take a different rate in each.",
    (
        RANGE,
        Argument(
            "rates",
            'The success rate under each hypothesis: a number, or an interval such as "0.4 to 0.6".',
            Part.RATES,
        ),
        Argument("M", "The number of successes.", FINITE),
        Argument("N", "The number of FAILURES, not of trials.", FINITE),
        Argument(
            "unknown",
            'What ??? is: "fixed" (the default), some steady rate; "listed", a steady rate between the named '
            'ones; "any", anything at all; or a prior over the rate: "laplace", "jeffreys" or two '
            "numbers a, b.",
            Whole(_unknown, _TRIALS_WORDS),
            optional=True,
            default="fixed",
        ),
    ),
    (
        Example(
            "The sun rose 10 times. Does it always?",
            ([["Always", 0.25], ["Never", 0.25]], [[1], [0]], 10, 0, "laplace"),
            [
                HEADER,
                ["Always", 11 / 13, 11 / 13, 0.25, 0.25],
                ["Never", 0, 0, 0, 0],
                ["???", 2 / 13, 2 / 13, 1 / 22, 1 / 22],
            ],
        ),
    ),
    _trials,
    belief_table.cells,
    errors_before_cause=1,
    title="What might be true",
    columns=_BELIEF_COLUMNS,
    headed=True,
)


def _path(problem: Problem) -> tuple[list[str], list[list[Label]]]:
    names = map(spelt, problem.hypotheses)
    header = ["Step", *(f"{name} {end}" for name in names for end in ("low", "high"))]
    steps = zip(["Prior", *problem.evidence.names], problem.path(), strict=True)
    return header, [[step, *chain(*zip(*state.probabilities(), strict=True))] for step, state in steps]


IBAYES_PATH = Function(
    "IBAYES_PATH",
    "Gives the probabilities before any evidence and after each piece, to show which evidence made ??? grow.",
    "A header, a row for the prior, then one row per piece of evidence.",
    (RANGE, Argument("likelihoods", LIKELIHOODS_HELP, Part.LIKELIHOODS), _UNKNOWN),
    (
        Example(
            "How does ??? grow over Amy's two tests?",
            (AMY, AMY_TESTS),
            [
                ["Step", "Valid low", "Valid high", "Invalid low", "Invalid high", "??? low", "??? high"],
                ["Prior", 0.25, 0.25, 0.7, 0.7, 0.05, 0.05],
                ["Evidence 1", 4 / 9, 0.5, 4 / 9, 0.5, 0, 1 / 9],
                ["Evidence 2", 0.16, 0.2, 0.64, 0.8, 0, 0.2],
            ],
        ),
    ),
    _path,
    lambda path: [path[0], *path[1]],
    errors_before_cause=1,
    title="How the evidence moved the chances",
    columns=(ResultColumn("Step", role=Role.STEP), *low_and_high("", Quantity.CHANCE, "Chance")),
    headed=True,
)


def _priors(counts: Priors, method: str) -> Beliefs:
    hypotheses = counts.hypotheses.with_unknown()
    cases = [count if isinstance(count, float) else 0.0 for count in hypotheses.priors]
    if (twice := repeated(hypotheses.names())) is not None:
        raise InputError(f"{quote(twice)} is listed twice. Add its cases up in one row.", argument="counts")
    if 0 < max(cases) < 1 and sum(cases) <= 1 + priors.ROUNDING:
        raise InputError(
            "they total 1 or less, so they look like shares. Give the numbers of cases, on which the share "
            "for ??? depends.",
            argument="counts",
        )
    assert hypotheses.unknown is not None
    return Beliefs(
        hypotheses.names(), priors.from_cases(cases, hypotheses.unknown, method), counts.outline.across
    )


IBAYES_PRIORS = Function(
    "IBAYES_PRIORS",
    "Gives a belief table from counts of past cases, with a share for ??? that grows with the kinds seen "
    "only once.",
    'With `n` cases and `f` kinds seen once, `???` gets `(f+1) / (n+2)` (`"laplace"`) or `f / n` '
    '(`"good-turing"`), and the rest is shared by count. Cases counted under a catch-all label add to `???`. '
    "Kinds listed with no cases share the part for new kinds equally with `???`.",
    (
        Argument(
            "counts",
            "How many past cases there were of each kind, with labels if you like.",
            Whole(read_cases),
        ),
        Argument(
            "method",
            '"laplace" (the default) or "good-turing".',
            one_of(priors.METHODS),
            optional=True,
            default="laplace",
        ),
    ),
    (
        Example(
            "Eight past outages had three causes. How likely is a new one?",
            ([["Disk", 5], ["Network", 2], ["Power", 1]],),
            [
                HEADER,
                ["Disk", *[0.5] * 4],
                ["Network", *[0.2] * 4],
                ["Power", *[0.1] * 4],
                ["???", *[0.2] * 4],
            ],
        ),
    ),
    _priors,
    belief_table.cells,
    errors_before_cause=1,
    title="What might be true, from past cases",
    columns=_BELIEF_COLUMNS,
    headed=True,
)
