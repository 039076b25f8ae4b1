"""``ibayes.simulate``: a simulation's results as DataFrames."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import pandas as pd

from ibayes.api.results import frame
from ibayes.batch.book import Book, Source, open_workbook
from ibayes.batch.workers.spread import Workers
from ibayes.errors import WorkbookError
from ibayes.plots.canvas import show
from ibayes.sheet.functions.decisions import DECIDE_COLUMNS
from ibayes.simulation import saving, wording
from ibayes.simulation.page import curves
from ibayes.simulation.plan import Request, plan
from ibayes.simulation.study import Study
from ibayes.simulation.summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Simulation", "TrialError", "simulate"]

Table: TypeAlias = "pd.DataFrame | Mapping[Any, Any] | Sequence[Any] | str | os.PathLike[str]"
Limit: TypeAlias = float | Literal["listed"] | dict[str, float] | None


class TrialError(WorkbookError):
    """A trial failed, so there is no verdict. ``trials`` has every trial, with each failure's ``cause``."""

    trials: pd.DataFrame


class Simulation:
    """What ``simulate`` gives. All but the verdict and ``decision`` take the model to be right."""

    def __init__(self, study: Study) -> None:
        self._study, found = study, wording.finding(study)
        #: The best action, ``"Undecided"``, or for one output whether the target is met on average.
        self.answer = found.answer
        #: The grounds for the answer, with its margin.
        self.verdict = " ".join(found.grounds)
        #: What looks unintended in the inputs, and any reason to doubt the figures.
        self.notes = wording.notes(study, found)

    def __repr__(self) -> str:
        return "\n".join([self.answer, self.verdict, *self.notes, "", repr(self.summary)])

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial, with every input and output."""
        return _trials(self._study).iloc[:, :-1].astype(float)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each output: its mean and that mean's standard ``error``, its percentiles and chances."""
        names = pd.Index([action.name for action in self._study.plan.actions], name="Output")
        return pd.DataFrame(self._study.summaries, names, list(Summary._fields))

    @cached_property
    def decision(self) -> pd.DataFrame:
        """As ``ibayes.decide`` gives it, but ``Possible`` where sampling error could change a status."""
        weighing = self._study.weighing
        return frame(
            DECIDE_COLUMNS, [(n, *each) for n, each in zip(weighing.names, weighing.verdicts, strict=True)]
        )

    @cached_property
    def information(self) -> "pd.Series[float]":
        """The worth of knowing each input before choosing. With one output, its rival is the target."""
        names = pd.Index([each.name for each in self._study.plan.inputs], name="Input")
        return pd.Series([each.value for each in self._study.influences], names, float)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each output's chance of being at or below any amount."""
        return show(curves(self._study), ax)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the page (.html), or the trials (.csv or .xlsx)."""
        saving.check(self._study.plan, path)
        saving.save(self._study, path)


def _trials(study: Study) -> pd.DataFrame:
    return pd.DataFrame({column.heading: column.values for column in study.columns()})


def simulate(
    book: "Book | Source",
    inputs: "Table | None" = None,
    outputs: Sequence[str] | str | None = None,
    *,
    trials: int | None = None,
    seed: int | None = None,
    target: float | None = None,
    goal: Literal["max", "min"] | None = None,
    risk: float | None = None,
    unknown: float | None = None,
    lo: Limit = None,
    hi: Limit = None,
    correlations: "Table | None" = None,
    executor: Executor | None = None,
) -> Simulation:
    """Draw a workbook's uncertain inputs many times, and say which of its outputs is the best.

    Parameters
    ----------
    book
        A ``Book``, which is left as it is, or the path of a workbook.
    inputs
        A row for each uncertain cell, with ``Input`` and one set of columns: ``P10``, ``P50``, ``P90``;
        ``Min``, ``Likely``, ``Max``; ``Min``, ``Max``; ``Mean``, ``SD``; ``Successes``, ``Failures``; or
        ``Chance``. It is a DataFrame, a dict from each input to its figures, or a file. By default it is the
        workbook's table named ``uncertain``.
    outputs
        The cells with what each rival action pays. By default they are the range named ``outcomes``.
    trials, seed
        10,240 and 0 by default. The seed also draws the model's own ``RAND``.
    target
        The amount not to fall short of, which is 0 by default.
    goal, risk
        As in ``ibayes.decide``.
    unknown, lo, hi
        The chance that the model itself is wrong, and the least and most that each output is then: a number,
        a dict by output, or for ``lo`` the word ``"listed"``.
    correlations
        Rank correlations: a dict from pairs of inputs, or a table. By default it is the workbook's table
        named ``correlations``, if it has one.
    executor
        Where to calculate, if not on this machine's cores.

    Raises
    ------
    InputError
        For a fault in the arguments, before any trial is run.
    TrialError
        If any trial fails. The message gives that trial's inputs.
    """
    own = book.snapshot().open() if isinstance(book, Book) else open_workbook(book)
    request = Request(inputs, outputs, trials, seed, target, goal, risk, unknown, lo, hi, correlations)
    study = Study(plan(own, request), Workers(executor))
    if study.failed:
        error = TrialError(" ".join(wording.failure(study).sentences))
        error.trials = _trials(study)
        raise error
    return Simulation(study)
