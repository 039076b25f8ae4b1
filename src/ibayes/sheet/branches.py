"""The branches of a decision tree: a row for each, saying where it starts and where it leads."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import isclose
from typing import Any, NamedTuple

from ibayes.core.beliefs.priors import ROUNDING, whole
from ibayes.core.beliefs.problem import Label
from ibayes.core.trees.branches import Branch, check_size, fault, matchable
from ibayes.errors import InputError
from ibayes.sheet import entries
from ibayes.sheet.action_headers import is_title_of_costs, says_cost
from ibayes.sheet.cells import UNBOUNDED, Value
from ibayes.sheet.entries import Entry, Given, Span, exact
from ibayes.sheet.hypotheses import is_rest, refuse_rest_in_doubt, says_rest, with_rest
from ibayes.sheet.labels import UNKNOWN, as_text, column_called, key, locate
from ibayes.sheet.records import Fields, Records, header_unit, header_word, is_headed, read_records
from ibayes.sheet.tables import is_blank
from ibayes.sheet.totals import rows_summed, says_total
from ibayes.sheet.values import quote

#: What messages call the table, whichever function it is given to.
BRANCHES = "branches"
#: The headers under which more is known to be better.
_GAINS = (
    "payoff", "payoffs", "value", "values", "cashflow", "cashflows", "profit", "profits", "gain", "gains",
    "npv", "netpayoff", "netvalue", "netprofit", "netgain", "netcashflow", "revenue", "revenues", "income",
    "benefit", "benefits", "netbenefit", "saving", "savings", "utility", "netincome", "earnings", "ebit",
    "ebitda", "pl", "margin", "return", "sales", "proceeds", "contribution", "netcash", "qalys",
)  # fmt: skip
#: Those that a cost is taken off. The others may have had it taken off already.
_BEFORE_COSTS = ("payoff", "payoffs", "revenue", "revenues", "income", "benefit", "benefits")
FIELDS: Fields = {
    "From": ("node", "fromnode", "parent"),
    "Branch": ("branches", "branchname", "label"),
    "Chance": ("chances", "probability", "prob", "p"),
    "Payoff": (*_GAINS, "amount", "cost", "costs", "loss", "losses"),
    "To": ("next", "nextnode", "tonode", "leadsto", "goesto"),
}
OPTIONAL: Fields = {"Cost": ("costs",), "Event": ("events", "uncertainty")}
_OF_GAINS = re.compile(r"profit|saving|benefit|\b(?:net of|after|less)\b|low.cost")
#: How a note or a heading starts, and what a column such as Type may call a chance node.
_NOTE = re.compile(r"(?:notes?|source|nb):|\*|(?:all )?(?:amounts|figures|values) |(?:stage|step) \d:?$")
_CHANCE_NODE = {"chance", "chance node", "uncertain"}


class Row(NamedTuple):
    """A branch as it was given. A blank node repeats the one above."""

    node: Label
    name: Label
    chance: Given = None
    payoff: Given = None
    to: Label = None
    cost: Given = None
    event: Label = None


class StatedTree(NamedTuple):
    """A branch for each row, or ``None`` for a row that holds none."""

    branches: Sequence[Branch | None]
    #: The payoffs and costs as they were given.
    amounts: Sequence[Given] = ()
    #: The header of the payoffs, unless it is known to mean gains.
    unclear_header: Entry = None
    #: Whether costs were taken off the payoffs.
    is_net: bool = False
    #: The names of the rows that were left out as totals.
    totals: Sequence[Label] = ()


def is_tree(value: Any) -> bool:
    """Whether this is a table of branches, which its header tells; or one that has been read."""
    return type(value) is StatedTree or is_headed(value, FIELDS)


def read_columns(value: Value) -> Records | None:
    """The columns of a table of branches."""
    return read_records(BRANCHES, value, FIELDS, OPTIONAL)


def read_branches(value: Value, unknown: Collection[str] | None = None) -> StatedTree:
    """The table in a range.

    A template takes only its ``unknown`` names for ``???``, and every other name, even Total, for a branch.
    """
    records = read_columns(value)
    if records is None:
        return StatedTree(())
    for header, _ in records.others[:1]:
        raise InputError(
            f"{column_called(header)} holds numbers that would be left out. Add them to the payoffs, head "
            f"them Cost beside Payoff to take them off, or select only {', '.join(FIELDS)}.",
            argument=BRANCHES,
        )
    nodes, names, chances, payoffs, tos = records.fields
    check_size(len(names) - names.count(None))
    costs, events = (
        records.optional[f].cells if f in records.optional else [None] * len(names) for f in OPTIONAL
    )
    if any(cost is not None for cost in costs):
        _check_cost_fits(records.optional["Cost"].header, records.headers[3])
    starts, ends = _spelled_alike(nodes, tos)
    rows = list(map(Row, starts, names, chances, payoffs, ends, costs, events))
    may_have_totals = unknown is None and any(map(says_total, set(names)))
    totals = list(_totals(rows, chances, [payoffs, costs])) if may_have_totals else []
    for total in totals:
        rows[total] = Row(starts[total], None)
    if unknown is None:
        _refuse_notes(rows)
        _check_chances(rows, records)
    left_out = [names[total] for total in totals if chances[total] is not None]
    stated = stated_tree(rows, records.headers[3], unknown)._replace(totals=left_out)
    if (
        _is_titled_as_costs(records)
        and not stated.is_net
        and all((exact(cell) or 0) >= 0 for cell in payoffs)
    ):
        return stated._replace(unclear_header=records.title)
    return stated


def _is_titled_as_costs(records: Records) -> bool:
    """Whether the title speaks of costs, while neither it nor the header speaks of a gain."""
    is_neutral = header_word(records.headers[3]).startswith(("value", "payoff"))
    return is_neutral and is_title_of_costs(records.title) and not _OF_GAINS.search(key(records.title))


def _refuse_notes(rows: Sequence[Row]) -> None:
    """Refuse a row that would be a branch, but reads as a note or stands apart at the end."""
    last_start = max((place for place, row in enumerate(rows) if row.node is not None), default=len(rows))
    for place, row in enumerate(rows):
        if row.name is None or (row.node, row.chance, row.to) != (None, None, None):
            continue
        is_apart = place > last_start and rows[place - 1] == Row(None, None)
        if is_apart or (row.payoff is None and _NOTE.match(key(row.name))):
            reason = "may be a branch, or a note. If a note, leave it out; if a branch, fill in its From."
            raise InputError(f"{quote(row.name)} {reason}", argument=BRANCHES)


def _check_chances(rows: Sequence[Row], records: Records) -> None:
    """Refuse a decision that may be a chance node, and ``rest`` where the chances' scale is in doubt."""
    places: dict[Label, list[int]] = {}
    for place, node in enumerate(_filled_down(rows)):
        if rows[place].name is not None:
            places.setdefault(node, []).append(place)
    chances = {node: [rows[place].chance for place in own] for node, own in places.items()}
    names = {node: frozenset(key(rows[place].name) for place in own) for node, own in places.items()}
    uncertain = {names[node]: node for node in places if not is_blank(chances[node])}
    in_points = "%" in str(records.headers[2]) or any((exact(row.chance) or 0) > 1 + ROUNDING for row in rows)
    for at, (node, own) in enumerate(places.items()):
        if in_points:
            refuse_rest_in_doubt(BRANCHES, chances[node], f"node {quote(node)}")
        if not is_blank(chances[node]):
            continue
        if any(key(column[place]) in _CHANCE_NODE for column in records.remarks for place in own):
            raise fault("it is called a chance node, but has no chances. Fill them in.", node)
        # Yes and No suit a decision as well as a chance.
        if at and len(own) > 1 and names[node] in uncertain and names[node] != {"yes", "no"}:
            reason = "but no chances. Fill them in; or if it is a decision, rename a branch."
            raise fault(f"it has the branches of {quote(uncertain[names[node]])}, {reason}", node)


def _filled_down(rows: Sequence[Row]) -> list[Label]:
    """Each row's node."""
    nodes: list[Label] = []
    for row in rows:
        nodes.append(nodes[-1] if row.node is None and nodes else row.node)
    return nodes


def _check_cost_fits(cost: Entry, payoff: Entry) -> None:
    """Refuse, by their headers, a column of costs that may not be meant to come off the payoffs."""
    if header_word(payoff) not in _BEFORE_COSTS or says_cost(payoff) or "net" in header_unit(payoff):
        reason = (
            f"{quote(payoff)} is not known to mean gains before costs. If {quote(cost)} is to come off "
            "it, head it Payoff; if it is net already, leave the costs out; if both are costs, add them up."
        )
    elif header_unit(cost) != header_unit(payoff):
        reason = (
            f"{quote(cost)} is taken off {quote(payoff)}, but their units may differ. Give both in one "
            "unit, and write it alike in both headers."
        )
    else:
        return
    raise InputError(reason, argument=BRANCHES)


def stated_tree(rows: Sequence[Row], header: Entry, unknown: Collection[str] | None = None) -> StatedTree:
    """The tree whose payoffs stand under this header. A row that is blank, or only starts a node, is None."""
    word = header_word(header)
    is_clear = (word in _GAINS or word.endswith("yearnpv")) and not says_cost(header)
    costs = [row.cost for row in rows if row.cost is not None]
    nodes = _filled_down(rows)
    are_unknown = [key(row.name) == UNKNOWN if unknown is None else row.name in unknown for row in rows]
    has_rest = any(type(row.chance) is str and says_rest(row.chance) for row in rows)
    rests, events = _rests(rows, nodes, are_unknown) if has_rest else {}, _events(rows, nodes)
    branches = list(
        map(_branch, rows, nodes, are_unknown, map(rests.get, range(len(rows))), map(events.get, nodes))
    )
    amounts = [row.payoff for row in rows if row.payoff is not None]
    return StatedTree(branches, amounts + costs, None if is_clear else header, bool(costs))


def _branch(row: Row, node: Label, catch_all: bool, rest: Given, event: Label) -> Branch | None:
    """``rest`` is the chance that the row has, if another of its node is given what the others leave."""
    _, name, chance, payoff, to, cost, _ = row
    if name is None and chance is None and payoff is None and to is None and cost is None:
        return None
    if node is None:
        raise InputError("the first branch starts from no node. Name one under From.", argument=BRANCHES)
    if name is None:
        raise fault(
            "one of its branches has no name. Name it; or, if the row is a total, leave it out.", node
        )
    field = "Chance"
    try:
        given = chance if rest is None else rest
        prior = None if given is None or (catch_all and is_rest(given)) else entries.prior(given)
        field = "Payoff"
        pays = _amount(payoff)
        field = "Cost"
        if cost is not None:
            pays = _less_cost(pays, cost)
    except InputError as error:
        raise error.at(BRANCHES, f"{field} of {quote(name)} from {quote(node)}") from None
    span = (prior, prior) if isinstance(prior, float) else prior
    return Branch(node, name, span, pays, to, catch_all, event, rest is not None and says_rest(chance))


def _amount(cell: Given) -> Span | None:
    if type(cell) is float and -UNBOUNDED < cell < UNBOUNDED:
        return cell, cell
    return None if cell is None else entries.payoff(cell)


def _less_cost(payoff: Span | None, cost: Given) -> Span:
    """People type a cost with a minus sign, too. Taken off, that would be a gain."""
    (least, most), (low, high) = entries.payoff(cost), payoff or (0.0, 0.0)
    if least < 0:
        raise InputError(
            "it can be negative, so taking it off would add to the payoff. Give a cost of 0 or more; for "
            "money that comes in, use Payoff."
        )
    return low - most, high - least


def _rests(rows: Sequence[Row], nodes: Sequence[Label], are_unknown: Sequence[bool]) -> dict[int, Given]:
    """By row, the chance of each named branch that is given as ``rest``, and of a blank ``???`` beside it."""
    by_node: dict[Label, list[int]] = {}
    for place, row in enumerate(rows):
        if row.name is not None and (row.chance is not None or are_unknown[place]):
            by_node.setdefault(nodes[place], []).append(place)
    found: dict[int, Given] = {}
    for node, places in by_node.items():
        cells = [rows[place].chance for place in places]
        unknown = next((at for at, place in enumerate(places) if are_unknown[place]), None)
        try:
            chances = with_rest(cells, unknown)
        except InputError as error:
            raise InputError(error.reason, error.code, BRANCHES, f"node {quote(node)}") from None
        for place, cell, chance in zip(places, cells, chances, strict=False):
            if chances is not cells and (cell is None or says_rest(cell)):
                found[place] = chance
    return found


def _events(rows: Iterable[Row], nodes: Iterable[Label]) -> dict[Label, Label]:
    """Each node's event, which may stand on any of its rows, and in any letter case."""
    events: dict[Label, Label] = {}
    spellings: dict[str, Label] = {}
    for row, node in zip(rows, nodes, strict=True):
        event = None if row.event is None else spellings.setdefault(matchable(row.event), row.event)
        if event is not None and (first := events.setdefault(node, event)) != event:
            raise fault(
                f"it has two events, {quote(first)} and {quote(row.event)}. An event is the uncertainty at a "
                "node, such as Demand: name it once, or give a column of notes another header.",
                node,
            )
    return events


def _spelled_alike(nodes: Sequence[Entry], tos: Sequence[Entry]) -> tuple[list[Label], list[Label]]:
    """From and To with one label for each node. Case is ignored only where one node alone then fits."""
    first: dict[str, Label] = {}
    starts: dict[Entry, Label] = {
        cell: first.setdefault(as_text(cell), cell) for cell in dict.fromkeys(nodes) if cell is not None
    }
    names, targets = list(first.values()), [cell for cell in dict.fromkeys(tos) if cell is not None]
    found = zip(targets, locate(targets, names, as_text), strict=True)
    ends: dict[Entry, Label] = {cell: cell if index is None else names[index] for cell, index in found}
    return list(map(starts.get, nodes)), list(map(ends.get, tos))


def _totals(
    rows: Sequence[Row], chances: Sequence[Entry], amounts: Sequence[Sequence[Entry]]
) -> Iterator[int]:
    """The rows that add up their node's chances, and could not be branches without taking them over 1."""
    node = None
    above: list[int] = []
    for place, (start, name, _, _, to, _, _) in enumerate(rows):
        if start not in (None, node):
            node, above = start, []
        if says_total(name) and to is None and len(above) > 1:
            chance, total = exact(chances[place]), sum(filter(None, (exact(chances[row]) for row in above)))
            if chance:
                is_sum = isclose(chance, total) or (whole(chance) and 0 < total < 1.01 * chance)
                is_branch = chance + total <= (100 if chance > 1 + ROUNDING else 1) * (1 + ROUNDING)
            else:
                run = range(place) if place == len(rows) - 1 else above
                own, *earlier = (
                    [exact(column[row]) for column in amounts] for row in (place, *reversed(run))
                )
                blank = bool(total) and all(column[place] is None for column in (chances, *amounts))
                is_sum, is_branch = blank or bool(any(own) and rows_summed(own, earlier)), not blank
            if is_sum and is_branch:
                raise fault(
                    f"{quote(name)} may be a branch, or the total of the rows above. If it is a total, "
                    "delete it; if a branch, rename it.",
                    node,
                )
            if is_sum:
                yield place
                continue
        if name is not None:
            above.append(place)
