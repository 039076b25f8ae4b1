"""The tests of a plan: a row per result, and a column of chances for each hypothesis."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ibayes.core.beliefs.kernel import Bounds
from ibayes.core.beliefs.priors import ROUNDING
from ibayes.core.beliefs.problem import Columns, Label, Problem, as_listed, spelt
from ibayes.core.decisions.plans import PricedTest
from ibayes.errors import InputError, figure
from ibayes.sheet import entries
from ibayes.sheet.cells import Value
from ibayes.sheet.entries import Given, exact
from ibayes.sheet.hypotheses import Hypotheses, Rows
from ibayes.sheet.labels import UNKNOWN, key, locate, match
from ibayes.sheet.records import Fields, read_records
from ibayes.sheet.statement import is_listed
from ibayes.sheet.totals import says_total
from ibayes.sheet.values import quote

FIELDS: Fields = {
    "Test": ("tests", "testname"),
    "Price": ("prices", "cost", "costs", "fee", "testcost", "testprice"),
    "Result": ("results", "outcome", "outcomes", "finding", "reading"),
}


class Result(NamedTuple):
    """One row. A blank test or price repeats the one above."""

    test: Label
    price: Given
    name: Label
    chances: Sequence[Given]


class StatedTests(NamedTuple):
    """The rows, and the hypothesis that heads each of their chances, or ``None`` if they are in order."""

    results: Sequence[Result] = ()
    headers: Sequence[Label] | None = None
    #: Whether they come from cells, among which there may be totals.
    typed: bool = False
    price_header: Label = None

    @property
    def prices(self) -> list[Given]:
        """The prices as they were typed. They must be in the payoffs' unit."""
        return [result.price for result in self.results]


def read_tests(value: Value) -> StatedTests:
    """The table in a range."""
    records = read_records("tests", value, FIELDS)
    if records is None:
        return StatedTests()
    headers = [header for header, _ in records.others]
    if None in headers:
        raise InputError("a column of numbers has no header. Head it with its hypothesis.", argument="tests")
    rows = zip(*records.fields, *(cells for _, cells in records.others), strict=True)
    return StatedTests(
        [Result(test, price, name, chances) for test, price, name, *chances in rows],
        headers,
        True,
        records.headers[1],
    )


def priced_tests(stated: StatedTests, problem: Problem) -> list[PricedTest]:
    """The tests, with their chances in the order of the problem's hypotheses."""
    grouped = _by_test(stated.results)
    if not grouped:
        return []
    places = _places(stated, problem)
    tests = []
    for name, rows in grouped.items():
        try:
            if name in problem.actions.names:
                raise InputError("an action has the same name, so the plan could mean either. Rename one.")
            results = [row for row in rows if row.name is not None or any(c is not None for c in row.chances)]
            if stated.typed:
                results = [row for row in results if not (len(results) > 2 and _is_total(row, places))]
            tests.append(PricedTest(name, _price(rows), _columns(name, results, places, problem)))
        except InputError as error:
            raise error if error.argument else error.at("tests", quote(name)) from None
    return tests


def _by_test(results: Iterable[Result]) -> dict[Label, list[Result]]:
    grouped: dict[Label, list[Result]] = {}
    test, price = None, None
    for row in results:
        if all(cell is None for cell in (*row[:3], *row.chances)):
            continue
        test = test if row.test is None else row.test
        if test is None:
            raise InputError("the first result names no test. Fill in its test.", argument="tests")
        if row.price is None and test in grouped:
            price = grouped[test][-1].price
        price = price if row.price is None else row.price
        grouped.setdefault(test, []).append(row._replace(price=price))
    return grouped


def _places(stated: StatedTests, problem: Problem) -> Rows:
    """For each hypothesis, which of a row's chances is its own."""
    names, unknown = problem.hypotheses, problem.belief.unknown
    headers = stated.headers or ()
    hypotheses = Hypotheses(names, unknown, belief=problem.belief)
    if stated.headers is None:
        columns = list(range(len(stated.results[0].chances)))
        own = columns.pop(unknown) if len(columns) == len(names) else None
    else:
        found = locate(headers, names)
        columns = [
            c
            for c, row in enumerate(found)
            if row is not None or not (stated.typed and says_total(headers[c]))
        ]
        if hypotheses.labelled or hypotheses.answer_to(headers):
            try:
                return match(
                    {column: headers[column] for column in columns}, names, "a hypothesis", [unknown]
                )
            except InputError as error:
                raise error.at("tests") from None
        own = next((column for column in columns if key(headers[column]) == UNKNOWN), None)
        columns = [column for column in columns if column != own]
    if len(columns) != len(names) - 1:
        raise InputError(
            f"each result has {len(columns)} chances, and there are {len(names) - 1} named hypotheses. Give "
            "one for each, or label the priors.",
            argument="tests",
        )
    return [*columns[:unknown], own, *columns[unknown:]]


def _is_total(row: Result, places: Rows) -> bool:
    """A result with a chance of 1 under every hypothesis would leave none for the others."""
    cells = [row.chances[place] for place in places if place is not None and row.chances[place] is not None]
    whole = all(not isinstance(c, tuple) and abs((exact(c) or 0) - 1) <= ROUNDING for c in cells)
    return whole and (row.name is None or says_total(row.name)) and bool(cells)


def _price(rows: Sequence[Result]) -> float:
    prices = {entries.finite(row.price) for row in rows if row.price is not None}
    if not prices:
        raise InputError("it has no price. Type one, or 0 if it is free.")
    if len(prices) > 1:
        raise InputError(
            f"it has prices of {figure(min(prices))} and {figure(max(prices))}. Give it one; or, if these "
            "are two tests, name the second."
        )
    return prices.pop()


def _columns(test: Label, results: Sequence[Result], places: Rows, problem: Problem) -> Columns:
    names = [row.name for row in results]
    if not names or None in names:
        lack = "a row of its chances names no result" if names else "it has no results"
        raise InputError(f"{lack}. Give a named row for each result that the test can have.")
    if len(set(names)) < len(names):
        twice = next(name for place, name in enumerate(names) if name in names[:place])
        raise InputError(
            f"{quote(twice)} is listed twice. Keep one; or, if these are two tests, name the second."
        )
    bounds = []
    for result in results:
        spans = []
        for row, place in enumerate(places):
            cell = None if place is None else result.chances[place]
            try:
                unsaid = row == problem.belief.unknown and (cell is None or is_listed(cell))
                spans.append((0.0, 1.0) if unsaid else entries.chance(cell))
            except InputError as error:
                where = (
                    f"{quote(f'{spelt(test)}: {spelt(result.name)}')} under {quote(problem.hypotheses[row])}"
                )
                raise error.at("tests", where) from None
        piece, own = Bounds(*zip(*spans, strict=True)), places[problem.belief.unknown]
        listed = own is not None and is_listed(result.chances[own])
        bounds.append(as_listed(piece, problem.belief.unknown) if listed else piece)
    return Columns(tuple(names), tuple(bounds))
