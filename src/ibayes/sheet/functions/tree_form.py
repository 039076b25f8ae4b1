"""The form in which a function takes a tree in place of priors, and the tree that such a call states."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from ibayes.core.beliefs.problem import Attitude
from ibayes.core.trees.tree import Tree
from ibayes.errors import InputError, figure, impossible
from ibayes.sheet import entries
from ibayes.sheet.action_headers import says_cost
from ibayes.sheet.branches import BRANCHES, StatedTree, is_tree, read_branches
from ibayes.sheet.cells import Grid, Value, as_grid
from ibayes.sheet.declare import GOALS, LISTED, Argument, Function, Part, Single, Whole
from ibayes.sheet.entries import Given
from ibayes.sheet.forms import TREE, Form, suited
from ibayes.sheet.functions.common import GOAL, PAYOFFS, RANGE, RISK
from ibayes.sheet.settings import placed
from ibayes.sheet.statement import is_listed, minimise, named_limit, read_single, risk_tolerance
from ibayes.sheet.values import quote

RANGE_OR_TREE = replace(RANGE, help=f"{RANGE.help} Or a tree's branches, as IBAYES_TREE takes them.")
PAYOFFS_UNLESS_TREE = replace(PAYOFFS, help=f"{PAYOFFS.help} Blank for a tree.", optional=True)

#: A lawsuit in which a win may be reversed on appeal.
APPEAL: Grid = [
    ["From", "Branch", "Chance", "Payoff", "To"],
    ["Offer", "Settle", "", 250, ""],
    ["", "Sue", "", 0, "Court"],
    ["Court", "Win", 0.5, 600, "Appeal"],
    ["", "Lose", 0.5, 0, ""],
    ["Appeal", "Upheld", 0.8, 0, ""],
    ["", "Reversed", 0.2, -600, ""],
]


def _as_given(value: Any) -> Any:
    return value


#: The arguments that go into a tree. They are read together, since their units must agree with its own.
TERMS = {
    "lo": Argument(
        "lo",
        'The least that ??? pays, from any node on. Blank means no limit. "listed" means that it pays like '
        "some mix of that node's other branches.",
        Single(_as_given, (LISTED,)),
        optional=True,
    ),
    "hi": Argument(
        "hi",
        "The most that ??? pays, from any node on. Blank means no limit.",
        Single(_as_given),
        optional=True,
    ),
    "goal": replace(GOAL, kind=Single(_as_given, GOALS, numeric=False)),
    "risk": replace(RISK, kind=Single(_as_given)),
}


def built(stated: StatedTree, lo: Given, hi: Given, goal: Given, risk: Given, target: Given = None) -> Tree:
    """The tree, from its table and its ``TERMS``. A ``target`` is only checked to be in the same unit."""
    listed = is_listed(lo)
    low, high = named_limit("lo", None if listed else lo, -inf), named_limit("hi", hi, inf)
    if listed and high < inf:
        raise InputError('lo is "listed", which sets both limits. Leave hi blank.', argument="hi")
    if low > high or low == inf or high == -inf:
        reason = f"no payoff lies between {figure(low)} and {figure(high)}. Put the least in lo."
        raise impossible(reason, "lo and hi")
    attitude = Attitude(minimise(goal), risk_tolerance(risk), listed)
    _check_goal(stated, goal, attitude)
    if str in map(type, (*stated.amounts, lo, hi, risk, target)):
        amounts = {"lo": [lo], "hi": [hi], "risk": [risk], "target": [target]}
        entries.check_units(stated.amounts, BRANCHES, amounts)
    return Tree([*filter(None, stated.branches)], (low, high), attitude)


def _check_goal(stated: StatedTree, goal: Given, attitude: Attitude) -> None:
    if (header := stated.unclear_header) is not None and goal is None:
        sign = "as costs" if says_cost(header) else f"{quote(header)}, which does not say which way is better"
        reason = f'the payoffs are headed {sign}. Give "min" if less is better, or "max" if more is.'
        raise InputError(reason, argument="goal")
    if stated.is_net and attitude.minimise:
        raise InputError(
            'it is "min", but Cost is taken off Payoff, so more is better. Leave goal blank; or, if both '
            "columns are costs, add them together.",
            argument="goal",
        )


def _check_blank(name: str, value: Any, has_target: bool) -> None:
    if value is not None and not (
        isinstance(value, (str, list, tuple))
        and all(cell in (None, "") for row in as_grid(value) for cell in row)
    ):
        remedy = (
            "The target goes third, as in (A1:E7, , 100)."
            if has_target
            else 'A setting can go anywhere by its name, as in "lo -100".'
        )
        raise InputError(
            f"a tree has its own chances and payoffs, so leave this blank. {remedy}", argument=name
        )


def of_tree(solve: Callable[..., Any], *, with_table: bool = False, **changes: Any) -> Form:
    """The form of a function whose ``range`` is a tree, and whose other tables are blank.

    ``solve`` takes the ``Tree``; then its table, if ``with_table``; then any ``target`` or ``rule``.
    ``changes`` are what else differs from the function's usual declaration.
    """

    def declare(function: Function) -> Function:
        others = function.arguments[1:]
        tables = [each.name for each in others if isinstance(each.kind, Part) and each.name not in TERMS]
        own = [each for each in others if isinstance(each.kind, Single)]

        def solved(table: StatedTree, *values: Any) -> Any:
            given = {argument.name: value for argument, value in zip(others, values, strict=True)}
            for name in tables:
                _check_blank(name, given.pop(name), "target" in given)
            settings = [read_single(argument, _as_given, given[argument.name]) for argument in own]
            tree = built(table, *map(given.get, (*TERMS, "target")))
            return solve(tree, table, *settings) if with_table else solve(tree, *settings)

        def unread(argument: Argument) -> Argument:
            if isinstance(argument.kind, Single):
                # A missing target is refused later, once it is known not to stand in a table's place.
                return replace(argument, kind=argument.kind._replace(read=_as_given), optional=True)
            return TERMS.get(argument.name) or replace(argument, kind=Whole(_as_given), optional=True)

        first = replace(function.arguments[0], kind=TREE)
        return replace(function, arguments=(first, *map(unread, others)), solve=solved, **changes)

    return Form(lambda values: bool(values) and is_tree(values[0]), declare)


def tree_of(function: Function, arguments: Sequence[Value]) -> Tree | None:
    """The tree that a call in cells states, if it states one. A faulty call raises its error."""
    form = suited(function, arguments)
    if form.arguments[0].kind != TREE:
        return None
    values = zip(form.arguments, placed(form, arguments), strict=True)
    given = {argument.name: entries.single(value) for argument, value in values if argument.name in TERMS}
    return built(read_branches(arguments[0]), *map(given.get, TERMS))
