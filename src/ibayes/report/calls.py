"""What a workbook's ibayes formulas give its page, each by its function's declaration."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ibayes.batch.book import Book
from ibayes.core.beliefs.problem import Label, spelt
from ibayes.core.trees.branches import Branch
from ibayes.errors import InputError
from ibayes.plots.charts import TypedTree
from ibayes.plots.columns import Meanings, described, label, plainly
from ibayes.plots.notation import Notation, as_percent
from ibayes.report import findings, named, sections
from ibayes.report.call_results import MOST_CALLS, CallResult, MadeCall, call_results
from ibayes.report.findings import Finding
from ibayes.report.formats import formatted
from ibayes.report.gate import Gate
from ibayes.report.labels import Labels
from ibayes.report.layout import PageCell
from ibayes.report.sections import LISTING_ROLES, ResultTable
from ibayes.sheet.cells import CellError, Grid
from ibayes.sheet.functions import FUNCTIONS
from ibayes.sheet.functions.counts import SUCCESSION_DECIDE
from ibayes.sheet.functions.decisions import PerAction
from ibayes.sheet.remainder import remainder_caution
from ibayes.sheet.result_columns import End, Quantity, ResultColumn, Role, header_of
from ibayes.sheet.values import read_number
from ibayes.xlsx.address import Area


@dataclass
class Calls:
    findings: list[Finding] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    #: For each single figure or range: its name, itself and where it is from.
    figures: list[list[PageCell]] = field(default_factory=list)
    #: Those that decide something come first.
    tables: list[ResultTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The addresses of the results that hold an error.
    erring: list[str] = field(default_factory=list)
    #: The defined names whose cells are among these results, or are withheld with them.
    names: set[str] = field(default_factory=set)


class CallReader:
    """``names`` are those of results. A call that has one is titled by it."""

    def __init__(self, book: Book, gate: Gate, labels: Labels, names: Sequence[str]) -> None:
        self._book, self._gate, self._labels = book, gate, labels
        self._names: Mapping[Area, str] = {book.area(name): name for name in names}
        self._found = Calls()

    def read(self) -> Calls:
        found, (results, has_more) = self._found, call_results(self._book)
        found.notes += [f"Only the first {MOST_CALLS:,} ibayes formulas were read."] * has_more
        failures = self._book.calculation.calculate().failures
        for result in results:
            cells = self._book.read(result.area)
            if any(isinstance(cell, CellError) for row in cells for cell in row):
                found.erring.append(f"{self._place(result).rpartition('!')[0]}!{result.area.a1}")
            # The top of the page says why a call failed. A column of counts may have failed only in part.
            has_failed = result.area.corner in failures and not (
                result.function and result.function.broadcasts
            )
            is_failure = has_failed or all(isinstance(row[0], CellError) for row in cells)
            if not (is_failure or self._gate.withholds(result.area)):
                self._add(result, cells)
        found.tables.sort(key=lambda table: not table.has(Role.STATUS, Role.AFTER))
        return found

    def _place(self, result: CallResult) -> str:
        return self._book.workbook.address(result.area.corner)

    def _add(self, result: CallResult, cells: Grid) -> None:
        found, table = self._found, self._table(result, cells)
        found.names.update(filter(None, [self._names.get(result.area)]))
        if table.has(Role.CAUTION):
            found.cautions += (plainly(label(row[0])) for row in table.rows if row[0] != "OK")
            return
        for each in result.calls[-1:]:
            if caution := remainder_caution(each.function, each.arguments, cells):
                found.cautions.append(plainly(self._gate.words(caution)))
        # A formula around the call may have left options out, so only the call's own result decides.
        if result.root and (finding := findings.of_table(table, label(result.setting("rule")))):
            found.findings.append(finding._replace(source=f"{table.title} ({self._place(result)})"))
        # Every form of such a function lists inputs, as a tree's paths do.
        usual = (FUNCTIONS[each.function.name] for each in result.calls)
        is_listing = any(column.role in LISTING_ROLES for function in usual for column in function.columns)
        if is_listing and self._gate.withholds_listing(result.area):
            found.names.update(name for area, name in self._names.items() if area.overlap(result.area))
            return
        if len(table.rows) == 1 and len(table.columns(table.rows)) == 1:
            found.figures.append(_figure(table, result))
        else:
            found.tables += [table, *_curve(result)]

    def _table(self, result: CallResult, cells: Grid) -> ResultTable:
        """``cells`` have not passed the gate, and only tell the result's layout."""
        area, function, meanings = result.area, result.function, _meanings(result, cells)
        if function is None or not meanings:
            table = named.plain_table(self._book, self._gate, self._labels, area)
            return replace(
                table,
                title=self._title(result, is_figure=area.size == 1)
                or (function.title if function and result.root else "Result"),
                remark=self._place(result),
            )
        grid, headers = self._gate.read(area), header_of(function.columns)
        rows: Grid
        notations: dict[int, Notation]
        if _runs_across(cells, headers, is_headed=function.headed):
            rows, notations = list(zip(*grid, strict=True))[function.headed :], {}
        else:
            first = int(function.headed or (list(cells[0]) == headers and area.height > 1))
            rows, notations = formatted(self._book, area._replace(top=area.top + first), grid[first:])
            if any(column.role is Role.STEP for column in meanings):
                meanings = described(function.columns, grid[0])
        has_risk = any(each.setting("risk") is not None for each in result.calls)
        is_figure = len(rows) == 1 and (
            len(meanings) == 1 or (len(meanings) == 2 and meanings[0].end is End.LOW)
        )
        title = self._title(result, is_figure=is_figure) or function.title
        table = ResultTable(
            sections.value_word(title, has_risk=has_risk),
            meanings,
            rows,
            self._place(result),
            notations,
            has_risk,
        )
        if table.has(Role.INPUT):
            return _with_spreads(table, result.calls[-1], cells)
        if table.has(Role.NODE) and result.root:
            tree = result.calls[-1].answer().tree
            table.tree = TypedTree(
                masked_branches(self._gate, tree.branches), tree.limits, tree.attitude.minimise
            )
        elif not (function.headed or is_figure or table.has(Role.CAUTION)):
            table = named.with_labels(table, self._row_names(result, len(rows)))
        return table

    def _title(self, result: CallResult, *, is_figure: bool) -> str:
        area, labels = result.area, self._labels
        if area in self._names:
            return named.in_words(self._names[area])
        if is_figure:
            return labels.of_figure(area)
        has_headings = area.width > 1 and labels.above(area)
        title = labels.title(area._replace(top=area.top - 1) if has_headings else area)
        return title if title or area.height > 1 else labels.of_figure(area)

    def _row_names(self, result: CallResult, count: int) -> list[str]:
        """The actions' names, or else the labels beside the counts that it is made from, or its own."""
        area, counts = result.area, result.first_argument
        if result.calls and not result.calls[-1].function.broadcasts:
            answer = result.calls[-1].answer()
            if isinstance(answer, PerAction):
                names = [self._gate.words(spelt(name)) for name in answer.names]
                is_numbered = all(name == f"Action {at}" for at, name in enumerate(names, 1))
                return (self._labels.left(area) if is_numbered else []) or names
        labels_of = self._labels.left if counts and counts.width == 1 else self._labels.above
        if counts and counts.size == count > 1 and len(names := labels_of(counts)) == count:
            return names
        if count != area.height:  # It runs across.
            return self._labels.above(area) or [f"Column {at}" for at in range(1, count + 1)]
        return named.row_names(self._labels, area)


def _figure(table: ResultTable, result: CallResult) -> list[PageCell]:
    """One value or range, with what it is called, and then what it is and where."""
    (column,) = table.columns(table.rows)
    kind = result.function.title if result.root and result.function else ""
    kind = column.title if result.setting("level") else sections.value_word(kind, has_risk=table.has_risk)
    about = ", ".join(filter(None, (kind * (kind != table.title), table.remark)))
    return [PageCell(table.title), sections.figure(column.words()[0]), PageCell(about, "place")]


def _meanings(result: CallResult, cells: Grid) -> list[ResultColumn]:
    """Empty if the formula has worked on the function's result, unless it has kept the whole header."""
    function = result.function
    if function is None:
        return []
    declared, headers = function.columns, header_of(function.columns)
    if not result.root:
        is_whole = function.headed and list(cells[0][: len(headers)]) == headers and len(cells) > 1
        return list(declared) if is_whole else []
    if function.headed and min(len(cells), len(cells[0])) < min(
        2, len(headers)
    ):  # A fixed array cut it short.
        return []
    if function.headed:
        across = _runs_across(cells, headers, is_headed=True)
        return described(declared, [row[0] for row in cells] if across else cells[0])
    if len(declared) == 1:  # A whole table of one quantity is shown as any table of the user's is.
        return list(declared) if 1 in (len(cells), len(cells[0])) else []
    return list(_with_level(declared, result)) if len(declared) in (len(cells[0]), len(cells)) else []


def _runs_across(cells: Grid, headers: Sequence[str], *, is_headed: bool) -> bool:
    """Whether the result has a row for each declared column, as it does for inputs that run across."""
    if is_headed:
        return len(headers) > 1 and [row[0] for row in cells[: len(headers)]] == headers
    return len(cells) == len(headers) != len(cells[0])


def _with_level(declared: Meanings, result: CallResult) -> Iterator[ResultColumn]:
    """A range of a count function holds only so surely, which its title must say."""
    level, side = result.setting("level"), label(result.setting("side")).strip().lower()
    with suppress(InputError):
        level = read_number(level) if isinstance(level, str) else level
    words = f"{as_percent(level)} sure" if isinstance(level, float) else "at the level given for each"
    words += ", one-sided" * (side in ("lower", "upper"))
    has_level = result.function and any(argument.name == "level" for argument in result.function.arguments)
    for column in declared:
        yield column._replace(title=f"{column.title}, {words}") if column.end and has_level else column


def _with_spreads(table: ResultTable, flip: MadeCall, cells: Grid) -> ResultTable:
    """The cells of a flip do not say whether its input is a chance or a payoff, but its answer does."""
    spreads = {row.input: row.spread for row in flip.answer()}
    if not all(row[0] in spreads for row in cells[1:]):
        return replace(table, meanings=[column._replace(role=None) for column in table.meanings])
    return replace(
        table, rows=[(*row, spreads[raw[0]]) for row, raw in zip(table.rows, cells[1:], strict=True)]
    )


def masked_branches(gate: Gate, branches: Iterable[Branch]) -> list[Branch]:
    """With masks over any hidden names. A tree with hidden numbers is not to be drawn at all."""

    def masked(name: Label) -> str | None:
        return None if name is None else gate.words(spelt(name))

    return [
        each._replace(
            node=masked(each.node), name=masked(each.name), to=masked(each.to), event=masked(each.event)
        )
        for each in branches
    ]


def _curve(result: CallResult) -> list[ResultTable]:
    """A decision from counts also knows what each number of further trials would gain."""
    is_decision = result.root and result.function is SUCCESSION_DECIDE
    trials, gains = result.calls[-1].answer().decision.curve if is_decision else ((), ())
    meanings = (
        ResultColumn("Further trials", Quantity.NUMBER, role=Role.ACROSS),
        ResultColumn("Gain over acting now, net of their cost", Quantity.PAYOFF),
    )
    return [
        ResultTable("What more trials would gain", meanings, list(zip(trials, gains, strict=True)))
    ] * bool(trials)
