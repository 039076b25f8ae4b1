"""The ``range`` argument: priors, opinions, ranks or a belief table, running down or across."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet import belief_table, entries
from ibayes.sheet.cells import Cell, Value, as_grid
from ibayes.sheet.ends import ends_error, refuse_worked_out_ends
from ibayes.sheet.entries import YEARS, Entry, exact, letters
from ibayes.sheet.hypotheses import Beliefs, Hypotheses, refuse_rest_in_doubt, says_rest
from ibayes.sheet.labels import UNKNOWN, find_unknown, key
from ibayes.sheet.reading import layout
from ibayes.sheet.reading.layout import LABEL_WORDS, NUMBER, STATE_WORDS, Size, Table, are_words, unmasked
from ibayes.sheet.tables import Lines, trimmed, turned
from ibayes.sheet.totals import Total, find_totals, may_be_state, refuse_summaries, rows_summed, says_total
from ibayes.sheet.values import is_botched, is_value, is_word, quote

_PRIOR_HEADERS = ("prior", "priors", "probability", "count", "counts", "cases", "rank")
#: A range with more totals than this has some that are certain, so the rest need not each be doubted.
_MOST_DOUBTS = 8


class Outline(NamedTuple):
    """Where the priors stand in their range, which is what other tables line up with."""

    #: The row of each hypothesis, how many rows lie above the values, and how many there are in all.
    rows: Sequence[int] = ()
    top: int = 0
    height: int = 0
    across: bool = False
    #: The header above the labels, and the rows that are left out as totals.
    corner: Entry = None
    totals: tuple[Total, ...] = ()
    #: Whether it is a belief table, whose rows need not be level with those of the priors it came from.
    is_belief: bool = False


class Priors(NamedTuple):
    """One reading of the range."""

    hypotheses: Hypotheses
    outline: Outline = Outline()
    #: The header and the cells of each column of priors, opinions or ranks. A belief table has none.
    headers: tuple[Entry, ...] = ()
    columns: Lines = ()
    #: The headers of any columns of a belief table that are none of its own.
    extras: Sequence[Label] = ()
    #: The rows that are read as hypotheses, though their labels and priors would do for totals.
    like_totals: Sequence[int] = ()


def readings(value: Value | Beliefs) -> list[Priors]:
    """Each way to read the priors. There are several if a row labelled as a total may be a hypothesis."""
    if isinstance(value, Beliefs):
        names, belief, across = value
        return [Priors(Hypotheses(tuple(names), belief.unknown, (), belief), _of_belief(len(names), across))]
    grid = as_grid(value)
    if len(grid[0]) > 2 and (written := belief_table.recognise(grid)):
        return [Priors(written, _of_belief(len(written.labels), False))]
    return _readings((len(grid), len(grid[0])), *chain.from_iterable(trimmed(grid)))


@lru_cache(maxsize=64)
def _of_belief(count: int, across: bool) -> Outline:
    return Outline(range(1, count + 1), 1, count + 1, across, is_belief=True)


@lru_cache(maxsize=8, typed=True)
def _readings(size: Size, *cells: Cell) -> list[Priors]:
    """Filled-down formulas and sweeps mostly keep their priors from one call to the next."""
    whole = _laid_out("range", size, cells)
    if whole.hypotheses.priors:
        return [whole]
    if not any(map(says_total, whole.hypotheses.labels)):
        return [_read("range", whole)]
    # A row with no number cannot be a hypothesis. Of the others, any one may be, or all.
    doubted = [total.row for total in _totals(whole, shares=True) if total.proven]
    choices = [(), *zip(doubted[:_MOST_DOUBTS]), doubted]
    found, errors = [], []
    for totals in dict.fromkeys(_totals(whole, shares=True, keep=keep) for keep in choices):
        try:
            priors = _read("range", _laid_out("range", size, cells, totals))
            priors.hypotheses.settle()
        except InputError as error:
            errors.append(error)
        else:
            kept = [index for index, row in enumerate(priors.outline.rows) if row in doubted]
            found.append(priors._replace(like_totals=kept))
    if not found:
        raise errors[0]
    return found


def read_cases(value: Value) -> Priors:
    """Counts of past cases. No other range can say what a row is, so a sum of the rows above is a total."""
    grid = as_grid(value)
    size, cells = (len(grid), len(grid[0])), tuple(chain.from_iterable(trimmed(grid)))
    whole = _laid_out("counts", size, cells)
    for total in (totals := _totals(whole, shares=False)):
        if total.proven and (total.heads or any(map(may_be_state, whole.hypotheses.labels))):
            reason = "If it is a total, leave it out of the selection; if a kind, rename it."
            raise InputError(
                f"{quote(total.label)} may be a kind, or the total of other rows. {reason}", argument="counts"
            )
    counts = _laid_out("counts", size, cells, totals) if totals else whole
    refuse_summaries(counts.hypotheses.labels, counts.columns[0], follow_total=bool(totals))
    first, *others = (exact(cell) or 0.0 for cell in counts.columns[0])
    may_be_date = first > sum(others) and entries.is_recent_date(first)
    if others and not counts.outline.top and (first in YEARS or may_be_date):
        reason = "its number may be a count, or a year or date that heads them. Put a header of words above."
        raise InputError(reason, argument="counts", place="first row")
    return _read("counts", counts)


def _totals(priors: Priors, *, shares: bool, keep: Sequence[int] = ()) -> tuple[Total, ...]:
    labels, rows = priors.hypotheses.labels, priors.outline.rows
    return find_totals(rows, labels, priors.columns[0], shares=shares, keep=keep)


def _laid_out(argument: str, size: Size, cells: Sequence[Cell], totals: tuple[Total, ...] = ()) -> Priors:
    """The labels and the columns, which are as yet unread unless they are plain shares.

    Only shares are masked, since they have no bearing on the layout unless they prove to be labels.
    """
    masked = [NUMBER if type(cell) is float and 0 < cell < 1 else cell for cell in cells]
    (hypotheses, outline, headers, columns, _, _), is_plain = _masked(argument, size, totals, *masked)
    if is_plain:
        shares: Any = unmasked(columns[0], cells)
        return Priors(Hypotheses(hypotheses.labels, hypotheses.unknown, shares), outline, headers, [shares])
    if int in map(type, hypotheses.labels):
        return _masked(argument, size, totals, *cells)[0]
    return Priors(hypotheses, outline, headers, [unmasked(column, cells) for column in columns])


@lru_cache(maxsize=32, typed=True)
def _masked(argument: str, size: Size, totals: tuple[Total, ...], *cells: Any) -> tuple[Priors, bool]:
    """The layout, and whether it is plain: one column of shares, with names or none, that needs no check."""
    down, across = layout.both_ways(cells, size, layout.LabelRules(_are_labels, STATE_WORDS, says_rest))
    seems_across = any(map(_heads_priors, down.labels.values())) or across.height > max(down.height, 2)
    table = min((across, down) if seems_across else (down, across), key=_oddness)
    rows = tuple(sorted(table.rows.keys() - {total.row for total in totals}))
    columns = zip(table.headers, turned([table.rows[row] for row in rows]), strict=False)
    filled = [(header, column) for header, column in columns if set(column) - {None, UNKNOWN}]
    if not filled:
        reason = "it holds no numbers. Select the cells that do, with their labels if any."
        raise InputError(reason, argument=argument)
    has_numbers_first = len(filled) > 1 or _heads_priors(table.corner)
    if has_numbers_first and any(_are_names(column) for _, column in filled[:2]):
        raise InputError("its names are right of some numbers. Select them on the left.", argument=argument)
    labels, headers = tuple(map(table.labels.get, rows)), tuple(_checked(argument, h) for h, _ in filled)
    hypotheses = Hypotheses(labels, find_unknown(argument, labels))
    outline = Outline(rows, table.top, table.height, table.across, table.corner, totals)
    others = [(row, cell) for row, cell in enumerate(filled[0][1]) if type(cell) is not int]
    is_shares = len(filled) == 1 and others in ([], [(hypotheses.unknown, None)])
    is_named = all(type(label) is str and not says_total(label) for label in labels)
    is_plain = is_shares and (is_named or not (table.labels or table.across))
    priors = Priors(hypotheses, outline, headers, [column for _, column in filled])
    return priors, is_plain and not belief_table.has_opinions(headers)


def _oddness(table: Table) -> int:
    """How far a table is from what a range can be: known headers, one column, or a belief table's width."""
    headers = table.headers
    if belief_table.is_headed(headers) or (headers and all(belief_table.has_opinions([h]) for h in headers)):
        return 0
    return {1: 1, 2: 2, 4: 3, 6: 3}.get(len(headers), 4)


def _are_names(cells: Sequence[Entry]) -> bool:
    return len(cells) > 1 and are_words(cells) and not any(map(says_rest, cells))


def _heads_priors(cell: Entry) -> bool:
    return letters(str(cell)) in _PRIOR_HEADERS or belief_table.opinion_name(cell) is not None


def _are_labels(cells: Sequence[Entry], headers: Sequence[Entry]) -> bool:
    """Whether a first column is labels: by the headers, or because it holds what no chance can be."""
    if are_words(cells):
        return not all(map(says_rest, cells))
    own, following = headers or (None, None)
    if not _heads_priors(own) and (key(own) in LABEL_WORDS or _heads_priors(following)):
        return True
    if int in map(type, cells):  # These are masked shares.
        return False
    if len(cells) > 1 and all(is_value(cell) and exact(cell) is None for cell in cells):
        return True  # Intervals cannot be the Low of a belief table.
    numbers = [cell for cell in cells if type(cell) is float]
    if len(numbers) == 1 or any(number % 1 for number in numbers) or len(set(numbers)) < len(numbers):
        return False
    return sum(numbers) != 100 and not all(map(_may_be_chance, cells))


def _may_be_chance(cell: Entry) -> bool:
    try:
        return says_rest(cell) or (cell != UNKNOWN and bool(entries.chance(cell)))
    except InputError:
        return False


def _checked(argument: str, header: Entry) -> Entry:
    """The header, unless it may well be the first prior, or a slip for it."""
    if is_word(header) and not says_rest(header):
        if is_botched(str(header)) and not letters(str(header)).endswith(_PRIOR_HEADERS):
            reason = f"{quote(header)} is not a number. Type one, such as 0.25 or 25%."
            raise InputError(reason, argument=argument, place="first row")
    elif header is not None and (type(header) is int or header not in YEARS):
        reason = "it may be a header or a hypothesis. Label it, or put a header of words above it."
        raise InputError(reason, argument=argument, place="first row")
    return header


def _read(argument: str, laid_out: Priors) -> Priors:
    hypotheses, outline, headers, columns, extras, _ = laid_out
    if argument == "range" and belief_table.has_opinions(headers):
        hypotheses = belief_table.read_corners(hypotheses, columns, headers)
    elif len(columns) == 1:
        hypotheses = hypotheses.with_priors(argument, columns[0], cases=argument == "counts")
        _check_labels(argument, hypotheses, columns[0], outline)
    elif argument == "range":
        hypotheses, extras = belief_table.read(hypotheses, columns, headers)
    else:
        reason = f"it has {len(columns)} columns of numbers. Select one, with its labels if any."
        raise InputError(reason, argument=argument)
    for header, column in zip(headers, columns, strict=True):
        if "%" in str(header):
            refuse_rest_in_doubt(argument, column)
    if hypotheses.belief:
        return Priors(hypotheses, outline._replace(is_belief=True), extras=extras)
    return Priors(hypotheses, outline, headers, columns, extras)


def _check_labels(argument: str, hypotheses: Hypotheses, cells: Sequence[Entry], outline: Outline) -> None:
    """Refuse numbers that may be the ends of ranges, and a row with no label that may be no hypothesis."""
    labels = hypotheses.labels
    is_bare_row = outline.across and not (outline.top or hypotheses.labelled)
    if is_bare_row and len(cells) < 4 and not hypotheses.complete():
        refuse_worked_out_ends(argument, turned([cells]))
    if argument == "range" and not outline.top and type(labels[0]) is float:
        # In percentage points, the low ends of priors are whole numbers too, but seldom 1, 2, 3.
        lows = [exact(key(label)) or 0.0 for label in labels]
        below = all(low <= (exact(cell) or 0.0) for low, cell in zip(lows, cells, strict=True))
        if below and lows[-1] >= lows[0] + len(lows):
            raise ends_error("its first column may be labels, or the low ends of the priors", "range")
    if None in labels and hypotheses.labelled:
        row, numbers = labels.index(None), [[exact(cell)] for cell in cells]
        is_sum = any(numbers[row]) and rows_summed(numbers[row], numbers[:row], least=max(row, 2))
        if argument == "counts" or is_sum or (hypotheses.unknown is None and hypotheses.complete()):
            reason = "has no label, so it may be a total, ??? or one more of the list. Label it."
            raise InputError(f"row {row + 1} {reason}", argument=argument)
