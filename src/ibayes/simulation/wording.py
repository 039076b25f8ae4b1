"""A simulation's verdict in words, for the page, the command and Python alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ibayes.batch import number_formats
from ibayes.core.beliefs.problem import Attitude
from ibayes.core.decisions.choices import UNDECIDED
from ibayes.plots.notation import AMOUNT, CHANCE, Notation
from ibayes.simulation.sampling import MOST_TRIALS
from ibayes.simulation.study import Study
from ibayes.simulation.weighing import utilities
from ibayes.xlsx.files.text import plain

NO_ANSWER, NO_TARGET = "No answer", "No target to meet"
MET, MISSED = "Target met on average", "Target missed on average"

#: One trial that bears more than this share of an average makes that average unreliable.
_HEAVY_SHARE = 0.05


class Finding(NamedTuple):
    """``answer`` is an action's name or a few words, and ``sentences`` give its grounds."""

    answer: str
    sentences: list[str]
    cautions: list[str]
    #: How likely a wrong model may be before the verdict changes, or nothing if that cannot be said.
    bearable: str = ""

    @property
    def grounds(self) -> list[str]:
        """The sentences, and then the one on a wrong model, if there is one."""
        return list(filter(None, (*self.sentences, self.bearable)))


def amounts(study: Study) -> Notation:
    """How the outputs are written: as the first one's cell shows it, to the digits that tell them apart."""
    own = number_formats.notation(study.plan.book, study.plan.actions[0].cell) or AMOUNT
    return own.fitted(figure for each in study.summaries for figure in (each.mean, each.p10, each.p90))


def measure(attitude: Attitude) -> str:
    """What the actions are judged by."""
    return f"{'risk-adjusted' if attitude.risk else 'expected'} {'cost' if attitude.minimise else 'value'}"


def small(notation: Notation, amount: float) -> str:
    """An amount that may be far smaller than the outputs, such as a margin or an error, with two digits."""
    size = abs(amount) * (100 if notation.percent else 1)
    decimals = min(1 - math.floor(math.log10(size)), 12) if 0 < size < math.inf else 0
    return notation._replace(decimals=max(notation.decimals, decimals)).nearest(amount)


def roughly(notation: Notation, amounts: Sequence[float]) -> list[str]:
    """Figures that the trials fix only roughly, each to the place of the third digit of the largest."""
    largest = max(map(abs, amounts), default=0.0)
    places = 2 - math.floor(math.log10(largest)) if largest >= 1000 else notation.decimals + 2
    return [notation.nearest(round(amount, places)) for amount in amounts]


def notes(study: Study, found: Finding) -> list[str]:
    """The finding's cautions, and the notes on the inputs and on the workbook's formulas."""
    return [
        *found.cautions,
        *(f"{study.plan.inputs[at].name} {words}" for at, words in study.notes),
        *(f"{cell}: {note}" for cell, note in study.formula_notes),
    ]


def failure(study: Study, shown: Sequence[bool] | None = None, cause: str | None = None) -> Finding:
    """The first trial that failed, with its inputs and cause, or what a page may give in their place."""
    first, inputs = study.failed[0], study.plan.inputs
    values = ", ".join(
        f"{each.name}={plain(float(drawn[first]))}"
        for at, (each, drawn) in enumerate(zip(inputs, study.draws, strict=True))
        if shown is None or shown[at]
    )
    given = f", with {values}" if values else ""
    sentences = [
        f"{len(study.failed):,} of {len(study.causes):,} trials failed. Leaving them out would bias the "
        "rest, so there is no verdict.",
        f"The first is trial {first + 1:,}{given}. {cause or study.causes[first]}",
    ]
    return Finding(NO_ANSWER, sentences, [])


def finding(study: Study) -> Finding:
    """The verdict of a study in which no trial failed."""
    words = _Words(study)
    weighing = study.weighing
    if weighing.best:
        answer, sentences = words.settled()
    elif weighing.contender is not None:
        answer, sentences = UNDECIDED, words.too_close()
    else:
        answer, sentences = UNDECIDED, words.model_may_be_wrong()
    return Finding(answer, sentences, words.cautions(), words.bearable())


class _Words:
    def __init__(self, study: Study) -> None:
        self._study, self._weighing, self._notation = study, study.weighing, amounts(study)
        self._stakes, self._is_alone = self._weighing.stakes, len(study.plan.actions) == 1
        self._leader, self._runner_up = self._weighing.leader, self._weighing.runner_up
        self._margin = self._weighing.margins[self._leader, self._runner_up]
        self._measure = measure(self._stakes.attitude)
        self._wrong = f"a {CHANCE.typed(self._stakes.unknown)} chance that the model is wrong"

    def _name(self, at: int) -> str:
        return "the target" if self._is_alone and at else f"“{self._weighing.names[at]}”"

    def _value(self, at: int) -> str:
        verdict = self._weighing.verdicts[at]
        return self._notation.span(verdict.low, verdict.high)

    def _standing(self) -> str:
        first, second = (0, 1) if self._is_alone else (self._leader, self._runner_up)
        if self._is_alone:
            rival = f"a target of {self._notation.typed(self._stakes.target)}"
        else:
            rival = f"{self._value(second)} for {self._name(second)}"
        return f"The {self._measure} of {self._name(first)} is {self._value(first)}, against {rival}."

    def settled(self) -> tuple[str, list[str]]:
        shortfall = self._study.summaries[0 if self._is_alone else self._leader].shortfall
        if self._is_alone and self._stakes.attitude.minimise and not self._stakes.target and shortfall == 1:
            standing = f"The {self._measure} of {self._name(0)} is {self._value(0)}."
            return NO_TARGET, [f"{standing} Any cost misses a target of 0, so give the most it should be."]
        margin, notation = self._margin, self._notation
        size = f"at least {notation.fitted([margin.value]).down(margin.value)}"
        size = size if self._stakes.unknown else small(notation, margin.value)
        allowing = f", allowing for {self._wrong}" * bool(self._stakes.unknown)
        error = f" Its standard error is {small(notation, margin.error)}." * bool(margin.error)
        lead = f"The margin is {size}{allowing}.{error}" if margin.value else "The two tie."
        subject = self._name(0 if self._is_alone else self._leader)
        missing = f" {subject} misses the target in {CHANCE.nearest(shortfall)} of the trials."
        sentences = [f"{self._standing()} {lead}{missing * (0 < shortfall < 1)}"]
        if self._is_alone:
            return MET if 0 in self._weighing.best else MISSED, sentences
        return self._weighing.names[self._leader], sentences

    def too_close(self) -> list[str]:
        margin, needed = self._margin, self._weighing.trials_to_settle()
        doubt = (
            f"The margin of {small(self._notation, margin.value)} is too close to call, since sampling error "
            f"could move it by {small(self._notation, margin.allowance)}."
        )
        remedy = (
            f"About {needed:,} trials should settle it."
            if needed <= MOST_TRIALS
            else f"It would take over {MOST_TRIALS:,} trials to settle, so take the two as equal."
        )
        return [f"{self._standing()} {doubt} {remedy}"]

    def model_may_be_wrong(self) -> list[str]:
        limits, worths = self._stakes.limits, self._weighing.worths
        is_open = not self._stakes.attitude.listed and any(math.isinf(end) for ends in limits for end in ends)
        ending = "Say what each output is then, with lo and hi." if is_open else self._standing()
        return [
            f"If the model is right, {self._name(self._leader)} is ahead of {self._name(self._runner_up)} by "
            f"{small(self._notation, worths[self._leader] - worths[self._runner_up])}. "
            f"With {self._wrong}, that is not certain. {ending}"
        ]

    def cautions(self) -> list[str]:
        """Reasons to doubt the verdict. Where one trial outweighs the rest, the mean may not even exist."""
        found, risk = [], self._stakes.attitude.risk
        for at in range(len(self._study.paid)):
            gains = self._weighing.gains[at]
            pulls = abs(utilities(gains, self._weighing.worths[at], risk))
            if len(np.unique(gains)) > 1000 and pulls.max() > _HEAVY_SHARE * pulls.sum():
                found.append(
                    f"The {self._measure} of {self._name(at)} rests on a few extreme trials, and may change "
                    "with the seed. Give the inputs a Min and a Max, or run more trials."
                )
        return found

    def bearable(self) -> str:
        found = self._weighing.bearable()
        is_too_close = self._weighing.contender is not None and not self._weighing.best
        if found is None or is_too_close:
            return ""
        leader = int(np.argmax(self._weighing.worths))
        subject = self._name(leader)
        holds = (
            f"{self._name(0)} {'misses' if leader else 'meets'} the target"
            if self._is_alone
            else f"{subject} is the best"
        )
        proviso = ", if its rivals are worth what the model says" * found.rivals_keep_value
        if found.chance >= 1:
            return f"{holds} however likely it is that the model is wrong{proviso}."
        most = CHANCE.down(found.chance)
        return f"{holds} while the chance that the model is wrong is at most {most}{proviso}."
