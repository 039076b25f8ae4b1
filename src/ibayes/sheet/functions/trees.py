"""``IBAYES_TREE``, which gives the worth of each branch, or lists the paths."""

from dataclasses import replace
from typing import NamedTuple

from ibayes.core.trees import paths, rollback
from ibayes.core.trees.tree import Tree
from ibayes.sheet.branches import BRANCHES, StatedTree
from ibayes.sheet.cells import Grid
from ibayes.sheet.declare import Argument, Example, Function
from ibayes.sheet.entries import Given
from ibayes.sheet.forms import TREE, either, with_word
from ibayes.sheet.functions.common import one_of
from ibayes.sheet.functions.showing import headed_table
from ibayes.sheet.functions.tree_form import APPEAL, TERMS, built
from ibayes.sheet.result_columns import EXPECTED, Quantity, ResultColumn, Role, header_of, low_and_high

TREE_COLUMNS = (
    ResultColumn("Node", role=Role.NODE),
    ResultColumn("Branch"),
    *low_and_high("EV", Quantity.PAYOFF, EXPECTED),
    ResultColumn("Status", role=Role.STATUS),
)
PATHS_COLUMNS = (
    ResultColumn("Action"),
    ResultColumn("Path"),
    *low_and_high("Total", Quantity.PAYOFF),
    *low_and_high("Chance", Quantity.CHANCE),
)
_BRANCHES = Argument(
    BRANCHES,
    "A row per branch, under the header From, Branch, Chance, Payoff, To, and Cost or Event if you like. A "
    "blank From repeats the one above, and the first is the root. A blank payoff is 0, and a blank To ends "
    "the path.",
    TREE,
)


class RolledBack(NamedTuple):
    """A tree, and a row of worth for each row of its table and for the whole."""

    tree: Tree
    rows: list[rollback.BranchWorth | None]


def _rolled_back(
    stated: StatedTree, lo: Given, hi: Given, goal: Given, risk: Given, _show: str
) -> RolledBack:
    tree = built(stated, lo, hi, goal, risk)
    worths = iter(rollback.roll_back(tree))
    return RolledBack(tree, [*(branch and next(worths) for branch in stated.branches), *worths])


def _by_path(function: Function) -> Function:
    return replace(
        function,
        solve=lambda stated, lo, hi, goal, risk, _show: list(
            paths.path_rows(built(stated, lo, hi, goal, risk))
        ),
        show=lambda rows: headed_table(PATHS_COLUMNS, rows),
        title="Where each path ends",
        columns=PATHS_COLUMNS,
    )


_SHOW = Argument(
    "show",
    '"branches" (the default), or "paths" for a row per path, with its total and its chance.',
    one_of(("branches", "paths")),
    optional=True,
    default="branches",
)
_LAWSUIT: Grid = [
    ["From", "Branch", "Chance", "Payoff", "To"],
    ["Offer", "Settle", "", 200, ""],
    ["", "Sue", "", -50, "Court"],
    ["Court", "Win", 0.5, 600, ""],
    ["", "Lose", 0.4, 0, ""],
]

IBAYES_TREE = Function(
    "IBAYES_TREE",
    "Rolls back a decision tree: gives each branch's expected value, and whether a decision's branch is "
    "Best, Possible or Ruled out.",
    "The rows are level with the table's, and a last row gives the whole tree. A branch's value includes its "
    "own payoff. A node with no chances is a decision, and what a node's chances leave goes to `???`. With "
    '`"paths"`, every later decision takes the branch with the best worst case. [Trees](trees.md) explains '
    "the layout, and the other functions that take a tree.",
    (_BRANCHES, *TERMS.values(), _SHOW),
    (
        # Suing: -50 + 0.5 x 600 + 0.1 x (-100 to 600)
        Example(
            "Settle for 200, or pay 50 to sue, with 10% for a ruling that nobody foresees?",
            (_LAWSUIT, -100, 600),
            [
                header_of(TREE_COLUMNS),
                ["Offer", "Settle", 200, 200, "Ruled out"],
                ["Offer", "Sue", 240, 310, "Best"],
                ["Court", "Win", 600, 600, ""],
                ["Court", "Lose", 0, 0, ""],
                ["Offer", "Whole tree", 240, 310, ""],
            ],
        ),
        Example(
            "How can it end, if a win may be reversed on appeal?",
            (APPEAL, "paths"),
            [
                header_of(PATHS_COLUMNS),
                ["Settle", "Settle", 250, 250, 1, 1],
                ["Sue", "Sue → Win → Upheld", 600, 600, 0.4, 0.4],
                ["Sue", "Sue → Win → Reversed", 0, 0, 0.1, 0.1],
                ["Sue", "Sue → Lose", 0, 0, 0.5, 0.5],
            ],
        ),
    ),
    _rolled_back,
    lambda answer: headed_table(TREE_COLUMNS, answer.rows),
    form=either(with_word(_SHOW.name, "paths", _by_path)),
    errors_before_cause=1,
    title="The tree",
    columns=TREE_COLUMNS,
    headed=True,
)
