"""Which way a table runs, and which of its rows belongs to which hypothesis."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet.cells import Value, as_grid
from ibayes.sheet.declare import Part
from ibayes.sheet.entries import Entry, entry, exact
from ibayes.sheet.hypotheses import Hypotheses, Rows
from ibayes.sheet.labels import UNKNOWN, Misfit, key, locate
from ibayes.sheet.reading import layout
from ibayes.sheet.reading.layout import ACTION_WORDS, LABEL_WORDS, NUMBER, Size, Table, unmasked
from ibayes.sheet.reading.priors import Outline, Priors
from ibayes.sheet.statement import AlignedTable, is_listed, titles
from ibayes.sheet.tables import is_blank, trimmed, turned
from ibayes.sheet.totals import says_total
from ibayes.sheet.values import is_botched, is_value, is_word, quote

_MASKS: Mapping[type, object] = {float: NUMBER, int: NUMBER}
#: The rows that a table may have besides those of the named hypotheses: ???, a subtotal and a total.
_SPARE = 3
#: A header such as "If fraud" or "P(alert | fraud)", and its hypothesis.
_CONDITION = re.compile(r".{0,80}(?:\b(?:if|when|given) |\| ?)([^|)]+)\)?")


class EitherWay(InputError):
    """The table fits the hypotheses both down and across."""


class _Expected(NamedTuple):
    """What a table is lined up with: the hypotheses without their priors, and where those stand."""

    hypotheses: Hypotheses
    outline: Outline
    part: Part
    #: Whether the priors have no labels and total 1, so that the last may be that of ``???``.
    open_ended: bool
    #: The keys of the named hypotheses.
    known: set[str]

    def named_in(self, cells: Iterable[Entry]) -> int:
        """How many of the hypotheses have their names among these cells."""
        return len(self.known.intersection(map(key, cells)))

    def is_named_by(self, cells: Iterable[Entry]) -> bool:
        """Whether all of them do."""
        return 0 < self.named_in(cells) == len(self.known)

    def is_level_with(self, table: Table) -> bool:
        """Whether the table runs as ``range`` does, and is as tall."""
        return (table.across, table.height) == (self.outline.across, self.outline.height)


class Alignment(NamedTuple):
    """The table's row for each hypothesis, and the label of each row that is left out as a total."""

    #: The table may have named the hypotheses, or shown which is ``???``.
    hypotheses: Hypotheses
    table: Table
    rows: Rows
    totals: Mapping[int, Label] = {}
    #: The hypotheses to which it lent the label of a total.
    like_totals: Sequence[int] = ()


@dataclass(slots=True)
class ReadTable(AlignedTable):
    """One table of a call, with each column's header and place, and the cells that its masks stand for."""

    headers: tuple[Entry, ...]
    places: Sequence[int]
    alignment: Alignment
    cells: Sequence[Any] = ()
    #: The headers of the priors' own columns, which are left out.
    skipped: Sequence[Entry] = ()


def read_table(priors: Priors, part: Part, value: Value) -> tuple[Priors, ReadTable]:
    """The priors, with any labels that the table lends them, and the table's values."""
    hypotheses, grid = priors.hypotheses, as_grid(value)
    labels, unknown, cells = hypotheses.labels, hypotheses.unknown, [*chain.from_iterable(trimmed(grid))]
    complete = unknown is None and labels[0] is None and hypotheses.complete()
    shape = labels, unknown, hypotheses.implied, complete, priors.outline, part, (len(grid), len(grid[0]))
    # Where numbers name the hypotheses, the table's numbers have to be compared with those labels.
    masked = map(entry, cells) if _has_numbers(labels) else map(_MASKS.get, map(type, cells), cells)
    try:
        renamed, found = _masked(*shape, tuple(masked))
    except InputError:
        _masked(*shape, tuple(map(entry, cells)))  # This fails too, and can quote the real cells.
        raise
    if renamed:
        priors = Priors(hypotheses.named_as(renamed), *priors[1:])
    headers, names, columns = found.headers, found.names, [unmasked(each, cells) for each in found.columns]
    if not names:
        names = titles(part, headers := unmasked(headers, cells))
    return priors, ReadTable(
        names, columns, found.caption, found.numeric, headers, found.places, found.alignment, cells
    )


@lru_cache(maxsize=64)
def _has_numbers(labels: tuple[Label, ...]) -> bool:
    return any(is_value(label) and exact(key(label)) is not None for label in labels)


@lru_cache(maxsize=64)
def _masked(
    labels: tuple[Label, ...], unknown: int | None, implied: bool, complete: bool, outline: Outline,
    part: Part, size: Size, cells: tuple[Any, ...],
) -> tuple[Hypotheses | None, ReadTable]:  # fmt: skip
    """The hypotheses if the table changes them, and the table, without its names if any is masked."""
    hypotheses = Hypotheses(labels, unknown, implied=implied)
    blanks = tuple(label if row == unknown else None for row, label in enumerate(labels))
    if outline.is_belief and Hypotheses(blanks, unknown).names() == labels:
        hypotheses = Hypotheses(blanks, unknown)  # H1, H2... are our own names.
    open_ended = complete and len(labels) > 1 and not hypotheses.labelled
    known = set(map(key, hypotheses.names())) - {UNKNOWN}
    aligned = _oriented(_Expected(hypotheses, outline, part, open_ended, known), cells, size)
    table, blank = aligned.table, [None] * len(aligned.table.places)
    rows = [blank if row is None else table.rows[row] for row in [*aligned.rows, None]]
    used = zip(table.places, turned(rows[: aligned.hypotheses.named + 1]), strict=True)
    columns = {place: column for place, column in used if not is_blank(column)}
    headers = tuple(table.header[place] for place in columns)
    return aligned.hypotheses if aligned.hypotheses != hypotheses else None, ReadTable(
        names=() if int in map(type, headers) else titles(part, headers),
        columns=list(columns.values()),
        caption=" ".join(key(text) for text in (table.title, table.corner) if text is not None),
        numeric=str not in map(type, chain(*columns.values())),
        headers=headers,
        places=list(columns),
        alignment=aligned,
    )


def _oriented(expected: _Expected, cells: Sequence[Any], size: Size) -> Alignment:
    """The table runs as ``range`` does, unless its labels or its shape fit only the other way."""
    corners = (LABEL_WORDS | ACTION_WORDS | {key(expected.outline.corner or "State")}) - expected.known

    def are_labels(cells: Sequence[Entry], headers: Sequence[Entry]) -> bool:
        """Words are. So are the hypotheses' own names, but numbers only under a corner that says so."""
        if headers and (headers[0] is None or key(headers[0]) in corners) and expected.named_in(cells):
            return True
        return layout.are_words(cells) or (_has_no_number(cells) and expected.is_named_by(cells))

    is_value_word = (lambda _: False) if expected.part is Part.PAYOFFS else is_listed
    tables = layout.both_ways(cells, size, layout.LabelRules(are_labels, corners, is_value_word))
    for table in tables:
        if _has_only_labels(expected, table):
            return Alignment(expected.hypotheses, table._replace(places=()), ())
    along, crosswise = tables[::-1] if expected.outline.across else tables
    return _line_up(expected, crosswise if _turns(expected, along, crosswise) else along)


def _has_no_number(cells: Sequence[Entry]) -> bool:
    return {int, float}.isdisjoint(map(type, cells))


def _has_only_labels(expected: _Expected, table: Table) -> bool:
    """Whether the table is not yet filled in. Numbers could be values, unless ``???`` is among them."""
    is_lone = not table.labels and table.places == [0] and len(table.header) > 1
    first = [row[0] for row in table.rows.values()] if is_lone else []
    return (UNKNOWN in first or any(map(is_word, first))) and expected.is_named_by([*first, table.header[0]])


def _turns(expected: _Expected, along: Table, crosswise: Table) -> bool:
    """Whether the table runs the other way from the priors: by its names, its corner, or else its shape."""
    if not along.labels and 0 <= len(along.rows) - expected.hypotheses.named <= _SPARE:
        return _header_turns(expected, along, crosswise)
    in_labels, in_header = (expected.named_in(table.labels.values()) for table in (along, crosswise))
    if in_labels != in_header:
        return in_header > in_labels
    told = _corner_turns(expected.outline, key(along.corner))
    # With the same names both ways, only payoffs are in doubt. A test's results must total 1 in each row.
    if in_labels and (
        told is not None or expected.part is not Part.PAYOFFS or not _fits(expected, crosswise)
    ):
        return bool(told)
    return _shape_turns(expected, along, crosswise, told, has_names=bool(in_labels))


def _corner_turns(outline: Outline, corner: str) -> bool | None:
    """Whether the corner says that the table runs the other way from the priors, if it says either."""
    word = corner.split(" ")[0].rstrip(":/\\")
    if word in ACTION_WORDS:
        return not outline.across
    # Beside priors that run across, "State" may as well be the title of the first row.
    says_states = word in LABEL_WORDS or (corner and corner == key(outline.corner))
    return False if says_states and not outline.across else None


def _shape_turns(
    expected: _Expected, along: Table, crosswise: Table, told: bool | None, *, has_names: bool
) -> bool:
    """Whether the shape turns a table that has the hypotheses' names neither way, or both ways."""
    named, outline = expected.hypotheses.named, expected.outline
    if not _fits(expected, along):
        # A table that is tall enough, and does not fit, has a gap, a slip or a spare row. It is not turned.
        heights = {named, len(expected.hypotheses.labels), outline.height - outline.top, outline.height}
        as_tall = heights & {len(along.rows), along.height - along.top, along.height}
        is_tall = as_tall or (not along.labels and len(along.rows) >= named)
        return _fits(expected, crosswise) and (not is_tall if told is None else told)
    if not (along.labels and along.top):
        is_short = len(along.rows) < named and not expected.is_level_with(along)
        # Words along the top of a square table are as likely its actions as the hypotheses.
        is_headed = outline.across and along.labels and named > 1
        if len(along.places) == named and (is_short or is_headed):
            raise EitherWay("the hypotheses may run down or across. Label the priors to match.")
        return False
    if (UNKNOWN in map(key, along.labels.values())) != (UNKNOWN in along.header):
        return UNKNOWN in along.header
    is_square = named > 1 and (has_names or len(along.places) == named)
    if told is not None or not is_square:
        return bool(told)
    firsts = [quote(next(filter(None, table.labels.values()), None)) for table in (along, crosswise)]
    down, across = firsts[::-1] if outline.across else firsts
    otherwise = "if not, TRANSPOSE it" if outline.across else 'if the hypotheses, "State"'
    raise EitherWay(
        f"the hypotheses may run down, from {down}, or across, from {across}. If its first column lists "
        f'actions or evidence, type "Action" in its corner; {otherwise}.'
    )


def _header_turns(expected: _Expected, along: Table, crosswise: Table) -> bool:
    """Whether the header alone turns a table that has no labels, and enough rows for the hypotheses."""
    named, in_header = expected.hypotheses.named, expected.named_in(crosswise.labels.values())
    # Actions and a test's results may be named like hypotheses, but evidence is not, and nothing is ???.
    may_be_names = expected.part in (Part.PAYOFFS, Part.OUTCOMES)
    if in_header and (not may_be_names or UNKNOWN in map(key, crosswise.labels.values())):
        return True
    conditions = (found[1] for header in along.header if (found := _CONDITION.fullmatch(key(header))))
    is_wide = len(along.places) - named in (0, 1)
    if in_header == named or (is_wide and (in_header or expected.is_named_by(conditions))):
        raise EitherWay(
            "its header has names of hypotheses, so they may run across, or those may be the names of its "
            "columns. Include the labels of both its rows and its columns."
        )
    return False


def _fits(expected: _Expected, table: Table) -> bool:
    try:
        return bool(_line_up(expected, table))
    except InputError:
        return False


def _line_up(expected: _Expected, table: Table) -> Alignment:
    """Find each hypothesis's row, or raise ``Misfit``."""
    hypotheses, labels = expected.hypotheses, table.labels
    if not table.places:
        return Alignment(hypotheses, table, ())
    if not labels:
        return _unlabelled(expected, table)
    if key(table.corner) in expected.known - set(map(key, labels.values())):
        word = next(filter(is_word, table.header), "")
        raise InputError(f"{quote(word)} is not a number. Type one.", place=f"row {quote(table.corner)}")
    totals = {row: label for row, label in labels.items() if says_total(label)}
    others = {row: label for row, label in labels.items() if row not in totals}
    if (totals and hypotheses.labelled) or hypotheses.answer_to(list(others.values())):
        return _by_label(hypotheses, table)
    try:
        return _lending_labels(expected, table, labels)
    except Misfit:
        return _lending_labels(expected, table, others or labels)._replace(totals=totals)


def _by_label(hypotheses: Hypotheses, table: Table) -> Alignment:
    kept: dict[int, Label] = {}
    totals, taken = {}, set()
    indexes = locate(table.labels.values(), hypotheses.all_names())
    for (row, label), index in zip(table.labels.items(), indexes, strict=True):
        if label is None:
            raise Misfit(f"row {row + 1} has values but no label. Label it.")
        if index is None and is_blank(table.rows[row]):
            continue
        if says_total(label) and (index is None or index in taken):
            totals[row] = label
        elif index is None and row == 0 and not table.across:
            hint = "Use their names; or, if that row is a header, clear its first cell."
            raise Misfit(f"{quote(label)} is not a hypothesis. {hint}")
        else:
            kept[row] = label
            taken.add(index)
    hypotheses, rows = hypotheses.matched("", kept)
    return Alignment(hypotheses, table, rows, totals)


def _lending_labels(expected: _Expected, table: Table, labels: Mapping[int, Label]) -> Alignment:
    """Row by row, when only this table has labels. They then name the hypotheses."""
    apart = expected.hypotheses.set_apart("", labels)
    filled = [row for row in labels if row != apart]
    aligned = Alignment(expected.hypotheses, table, filled)
    if len(filled) != expected.hypotheses.given:
        # A header of numbers may be a hypothesis, so it must not be what leaves the table a row short.
        open_ended = expected.open_ended and _has_no_number(table.header)
        aligned = _by_position(expected._replace(open_ended=open_ended), table, filled)
    if apart is not None:
        aligned = Alignment(aligned.hypotheses.with_unknown(), table, [*aligned.rows, apart], aligned.totals)
    lent = [None if row is None else labels[row] for row in aligned.rows]
    like_totals = [index for index, label in enumerate(lent) if says_total(label)]
    return aligned._replace(hypotheses=aligned.hypotheses.relabelled("", lent), like_totals=like_totals)


def _unlabelled(expected: _Expected, table: Table) -> Alignment:
    outline, named, rows = expected.outline, expected.hypotheses.named, list(table.rows.values())
    first_row = () if table.top or len(rows) == 1 else rows[0]
    if expected.is_named_by(first_row) or (len(table.places) > 1 and expected.is_named_by(turned(rows)[0])):
        raise InputError(
            "its first row or column holds the same numbers as the labels, so it could be labels or values. "
            'If labels, type "State" or "Action" above its first column, for what that lists; if values, '
            "include the labels as well."
        )
    # Without a header of words, only being level with the priors shows what a further row is. Likelihoods
    # may be level with just the rows below their header, since no year or amount could pass for one.
    body, level = outline.height - outline.top, expected.is_level_with(table)
    beside_header = level and min(table.rows) < outline.top
    may_be_year = expected.part is Part.PAYOFFS and len(rows) > named + len(outline.totals)
    beside_body = table.height == body and not may_be_year
    placed = (level or beside_body) and not (outline.is_belief or beside_header)
    unexplained = named < len(rows) <= body + 1 and not placed
    if not table.top and (unexplained or (beside_header and expected.open_ended)):
        raise Misfit(
            "its first row may be a header of numbers, or its last a total or the row of ???. Include the "
            "labels, put words in the header, or select just the named hypotheses' rows."
        )
    aligned = _by_position(expected, table, list(table.rows))
    header = table.headers[0] if len(table.places) == 1 else None
    if isinstance(header, str) and is_botched(header) and (None in aligned.rows or outline.totals):
        reason = f"{quote(header)} could be a header or a mistyped number. Correct it, or include the labels."
        raise InputError(reason, place="first row")
    return aligned


def _by_position(expected: _Expected, table: Table, filled: Sequence[int]) -> Alignment:
    """Level with ``range``, or else just the named hypotheses' rows."""
    hypotheses, outline, present = expected.hypotheses, expected.outline, set(filled)
    # In ranges of one height, a blank row can stand beside the other's header.
    same_rows = expected.is_level_with(table) and min(filled, default=0) >= outline.top
    shift = 0 if same_rows and outline.rows[0] >= table.top else table.top - outline.top
    rows = [row + shift if row + shift in present else None for row in outline.rows]
    totals = {total.row + shift: total.label for total in outline.totals if total.row + shift in present}
    if totals and filled[-1] < outline.rows[-1] + shift:
        totals.pop(filled[-1], None)  # A last value beside a subtotal may be meant for the row below.
    strays = sorted(present.difference(rows, totals))
    missing = [index for index, row in enumerate(rows) if row is None and index != hypotheses.unknown]
    if not (missing or strays):
        return Alignment(hypotheses, table, rows, totals)
    # Spare blank rows could stand for missing values, unless the priors have only named rows to line up with.
    only_named = _span(outline.rows) == hypotheses.named and not outline.totals
    no_spare_rows = table.height - table.top == len(filled)
    if len(filled) == _span(filled) == hypotheses.named and (only_named or no_spare_rows):
        at = len(filled) if hypotheses.unknown is None else hypotheses.unknown
        return Alignment(hypotheses, table, [*filled[:at], None, *filled[at:]][: len(rows)])
    # A word above a lone column may be its header, or the very value that then seems to be missing.
    lone = table.top and not table.labels and len(table.places) == 1 and outline.rows[0] == 0
    if expected.open_ended and missing == [len(rows) - 1] and not (strays or lone):
        return Alignment(hypotheses._replace(unknown=missing[0]), table, rows, totals)
    if missing:
        place, fault = quote(hypotheses.names()[missing[0]]), "there is no value, and a blank is never 0"
    else:
        place, fault = str(strays[0] + 1), "no hypothesis in range lines up with it"
    below = next((f" below the header {quote(header)}" for header in table.header if is_word(header)), "")
    raise Misfit(
        f"{fault}. Named hypotheses: {hypotheses.named}; filled rows{below}: {len(filled)}. Give one row for "
        "each, or include the labels in both ranges.",
        place=f"row {place}",
    )


def _span(rows: Sequence[int]) -> int:
    return rows[-1] - rows[0] + 1 if rows else 0
