"""A simulation as one web page, and the tables that the command prints too."""

from collections.abc import Sequence
from itertools import chain
from pathlib import PurePath

import numpy as np

from ibayes.batch import number_formats
from ibayes.core.decisions.choices import BEST, POSSIBLE, RULED_OUT
from ibayes.errors import WorkbookError
from ibayes.plots.canvas import BLUE, ORANGE, SILVER, TEAL
from ibayes.plots.notation import AMOUNT, CHANCE, Notation, as_typed
from ibayes.plots.profiles import Curve, Profile
from ibayes.plots.strips import Ranges, Strip, Tornado
from ibayes.report.gate import Gate
from ibayes.report.layout import Page, PageCell, Section, Verdict
from ibayes.report.named import in_words
from ibayes.sheet.cells import Grid
from ibayes.sheet.values import is_word
from ibayes.simulation import wording
from ibayes.simulation.distributions import EVENT, RATE
from ibayes.simulation.inputs import UncertainInput
from ibayes.simulation.plan import Plan
from ibayes.simulation.study import Study
from ibayes.xlsx.address import Area

_HIDDEN = "A hidden input"
_MOST_INPUTS_CHARTED = 15
_POINTS_IN_A_CURVE = 200
_COLOURS = {BEST: TEAL, POSSIBLE: ORANGE, RULED_OUT: SILVER}
_LOOKS = {BEST: "good", POSSIBLE: "open", RULED_OUT: "out"}
_TERMS = {
    "P10 to P90": "is the range that the result falls in, in eight trials out of ten.",
    "±": "is the standard error: about how far a mean would move if the trials were drawn again.",
    "Worth knowing": "is the most that it can pay to learn that input exactly before choosing.",
}


def check(plan: Plan) -> None:
    """A page is forwarded without its workbook, and is all about the outputs, so none may be hidden."""
    gate = Gate(plan.book)
    for action in plan.actions:
        is_hidden = any(gate.is_hidden(Area.at(cell)) for cell in (action.cell, action.label) if cell)
        if is_hidden or (action.label and gate.words(action.name) != action.name):
            raise WorkbookError(
                f"The output {action.name} is in a hidden sheet, row or column, and a page would show it. "
                "Unhide it, or leave it out of the outputs."
            )


def page(study: Study) -> bytes:
    """The page as an HTML file."""
    plan, gate = study.plan, Gate(study.plan.book)
    shown = [_is_shown(plan, gate, each) for each in plan.inputs]
    names = [in_words(each.name) if seen else _HIDDEN for each, seen in zip(plan.inputs, shown, strict=True)]
    source = PurePath(plan.book.name)
    found = _failure(study, gate, shown) if study.failed else wording.finding(study)
    made = Page(gate.text("question") or in_words(source.stem), source.name, _verdict(study, found))
    if not study.failed:
        made.subtitle, made.terms = _subtitle(study, gate), _TERMS
        sections = (
            _outputs(study),
            _curves(study),
            _tornado(study, names),
            _information(study, names),
            _wrong(study, found.bearable),
        )
        made.results = list(filter(None, sections))
    made.inputs = list(filter(None, (_inputs(plan, shown), _pairs(plan, gate, names), _run(plan))))
    made.notes = [f"{names[at]} {words}" for at, words in study.notes if shown[at]]
    made.notes += (": ".join(gate.issue(note)) for note in study.formula_notes)
    made.notes += gate.notes
    return made.to_bytes()


def _is_shown(plan: Plan, gate: Gate, uncertain: UncertainInput) -> bool:
    """Whether the gate passes the name and the figures in its row. A hidden remark does not matter."""
    if uncertain.row is None:
        return True
    typed, passed = (
        chain.from_iterable(grid) for grid in (plan.book.read(uncertain.row), gate.read(uncertain.row))
    )
    held_back = (cell for cell, seen in zip(typed, passed, strict=True) if cell != seen)
    return all(is_word(cell) and plan.book.spelled(str(cell)) != uncertain.name for cell in held_back)


def _failure(study: Study, gate: Gate, shown: Sequence[bool]) -> wording.Finding:
    """A cause may quote any cell behind the outputs, so it is left out if the workbook hides any."""
    book = study.plan.book
    hides = any(gate.is_hidden(book.calculation.used(sheet)) for sheet in range(len(book.sheet_names)))
    cause = "Hidden cells may be involved, so only the command gives the cause." if hides else None
    return wording.failure(study, shown, cause)


def _verdict(study: Study, found: wording.Finding) -> Verdict:
    if study.failed:
        return Verdict("failed", found.answer, found.sentences)
    is_open = found.cautions or not study.weighing.best or found.answer in (wording.MISSED, wording.NO_TARGET)
    return Verdict(
        "open" if is_open else "settled", in_words(found.answer), found.sentences, cautions=found.cautions
    )


def _subtitle(study: Study, gate: Gate) -> str:
    stakes, notation = study.plan.stakes, wording.amounts(study)
    unit, risk = gate.text("unit") if study.plan.book.is_template else "", stakes.attitude.risk
    parts = [
        f"Amounts are in {unit}." * bool(unit),
        "Less is better." if stakes.attitude.minimise else "More is better.",
        f"The target is {notation.typed(stakes.target)}.",
        f"The risk tolerance is {notation.typed(risk)}." if risk else "",
    ]
    return " ".join(filter(None, parts))


def summary_rows(study: Study) -> Grid:
    """A header, and a row of text for each output."""
    notation, is_alone = wording.amounts(study), len(study.plan.actions) == 1
    header = ["Output", "Mean", "Standard error", "P10 to P90", "Misses the target", "Is the best"]
    rows = [
        [
            action.name,
            notation.nearest(each.mean),
            wording.small(notation, each.error),
            _from_and_to(notation, each.p10, each.p90),
            *map(CHANCE.nearest, (each.shortfall, each.chance_best)),
        ]
        for action, each in zip(study.plan.actions, study.summaries, strict=True)
    ]
    return [row[: len(header) - is_alone] for row in (header, *rows)]


def _from_and_to(notation: Notation, first: float, last: float) -> str:
    rough = wording.roughly(notation, [first, last])
    is_narrow = abs(last - first) < abs(last) / 50
    return " to ".join(dict.fromkeys(map(notation.nearest, (first, last)) if is_narrow else rough))


def information_rows(study: Study, names: Sequence[str]) -> Grid:
    """A header, and a row of text for each input, from the one that is most worth knowing."""
    values = [each.value for each in study.influences]
    worths = wording.roughly(wording.amounts(study).fitted([max(values, default=0.0)]), values)
    return [["Input", "Worth knowing"], *([names[at], worths[at]] for at in _by_worth(study))]


def _by_worth(study: Study) -> list[int]:
    return sorted(range(len(study.influences)), key=lambda at: -study.influences[at].value)


def _table(title: str, rows: Grid, remark: str = "") -> Section:
    """The first column is names, and the others figures."""
    header, *body = (
        [PageCell(str(cell), "number" * bool(at)) for at, cell in enumerate(row)] for row in rows
    )
    return Section(title, header, body, remark)


def _if_right(study: Study) -> str:
    return "if the model is right" * bool(study.plan.stakes.unknown)


def _outputs(study: Study) -> Section:
    rows, notation = summary_rows(study), wording.amounts(study)
    section = _table("The options", [[*row[:2], *row[3:]] for row in rows], _if_right(study))
    section.rows = [
        [name, mean._replace(under=f"± {row[2]}" if each.error else ""), *others]
        for (name, mean, *others), row, each in zip(section.rows, rows[1:], study.summaries, strict=True)
    ]
    is_alone = len(study.plan.actions) == 1
    strips = tuple(
        Strip("", "", each.p10, each.p90, BLUE if is_alone else _COLOURS[verdict.status], each.mean)
        for each, verdict in zip(study.summaries, study.weighing.verdicts, strict=False)
    )
    section.strips = Ranges("P10 to P90", strips, notation.percent, mark=study.plan.stakes.target)
    section.notes = ["A bar runs from P10 to P90, a ring is the mean, and the dark line is the target."]
    return section


def curves(study: Study) -> Profile:
    """Each output's chance of being at or below an amount, without its most extreme trials."""
    chances = (np.arange(_POINTS_IN_A_CURVE) + 0.5) / _POINTS_IN_A_CURVE
    lines = []
    for action, paid in zip(study.plan.actions, study.paid, strict=True):
        amounts = np.unique(np.quantile(paid, chances, method="inverted_cdf"))
        at_most = (*(np.searchsorted(np.sort(paid), amounts[:-1], side="right") / len(paid)).tolist(), 1.0)
        lines.append(Curve(action.name, tuple(amounts.tolist()), at_most, at_most))
    return Profile(tuple(lines), study.plan.stakes.target, wording.amounts(study))


def _curves(study: Study) -> Section:
    return Section("The risk profile", remark=_if_right(study), drawing=curves(study))


def _tornado(study: Study, names: Sequence[str]) -> Section | None:
    weighing, notation, plan = study.weighing, wording.amounts(study), study.plan
    if not plan.inputs:
        return None
    if len(plan.actions) == 1:
        title, subject = f"What moves {weighing.names[0]}", "Its mean"
    else:
        leader, rival = (weighing.names[at] for at in (weighing.leader, weighing.runner_up))
        title, subject = f"What moves {leader} against {rival}", f"The mean of {leader} less {rival}"
    order = sorted(range(len(names)), key=lambda at: -np.ptp(study.influences[at].swing))[
        :_MOST_INPUTS_CHARTED
    ]
    rows, strips = [["Input", "From P10 to P90", "Mean, from and to"]], []
    for at in order:
        (_, ends, swing), each = study.influences[at], plan.inputs[at]
        own = _notation(plan, each).fitted(ends)
        span = "no to yes" if each.chance is not None else " to ".join(map(own.nearest, ends))
        rows.append([names[at], span * (names[at] != _HIDDEN), _from_and_to(notation, *swing)])
        strips.append(Strip("", "", *swing))
    section = _table(title, rows, _if_right(study))
    section.strips = Tornado(title, tuple(strips), notation.percent, centre=float(weighing.contrast.mean()))
    section.notes = [
        f"{subject}, when one input is low (orange) or high (blue) and the others stay uncertain."
    ]
    section.notes += _more_inputs(len(names))
    return section


def _information(study: Study, names: Sequence[str]) -> Section | None:
    if not names:
        return None
    title, order = "What is worth finding out first", _by_worth(study)[:_MOST_INPUTS_CHARTED]
    if not study.influences[order[0]].value:
        return Section(title, notes=["No one input was found to be worth knowing, within sampling error."])
    section = _table(title, information_rows(study, names)[: 1 + len(order)], _if_right(study))
    strips = tuple(Strip("", "", 0.0, study.influences[at].value) for at in order)
    section.strips = Ranges(title, strips, wording.amounts(study).percent)
    section.notes = _more_inputs(len(names))
    return section


def _more_inputs(count: int) -> list[str]:
    return [f"These are the first {_MOST_INPUTS_CHARTED} of {count} inputs."] * (count > _MOST_INPUTS_CHARTED)


def _wrong(study: Study, bearable: str) -> Section | None:
    """What the actions are worth once a wrong model or a risk tolerance is allowed for."""
    stakes, weighing, notation = study.plan.stakes, study.weighing, wording.amounts(study)
    if not (stakes.unknown or stakes.attitude.risk or bearable):
        return None
    has_limits = stakes.unknown or bearable
    rows = [
        [
            "Output",
            "If the model is wrong",
            f"{wording.measure(stakes.attitude).capitalize()}, all told",
            "Status",
        ]
    ]
    for name, ends, verdict in zip(weighing.names, stakes.limits, weighing.verdicts, strict=False):
        then = "like some mix of the trials" if stakes.attitude.listed else notation.span(*ends)
        rows.append([name, then, notation.span(verdict.low, verdict.high), verdict.status])
    kept = [0, *[1] * bool(has_limits), 2, *[3] * (len(study.plan.actions) > 1)]
    section = _table(
        "If the model itself is wrong" if has_limits else "Allowing for risk",
        [[row[at] for at in kept] for row in rows],
        f"a chance of {CHANCE.typed(stakes.unknown)}" * bool(stakes.unknown),
    )
    section.rows = [
        [name, *(cell._replace(look=f"number {_LOOKS.get(cell.text, '')}") for cell in figures)]
        for name, *figures in section.rows
    ]
    section.notes = [bearable] * bool(bearable)
    return section


def _notation(plan: Plan, uncertain: UncertainInput) -> Notation:
    return number_formats.notation(plan.book, uncertain.cell) or AMOUNT


def _inputs(plan: Plan, shown: Sequence[bool]) -> Section | None:
    rows = []
    for each in (each for each, seen in zip(plan.inputs, shown, strict=True) if seen):
        shape, figures, _ = each.distribution
        notation = CHANCE if shape is EVENT else AMOUNT if shape is RATE else _notation(plan, each)
        stated = ", ".join(f"{name} {notation.typed(figure)}" for name, figure in figures.items())
        rows.append(list(map(PageCell, (in_words(each.name), shape.name, stated))))
    header = list(map(PageCell, ("Input", "Distribution", "As stated")))
    return Section("What is uncertain", header, rows) if rows else None


def _pairs(plan: Plan, gate: Gate, names: Sequence[str]) -> Section | None:
    seen = (
        pair for pair in plan.pairs if pair.row is None or gate.read(pair.row) == plan.book.read(pair.row)
    )
    rows = [[f"{names[pair.first]} and {names[pair.second]}", as_typed(pair.correlation)] for pair in seen]
    return _table("What moves together", [["Inputs", "Rank correlation"], *rows]) if rows else None


def _run(plan: Plan) -> Section:
    return _table(
        "The trials", [["Setting", "Value"], ["Trials", f"{plan.design.trials:,}"], ["Seed", str(plan.seed)]]
    )
