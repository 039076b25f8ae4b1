"""The functions about a test not yet run, and about trusting the method."""

from dataclasses import replace
from typing import NamedTuple

from ibayes.core.beliefs.problem import Label, Problem
from ibayes.core.decisions import information, plans
from ibayes.core.decisions.choices import IMPOSSIBLE, UNDECIDED
from ibayes.core.nuances import nuances
from ibayes.core.trees import information as tree_information
from ibayes.sheet.cells import Grid, capped
from ibayes.sheet.declare import Argument, Example, Function, Part
from ibayes.sheet.forms import either
from ibayes.sheet.functions import checks
from ibayes.sheet.functions.analyses import of_tests
from ibayes.sheet.functions.common import (
    AMY,
    AMY_HOLDS,
    AMY_TESTS,
    GOAL,
    HI,
    LIKELIHOODS_HELP,
    LO,
    PAYOFFS,
    PAYOFFS_HELP,
    RANGE,
    RISK,
)
from ibayes.sheet.functions.showing import headed_table
from ibayes.sheet.functions.tree_form import PAYOFFS_UNLESS_TREE, RANGE_OR_TREE, of_tree
from ibayes.sheet.result_columns import Quantity, ResultColumn, Role, header_of, low_and_high

PREVIEW_COLUMNS = (
    ResultColumn("Outcome"),
    *low_and_high("Chance", Quantity.CHANCE),
    ResultColumn("Certain"),
    ResultColumn("Cautious"),
)
LEARN_COLUMNS = (ResultColumn("Learn"), *low_and_high("Value", Quantity.PAYOFF, "Worth of knowing it first"))
_OUTCOMES = Argument(
    "outcomes",
    "The chance of each result of the test under each hypothesis: a column per result, each row totalling 1. "
    "??? may give any result. Blank means a perfect test, which tells the true row and its payoffs.",
    Part.OUTCOMES,
)
_LAUNCH: tuple[Grid, ...] = (
    [["Hit", 0.5], ["Flop", 0.3]],
    [["Good", "Bad"], [0.9, 0.1], [0.2, 0.8]],
    [["Launch", "Stop"], [500, 0], [-400, 0]],
    [[-600, 0]],
    [[500, 0]],
)


class PreviewRow(NamedTuple):
    """One row of a preview."""

    outcome: Label
    low: float
    high: float
    certain: Label
    cautious: Label


def _preview(problem: Problem) -> list[PreviewRow]:
    def name(index: int | None, possible: bool) -> Label:
        return IMPOSSIBLE if not possible else UNDECIDED if index is None else problem.actions.names[index]

    return [
        PreviewRow(outcome, low, high, name(certain, possible), name(cautious, possible))
        for outcome, (low, high, certain, cautious, possible) in zip(
            problem.evidence.names or problem.hypotheses, information.preview(problem), strict=True
        )
    ]


IBAYES_PREVIEW = Function(
    "IBAYES_PREVIEW",
    "For a test not yet run, gives the chance of each result and what you would then choose.",
    'A header and a row per result, with the choice under the `"certain"` and `"cautious"` rules of '
    "`IBAYES_CHOOSE`. A result that cannot happen shows `Impossible`.",
    (RANGE, _OUTCOMES, PAYOFFS, LO, HI, GOAL, RISK),
    (
        Example(
            "What might a market trial say about a launch?",
            _LAUNCH,
            [
                header_of(PREVIEW_COLUMNS),
                ["Good", 0.51, 0.71, "Launch", "Launch"],
                ["Bad", 0.29, 0.49, UNDECIDED, "Stop"],
            ],
        ),
    ),
    _preview,
    lambda rows: headed_table(PREVIEW_COLUMNS, rows),
    errors_before_cause=1,
    ranks=True,
    title="What the test may show",
    columns=PREVIEW_COLUMNS,
    headed=True,
)


IBAYES_VOI = Function(
    "IBAYES_VOI",
    "Gives the low and high value of a test: buy it at a price below low, and never above high.",
    "With no `???` and no intervals, both are the textbook value of information. The "
    "[method](method.md#analyses) page defines them otherwise. Given the tests of `IBAYES_PLAN` as "
    "`outcomes`, it gives what that plan gains over acting now, net of prices. Given a [tree](trees.md), it "
    "has a row for each event, with the worth of knowing it before the first decision.",
    (RANGE_OR_TREE, replace(_OUTCOMES, optional=True), PAYOFFS_UNLESS_TREE, LO, HI, GOAL, RISK),
    (
        Example("What is that market trial worth?", _LAUNCH, [[0, 191]]),
        Example(
            "What is certainty worth to Raiffa's oil wildcatter?",
            ([[0.5], [0.3], [0.2]], None, [[-70, 0], [50, 0], [200, 0]]),
            [[35, 35]],
        ),
    ),
    information.value_of_information,
    lambda worth: [list(map(capped, worth))],
    errors_before_cause=2,
    ranks=True,
    form=either(
        of_tree(
            tree_information.value_of_information,
            show=lambda rows: headed_table(LEARN_COLUMNS, rows),
            errors_before_cause=1,
            title="What is worth finding out",
            columns=LEARN_COLUMNS,
            headed=True,
        ),
        of_tests(
            plans.gain_of_plan,
            title="What the plan gains over acting now",
            columns=low_and_high("Gain", Quantity.PAYOFF),
        ),
    ),
    title="What the test is worth",
    columns=low_and_high("Worth", Quantity.PAYOFF),
)


IBAYES_CHECK = Function(
    "IBAYES_CHECK",
    "Gives OK, or a sentence a row: why the inputs fail, what was left out of them, or how they strain "
    "the method, and what to do.",
    "It names each row and column with a number in it that was left out. The "
    "[method](method.md#when-not-to-use-it) page lists the strains that it looks for, such as a `???` that "
    "is too large or has no bounds. In place of `range` it takes the branches of `IBAYES_TREE`, and in "
    "place of `likelihoods` the tests of `IBAYES_PLAN`.",
    (
        RANGE,
        Argument("likelihoods", LIKELIHOODS_HELP, Part.LIKELIHOODS, optional=True),
        Argument("payoffs", PAYOFFS_HELP, Part.PAYOFFS, optional=True),
        LO,
        HI,
        GOAL,
    ),
    (Example("Does the method suit Amy's problem?", (AMY, AMY_TESTS, AMY_HOLDS, 0, 100), [["OK"]]),),
    nuances,
    lambda sentences: [[sentence] for sentence in sentences or ["OK"]],
    explains=True,
    form=checks.for_tables,
    ranks=True,
    title="Cautions",
    columns=(ResultColumn("Caution", role=Role.CAUTION),),
)
