"""The functions that look past one choice: its downside, what would flip it, and plans of tests."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ibayes.core.beliefs.problem import Problem
from ibayes.core.decisions import flips, plans, profiles, targets
from ibayes.core.trees import flips as tree_flips
from ibayes.core.trees import profiles as tree_profiles
from ibayes.core.trees.tree import Tree
from ibayes.sheet.declare import Argument, Example, Function, Part, Whole
from ibayes.sheet.forms import Form, either
from ibayes.sheet.functions.common import FINITE, GOAL, HI, LIKELIHOODS_HELP, LO, PAYOFFS, RANGE, RISK, RULE
from ibayes.sheet.functions.decisions import PerAction, per_action
from ibayes.sheet.functions.showing import headed_table
from ibayes.sheet.functions.tree_form import PAYOFFS_UNLESS_TREE, RANGE_OR_TREE, of_tree
from ibayes.sheet.priced_tests import FIELDS, StatedTests, priced_tests, read_tests
from ibayes.sheet.records import is_headed
from ibayes.sheet.result_columns import EXPECTED, Quantity, ResultColumn, Role, header_of, low_and_high

FLIP_COLUMNS = (
    ResultColumn("Input", role=Role.INPUT),
    ResultColumn("Now", Quantity.NUMBER),
    ResultColumn("Flips below", Quantity.NUMBER),
    ResultColumn("Then"),
    ResultColumn("Flips above", Quantity.NUMBER),
    ResultColumn("Then"),
)
PLAN_COLUMNS = (
    ResultColumn("After", role=Role.AFTER),
    ResultColumn("Do"),
    *low_and_high("EV", Quantity.PAYOFF, EXPECTED),
    *low_and_high("Chance", Quantity.CHANCE),
)
PROFILE_COLUMNS = (
    ResultColumn("Action"),
    ResultColumn("Amount", Quantity.PAYOFF, role=Role.AMOUNT),
    *low_and_high("At most", Quantity.CHANCE, "Chance of that or less"),
)


def _shortfall_of_tree(tree: Tree, target: float) -> PerAction:
    return PerAction(tuple(tree_profiles.starts(tree)), tree_profiles.shortfall(tree, target))


IBAYES_SHORTFALL = Function(
    "IBAYES_SHORTFALL",
    "Gives the least and greatest chance that each action does strictly worse than a target.",
    'Two columns, and a row per action. Worse is below `target` or, if `goal` is `"min"`, above it. A payoff '
    "that is an interval with `target` inside it counts in the high chance only. In a [tree](trees.md), each "
    "later decision takes the branch with the best worst case, and `risk` bears only on which that is.",
    (
        RANGE_OR_TREE,
        PAYOFFS_UNLESS_TREE,
        Argument("target", "The payoff not to fall short of, such as 0.", FINITE),
        LO,
        HI,
        GOAL,
        RISK,
    ),
    (
        Example(
            "How likely is drilling to lose money, with 5% unknown?",
            ([[0.5], [0.3], [0.15]], [[-70], [50], [200]], 0),
            [[0.5, 0.55]],
        ),
    ),
    per_action(targets.shortfall),
    lambda answer: list(map(list, answer.results)),
    errors_before_cause=2,
    ranks=True,
    form=either(of_tree(_shortfall_of_tree)),
    title="The chance of missing the target",
    columns=low_and_high("Chance", Quantity.CHANCE),
)

IBAYES_PROFILE = Function(
    "IBAYES_PROFILE",
    "Gives each action's risk profile: for every amount that it can reach, the least and greatest chance of "
    "that amount or less.",
    "Each action has a row for each of its totals, in rising order. Both ends of an interval are totals. An "
    "unbounded end has no row, so the last chance may be below 1. In a [tree](trees.md), each later decision "
    "takes the branch with the best worst case, and `goal` and `risk` bear only on which that is.",
    (RANGE_OR_TREE, PAYOFFS_UNLESS_TREE, LO, HI, GOAL, RISK),
    (
        Example(
            "What may Amy's coin bring, if the 5% that is unknown pays from 0 to 30?",
            ([[0.25], [0.7]], [["Hold"], [4], [20]], 0, 30),
            [
                header_of(PROFILE_COLUMNS),
                ["Hold", 0, 0, 0.05],
                ["Hold", 4, 0.25, 0.3],
                ["Hold", 20, 0.95, 1],
                ["Hold", 30, 1, 1],
            ],
        ),
    ),
    profiles.profile,
    lambda rows: headed_table(PROFILE_COLUMNS, rows),
    errors_before_cause=1,
    form=either(of_tree(tree_profiles.profile)),
    title="The risk profile",
    columns=PROFILE_COLUMNS,
    headed=True,
)

IBAYES_FLIP = Function(
    "IBAYES_FLIP",
    "Gives, for every input, the nearest value on each side at which IBAYES_CHOOSE changes, and the choice "
    "past it. The nearest flips come first.",
    "There is a row for each prior, likelihood and payoff, and a side with no flip is empty. Each finite end "
    "of an interval is an input of its own, so for an `Undecided` problem the table says what to narrow. "
    "When an exact prior moves, the others keep their proportions. A belief table has no rows for priors. In "
    "a [tree](trees.md), the inputs have names such as `Court: Win chance`.",
    (
        RANGE_OR_TREE,
        Argument("likelihoods", f"{LIKELIHOODS_HELP} May be blank.", Part.LIKELIHOODS, optional=True),
        PAYOFFS_UNLESS_TREE,
        LO,
        HI,
        RULE,
        GOAL,
        RISK,
    ),
    (
        # Drilling is worth 0.6 x -70 + 0.4 x 130 = 10.
        Example(
            "What would make drilling a mistake?",
            ([["Dry", 0.6], ["Wet", 0.4]], None, [["Drill", "Walk"], [-70, 0], [130, 0]]),
            [
                header_of(FLIP_COLUMNS),
                ["Prior: ???", 0, "", "", 0, "Undecided"],
                ["Prior: Dry", 0.6, "", "", 0.65, "Walk"],
                ["Prior: Wet", 0.4, 0.35, "Walk", "", ""],
                ["Drill: Dry", -70, -260 / 3, "Walk", "", ""],
                ["Walk: Dry", 0, "", "", 50 / 3, "Walk"],
                ["Drill: Wet", 130, 105, "Walk", "", ""],
                ["Walk: Wet", 0, "", "", 25, "Walk"],
            ],
            tolerance=1e-6,
        ),
    ),
    flips.flips,
    lambda rows: headed_table(FLIP_COLUMNS, (row[: len(FLIP_COLUMNS)] for row in rows)),
    errors_before_cause=1,
    ranks=True,
    form=either(of_tree(tree_flips.flips)),
    title="What would change the choice",
    columns=FLIP_COLUMNS,
    headed=True,
)


_TESTS = Whole(read_tests)


def of_tests(solve: Callable[[Problem, list[plans.PricedTest]], Any], **changes: Any) -> Form:
    """The form of a function whose second argument is the tests of ``IBAYES_PLAN``.

    ``changes`` are what else differs from the function's usual declaration.
    """

    def declare(function: Function) -> Function:
        belief, second, *others = function.arguments
        return replace(
            function,
            arguments=(belief, replace(second, kind=_TESTS), *others),
            solve=lambda problem, tests: solve(problem, priced_tests(tests, problem)),
            **changes,
        )

    return Form(
        lambda values: len(values) > 1 and (type(values[1]) is StatedTests or is_headed(values[1], FIELDS)),
        declare,
    )


def _plan(problem: Problem, tests: StatedTests) -> list[plans.Step]:
    return plans.plan(problem, priced_tests(tests, problem))


IBAYES_PLAN = Function(
    "IBAYES_PLAN",
    "Gives which test to run next, and when to stop and act: a row for each set of results along the plan.",
    "Each test runs at most once, and tests are independent given the hypothesis. After each set of results, "
    "the plan takes the option with the best worst-case expected value; acting wins a tie with testing. "
    "Values are for the plan from there on, net of the prices still to pay, and the chance is that of "
    "getting there. A result that cannot happen shows `Impossible`. If every option may be unboundedly bad, "
    "the plan is `Undecided`: bound what `???` pays.",
    (
        RANGE,
        Argument(
            "tests",
            "A row per result, under the header Test, Price, Result and then the hypotheses, each with the "
            "chance of that result. A blank test or price repeats the one above. ??? may give any result.",
            _TESTS,
        ),
        PAYOFFS,
        LO,
        HI,
        GOAL,
        RISK,
    ),
    (
        # 0.18 x 80 + 0.16 x 70 + 0.02 x 20 + 0.64 x 100 - 1
        Example(
            "Is a swab worth its price of 1 before treating?",
            (
                [["Ill", 0.2], ["Well", 0.8]],
                [
                    ["Test", "Price", "Result", "Ill", "Well"],
                    ["Swab", 1, "Positive", 0.9, 0.2],
                    ["", "", "Negative", 0.1, 0.8],
                ],
                [["Treat", "Wait"], [80, 20], [70, 100]],
            ),
            [
                header_of(PLAN_COLUMNS),
                ["Start", "Swab", 89, 89, 1, 1],
                ["Swab: Positive", "Treat", 25.6 / 0.34, 25.6 / 0.34, 0.34, 0.34],
                ["Swab: Negative", "Wait", 64.4 / 0.66, 64.4 / 0.66, 0.66, 0.66],
            ],
        ),
    ),
    _plan,
    lambda steps: headed_table(PLAN_COLUMNS, steps),
    errors_before_cause=1,
    ranks=True,
    title="The plan",
    columns=PLAN_COLUMNS,
    headed=True,
)
