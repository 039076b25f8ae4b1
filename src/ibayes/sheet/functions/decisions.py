"""The functions that weigh actions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ibayes.core.beliefs.problem import Label, Problem
from ibayes.core.decisions import choices, margins, targets
from ibayes.core.decisions.choices import RULES, UNDECIDED
from ibayes.core.trees import rollback
from ibayes.core.trees.tree import Tree
from ibayes.sheet.cells import UNBOUNDED, Value, capped
from ibayes.sheet.declare import Argument, Example, Function, Part
from ibayes.sheet.forms import either, with_word
from ibayes.sheet.functions.common import (
    AMY,
    AMY_CHOICES,
    AMY_HOLDS,
    FINITE,
    GOAL,
    HI,
    LO,
    PAYOFFS,
    RANGE,
    RISK,
    RULE,
    one_of,
)
from ibayes.sheet.functions.showing import headed_table
from ibayes.sheet.functions.tree_form import APPEAL, PAYOFFS_UNLESS_TREE, RANGE_OR_TREE, of_tree
from ibayes.sheet.result_columns import EXPECTED, End, Quantity, ResultColumn, Role, header_of, low_and_high

DECIDE_COLUMNS = (
    ResultColumn("Action"),
    *low_and_high("EV", Quantity.PAYOFF, EXPECTED),
    ResultColumn("Max regret", Quantity.PAYOFF, End.HIGH, title="Most regret"),
    ResultColumn("Status", role=Role.STATUS),
)
_MARGIN_COLUMNS = (ResultColumn("Runner-up"), *low_and_high("Margin", Quantity.PAYOFF))
_MARGIN = "margin"
_TARGET = Argument(
    "target", "The expected value to reach, such as what the alternative pays for sure.", FINITE
)


class PerAction(NamedTuple):
    """A result for each action."""

    names: tuple[Label, ...]
    results: list[Any]


def per_action(weigh: Callable[..., list[Any]]) -> Callable[..., PerAction]:
    """A core function that gives a result for each action, with the actions' names added."""
    return lambda problem, *others: PerAction(problem.actions.names, weigh(problem, *others))


def _column(answer: PerAction) -> Value:
    return [[capped(result)] for result in answer.results]


IBAYES_EV = Function(
    "IBAYES_EV",
    "Gives the least and greatest expected value of each action, over everything that ??? might be. "
    "Unbounded is -1E+300 or 1E+300.",
    "Two columns, and a row per action. The probabilities move together, so this is not the Low and High "
    "columns times the payoffs. A filled `???` payoff cell takes the place of `lo` and `hi` for its action.",
    (RANGE, PAYOFFS, LO, HI, GOAL, RISK),
    (
        Example(
            "Amy's coin cannot fall below $0. What is holding worth?", (AMY, AMY_HOLDS, 0), [[15, UNBOUNDED]]
        ),
        # ??? pays from 4 to 20, as the named rows do.
        Example(
            "And if ??? pays like the cases that she has listed?", (AMY, AMY_HOLDS, "listed"), [[15.2, 16]]
        ),
    ),
    per_action(choices.expected_values),
    lambda answer: [[capped(low), capped(high)] for low, high in answer.results],
    errors_before_cause=2,
    title=EXPECTED,
    columns=low_and_high("EV", Quantity.PAYOFF, EXPECTED),
)

IBAYES_DECIDE = Function(
    "IBAYES_DECIDE",
    "Gives each action's expected value, its greatest regret, and whether it is Best, Possible or Ruled out.",
    "Regret is the most by which another action's expected value may be higher. An action is `Best` at "
    "regret 0, `Ruled out` when another is better however the unknowns turn out, and otherwise `Possible`. "
    "In a [tree](trees.md), the actions are the branches of the first decision.",
    (RANGE_OR_TREE, PAYOFFS_UNLESS_TREE, LO, HI, GOAL, RISK),
    (
        Example(
            "Should Amy hold, or sell at $12?",
            (AMY, AMY_CHOICES),
            [
                header_of(DECIDE_COLUMNS),
                ["Hold", 15, UNBOUNDED, 0, "Best"],
                ["Sell", 12, 12, UNBOUNDED, "Ruled out"],
            ],
        ),
        Example(
            "Is a repair for 100 cheaper than a 20% chance of paying 1,000?",
            ([[0.8], [0.2]], [["Repair", "Leave"], [100, 0], [100, 1000]], None, None, "min"),
            [
                header_of(DECIDE_COLUMNS),
                ["Repair", 100, 100, 0, "Best"],
                ["Leave", 200, 200, 100, "Ruled out"],
            ],
        ),
        # Suing is worth 0.5 x (600 - 0.2 x 600).
        Example(
            "Settle for 250, or sue and risk an appeal?",
            (APPEAL,),
            [header_of(DECIDE_COLUMNS), ["Settle", 250, 250, 0, "Best"], ["Sue", 240, 240, 10, "Ruled out"]],
        ),
    ),
    per_action(choices.decide),
    lambda answer: headed_table(
        DECIDE_COLUMNS, [(name, *verdict) for name, verdict in zip(*answer, strict=True)]
    ),
    errors_before_cause=1,
    ranks=True,
    form=either(of_tree(lambda tree: PerAction(rollback.action_names(tree), rollback.decide(tree)))),
    title="The options",
    columns=DECIDE_COLUMNS,
    headed=True,
)


def _choose(problem: Problem, rule: str) -> Label:
    index = choices.choose(problem, rule)
    return UNDECIDED if index is None else problem.actions.names[index]


def _choose_in_tree(tree: Tree, rule: str) -> Label:
    names, index = rollback.action_names(tree), rollback.choose(tree, rule)
    return UNDECIDED if index is None else names[index]


def _with_margin(choose: Function) -> Function:
    columns = (*choose.columns, *_MARGIN_COLUMNS)
    return replace(
        choose,
        solve=lambda problem, rule: margins.lead(problem),
        show=lambda lead: headed_table(columns, [lead])[1:],
        errors_before_cause=1,
        form=either(of_tree(lambda tree, rule: rollback.lead(tree))),
        columns=columns,
    )


_RULE_OR_MARGIN = replace(
    RULE, help=f'{RULE.help} "margin": as "certain", with the runner-up.', kind=one_of((*RULES, _MARGIN))
)

IBAYES_CHOOSE = Function(
    "IBAYES_CHOOSE",
    "Gives the name of the action to take, or Undecided.",
    "The first action listed wins a tie, unless the winning score is unbounded: that is `Undecided`. This "
    "fills one cell, so it fails with no cause beside it; `IBAYES_CHECK` gives the cause. With the rule "
    '`"margin"` it fills four: the action that is surely best, its closest rival, and the least and most by '
    "which it is ahead of that rival.",
    (RANGE_OR_TREE, PAYOFFS_UNLESS_TREE, LO, HI, _RULE_OR_MARGIN, GOAL, RISK),
    (
        Example("Is one of Amy's choices surely best?", (AMY, AMY_CHOICES), [["Hold"]]),
        Example(
            "With 30% unknown, which is safest?",
            ([["Valid", 0.2], ["Invalid", 0.5]], AMY_CHOICES, None, None, "cautious"),
            [["Sell"]],
        ),
        Example("By how much does settling beat suing?", (APPEAL, _MARGIN), [["Settle", "Sue", 10, 10]]),
    ),
    _choose,
    ranks=True,
    form=either(with_word(RULE.name, _MARGIN, _with_margin), of_tree(_choose_in_tree)),
    title="The choice",
    columns=(ResultColumn("Choice", role=Role.CHOICE),),
)


IBAYES_BREAKEVEN = Function(
    "IBAYES_BREAKEVEN",
    "Gives the payoff that ???, at its greatest weight, needs to bring the expected value to a target.",
    "`target - m / h`, where `h` is the high weight of `???`, and `m` is the value nearest 0 of "
    "`sum(w * (v - target))` over the named rows. A row per action. It is an error if `???` has no weight. "
    "With ranges of priors it is the payoff nearest `target` at which some allowed priors give `target`.",
    (RANGE, PAYOFFS, _TARGET),
    # 12 - (0.25 x -8 + 0.7 x 8) / 0.05
    (Example("How bad must ??? be to make holding worth only $12?", (AMY, AMY_HOLDS, 12), [[-60]]),),
    per_action(targets.breakeven),
    _column,
    errors_before_cause=1,
    title="Break-even",
    columns=(ResultColumn("Break-even", Quantity.PAYOFF),),
)

IBAYES_TOLERANCE = Function(
    "IBAYES_TOLERANCE",
    "Gives the largest probability of ??? at which an action is still sure to make a target.",
    "`(E - target) / (E - lo)`, where `E` is the low expected value of the named rows alone. It is 0 if "
    "`E < target`, and otherwise 1 if `lo >= target`. A row per action.",
    (
        RANGE,
        PAYOFFS,
        Argument(
            "lo",
            "The worst that ??? may pay, or for costs the most that it may cost: one value, or one per "
            "action.",
            Part.WORST,
        ),
        _TARGET,
        GOAL,
    ),
    # E = 15 / 0.95
    (Example("How much ??? can holding bear, and still make $12?", (AMY, AMY_HOLDS, 0, 12), [[0.24]]),),
    per_action(targets.tolerance),
    _column,
    errors_before_cause=1,
    ranks=True,
    title="Tolerance",
    columns=(ResultColumn("Tolerance", Quantity.CHANCE, End.LOW),),
)
