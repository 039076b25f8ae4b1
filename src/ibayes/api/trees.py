"""The Python twin of ``IBAYES_TREE``."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import nan
from typing import TYPE_CHECKING, Any

from ibayes.api.arguments import Goal, Limit, Records
from ibayes.api.explaining import twin_of
from ibayes.api.records import branches_of
from ibayes.api.results import frame
from ibayes.api.stating import solve
from ibayes.core.trees.tree import Tree
from ibayes.errors import InputError
from ibayes.sheet.functions.trees import (
    IBAYES_TREE,
    PATHS_COLUMNS,
    TREE_COLUMNS,
    RolledBack,
)

if TYPE_CHECKING:
    import pandas as pd

    from ibayes.plots.canvas import Chart

__all__ = ["tree"]


@twin_of(IBAYES_TREE)
def tree(
    branches: Records,
    lo: Limit = None,
    hi: Limit = None,
    goal: Goal = None,
    risk: float | None = None,
    show: str = "branches",
) -> "pd.DataFrame":
    """A decision tree rolled back, indexed by node and branch.

    ``branches`` is records with ``From`` and ``Branch``, and any of ``Chance``, ``Payoff``, ``To``, ``Cost``
    and ``Event``.
    """
    answer = solve(IBAYES_TREE, branches_of(branches), lo, hi, goal, risk, show)
    if not isinstance(answer, RolledBack):
        return frame(PATHS_COLUMNS, answer, keys=2)
    rows = [*filter(None, answer.rows)]
    drawing = partial(_drawn, answer.tree, rows)
    return frame(TREE_COLUMNS, with_nan(rows), drawing, keys=2)


def _drawn(tree: Tree, worths: Sequence[Sequence[Any]]) -> "Chart":
    from ibayes.plots import trees

    if len(tree.branches) > trees.MOST_BRANCHES:
        raise InputError(f"A drawing holds at most {trees.MOST_BRANCHES} branches. Read the table instead.")
    return trees.decision_tree(
        tree.branches, [row[2:] for row in worths[:-1]], tree.limits, tree.attitude.minimise
    )


def with_nan(rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    """The rows with NaN for each empty cell, as a frame has it."""
    return [[nan if value is None else value for value in row] for row in rows]
