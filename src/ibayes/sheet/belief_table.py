"""The belief table: writing it, and reading it back from a nested call or from pasted values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, DecimalException
from functools import lru_cache
from itertools import chain
from math import fsum
from typing import Any

from ibayes.core.beliefs import priors
from ibayes.core.beliefs.belief import Belief, believe
from ibayes.core.beliefs.corners import Opinions, Ranks
from ibayes.core.beliefs.kernel import Bounds, VaguePriors
from ibayes.core.beliefs.problem import Label
from ibayes.core.beliefs.weights import WIDE, Weight, narrow
from ibayes.errors import InputError, impossible
from ibayes.sheet.cells import Cell, Value
from ibayes.sheet.ends import end_of, ends_error
from ibayes.sheet.entries import Given, amount, letters
from ibayes.sheet.hypotheses import Beliefs, Hypotheses
from ibayes.sheet.labels import UNIT, UNKNOWN, key
from ibayes.sheet.tables import is_blank
from ibayes.sheet.values import quote

_PROBABILITIES, _WEIGHTS = ("Low", "High"), ("Weight low", "Weight high")
_PRIORS, _LIKELIHOODS = ("Prior low", "Prior high"), ("Likelihood low", "Likelihood high")
HEADER = ("Hypothesis", *_PROBABILITIES, *_WEIGHTS)
#: The header when the priors are ranges, which weights alone cannot carry.
RANGES_HEADER = ("Hypothesis", *_PROBABILITIES, *_PRIORS, *_LIKELIHOODS)
RANK = "Rank"
_RANK = re.compile(rf"(?:(?:prior|likelihood|probability) )?rank(?:ing| order)?{UNIT}")
_LIKELIEST_FIRST = re.compile(r"rank(?:ing)?(?:[\W\d]*|\W+1\W+(?:is )?(?:the )?(?:most|likeliest|top)\b.*)")
_OPINION = re.compile(r"\s*priors?\s*:\s*(\S.*?)\s*", re.IGNORECASE | re.DOTALL)
_TITLES = {letters(title): title for title in (*HEADER[1:], *RANGES_HEADER[1:], RANK)}
_BY_WIDTH = {2: _PROBABILITIES, 4: HEADER[1:], 6: RANGES_HEADER[1:]}
_TINY = re.compile(r"[0-9]{1,20}([.,][0-9]{0,40})?E-[0-9]{3,18}", re.IGNORECASE)
#: How far Low and High may be from what the weights give, as in a table saved with rounded figures.
_STALE = 1e-3
_WHOLE_TABLE = "Select the whole belief table, with its header and every column"


def columns(beliefs: Beliefs) -> dict[str, Sequence[Any]]:
    """The table's columns, by their headers."""
    return dict(zip(*_header_and_columns(beliefs), strict=True))


def _header_and_columns(beliefs: Beliefs) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
    names, belief, _ = beliefs
    ends: Sequence[Sequence[Any]] = belief.low, belief.high
    if Decimal in map(type, chain(*ends)):
        ends = [list(map(_cell, side)) for side in ends]
    if not belief.priors:
        return HEADER, (names, *belief.probabilities(), *ends)
    stated = _prior_columns(belief.priors)
    return (*HEADER[:3], *stated, *_LIKELIHOODS), (names, *belief.probabilities(), *stated.values(), *ends)


def _prior_columns(stated: VaguePriors) -> dict[str, Sequence[float]]:
    """Priors that are not exact, as a user would type them."""
    if isinstance(stated, Opinions):
        return dict(zip(map(priors.opinion_header, stated.names), stated.corners, strict=True))
    if isinstance(stated, Ranks):
        return {RANK: [stated.reserved if rank is None else rank for rank in stated.ranks]}
    return dict(zip(_PRIORS, stated, strict=True))


def cells(beliefs: Beliefs) -> Value:
    """The table, running the way that the priors did."""
    header, table = _header_and_columns(beliefs)
    if beliefs.across:
        return [[title, *column] for title, column in zip(header, table, strict=True)]
    return [[*header], *map(list, zip(*table, strict=True))]


def _cell(weight: Weight) -> Cell:
    if not isinstance(weight, Decimal):
        return weight
    digits, power = f"{weight:.15E}".split("E")
    return f"{digits.rstrip('0').rstrip('.')}E{power}"


def recognise(value: Value) -> Hypotheses | None:
    """The table, if it is five columns exactly as ``cells`` wrote them, and so needs no interpreting."""
    if not isinstance(value, (list, tuple)) or len(value) < 2 or tuple(value[0]) != HEADER:
        return None
    end = len(value)
    while end > 2 and is_blank(value[end - 1]):
        end -= 1
    names, least, most, low, high = zip(*value[1:end], strict=True)
    numbers = least + most + low + high
    if names[-1] != UNKNOWN or set(map(type, names)) != {str} or set(map(type, numbers)) != {float}:
        return None
    belief = Belief(low, high, len(names) - 1)
    sound = 0 <= min(numbers) < max(high) <= 1 and all(map(float.__le__, low, high))
    if not sound or tuple(map(tuple, belief.probabilities())) != (least, most):
        return None
    return Hypotheses(names, belief.unknown, belief=belief)


def opinion_name(header: Label) -> str | None:
    """Whose opinion the column is, if it is headed as ``Prior: Sales`` is."""
    match = _OPINION.fullmatch(header) if isinstance(header, str) else None
    return match[1] if match and letters(match[0]) not in _TITLES else None


def _title(header: Label) -> str | None:
    """The header as a belief table spells it, if it can be one of its own."""
    name = opinion_name(header)
    if _RANK.fullmatch(key(header)):
        return RANK
    return priors.opinion_header(name) if name else _TITLES.get(letters(str(header)))


@lru_cache(maxsize=256, typed=True)
def _is_corner(header: Label) -> bool:
    return _title(header) == RANK or opinion_name(header) is not None


def _corner_titles(titles: Iterable[str | None]) -> list[str]:
    return [title for title in titles if title and _is_corner(title)]


def is_headed(headers: Sequence[Label] | None) -> bool:
    """Whether the headers are those of a belief table, even one cut short, or of the ends of priors."""
    titles = set(map(_title, headers or ()))
    if _corner_titles(titles):
        return not titles.isdisjoint((*_PROBABILITIES, *_WEIGHTS, *_PRIORS, *_LIKELIHOODS))
    return titles.issuperset(_WEIGHTS) or titles.issuperset(_PRIORS)


def has_opinions(headers: Sequence[Label] | None) -> bool:
    """Whether the priors are stated as opinions or as ranks, and not as part of a belief table."""
    return any(map(_is_corner, headers or ())) and not is_headed(headers)


def read_corners(
    hypotheses: Hypotheses, given: Sequence[Sequence[Given]], headers: Sequence[Label]
) -> Hypotheses:
    """The hypotheses with their opinions or ranks."""
    names = list(map(opinion_name, headers))
    if None in names and len(names) > 1:
        raise _fault(
            'it has other columns of numbers beside opinions or ranks. Select only columns headed as "Prior: '
            'Sales", or only the one headed "Rank".'
        )
    if len(ends := [name for name in names if name and end_of(name) == ""]) > 1:
        raise ends_error(
            f"{quote(ends[0])} and {quote(ends[-1])} are named as the ends of an interval", "range"
        )
    if None in names and not _LIKELIEST_FIRST.fullmatch(key(headers[0])):
        raise _fault(f'{quote(headers[0])} may rank the other way. Give the likeliest 1, under "Rank" alone.')
    if len(names) == 1 and names[0] is not None:
        return hypotheses.with_priors("range", given[0])
    return hypotheses.with_corners(given, names)


def read(
    hypotheses: Hypotheses, given: Sequence[Sequence[Given]], headers: Sequence[Label]
) -> tuple[Hypotheses, list[Label]]:
    """The hypotheses with the belief that several columns describe, and the headers of any others."""
    titles: Sequence[str | None] = list(map(_title, headers))
    if not is_headed(headers):
        if len(given) not in _BY_WIDTH:
            raise _fault(
                f"it has {len(given)} columns of numbers. Select one column of priors, with their labels if "
                'any, or a whole belief table; or head each person\'s priors as "Prior: Sales".'
            )
        titles = _BY_WIDTH[len(given)]
    table = {title: column for title, column in zip(titles, given, strict=True) if title}
    extras = [header for title, header in zip(titles, headers, strict=True) if not title]
    if len(table) + len(extras) < len(given):
        raise _fault(f"it has two columns with one header. {_WHOLE_TABLE}, once.")
    if set(table) == set(_PRIORS):
        return _ranges_of_priors(hypotheses, table), extras
    numbers = {title: _numbers(hypotheses, column, title) for title, column in table.items()}
    least, most = ([float(p) for p in numbers.get(title, ())] for title in _PROBABILITIES)
    if numbers.keys() - _PROBABILITIES:
        belief = _from_parts(hypotheses, numbers)
        if least and most and not priors.agrees(belief, least, most, _STALE):
            raise _fault(
                "Low and High are not what the other columns give, so the table is cut short or was edited. "
                f"{_WHOLE_TABLE}; if you changed it, clear Low and High."
            )
    elif least == most and abs(fsum(least) - 1) <= priors.ROUNDING:
        return hypotheses._replace(priors=tuple(least)), extras
    else:
        belief = _from_probabilities(hypotheses, least, most)
    return hypotheses._replace(unknown=belief.unknown, belief=belief), extras


def _fault(reason: str) -> InputError:
    return InputError(reason, argument="range")


def _ranges_of_priors(hypotheses: Hypotheses, table: Mapping[str, Sequence[Given]]) -> Hypotheses:
    """Priors whose ends are in two columns."""
    low, high = (hypotheses.with_priors("range", table[title]).priors for title in _PRIORS)
    spans: list[Given] = []
    for name, least, most in zip(hypotheses.names(), low, high, strict=True):
        if isinstance(least, float) and isinstance(most, float) and least <= most:
            spans.append((least, most))
        elif least is None and most is None:
            spans.append(None)
        else:
            reason = "Prior low and Prior high must be one number each, the lesser first. Correct them."
            raise impossible(reason, "range", f"row {quote(name)}")
    return hypotheses.with_priors("range", spans)


def _numbers(hypotheses: Hypotheses, column: Sequence[Given], title: str) -> list[Weight]:
    numbers = []
    for name, cell in zip(hypotheses.names(), column, strict=True):
        try:
            numbers.append(_weight(cell))
        except InputError as error:
            raise error.at("range", f"row {quote(name)}, read as a belief table's {title}") from None
    return numbers


def _weight(cell: Given) -> Weight:
    if isinstance(cell, str) and _TINY.fullmatch(cell):
        try:
            return narrow(WIDE.create_decimal(cell.replace(",", ".")))
        except DecimalException:
            raise impossible(f"{quote(cell)} is too small even for a weight.") from None
    return amount(cell)


def _unknown_row(hypotheses: Hypotheses) -> int | None:
    """The labelled catch-all, or the last row where there are no labels at all."""
    unlabelled = hypotheses.labels.count(None) == len(hypotheses.labels)
    return len(hypotheses.labels) - 1 if unlabelled else hypotheses.unknown


def _from_parts(hypotheses: Hypotheses, numbers: Mapping[str, list[Weight]]) -> Belief:
    """The belief from its weights, or from its priors and their likelihoods."""
    unknown = _unknown_row(hypotheses)
    if unknown is None:
        raise _fault(f"the belief table has no ??? row. {_WHOLE_TABLE}, down to that row.")
    corners = {title: list(map(float, numbers[title])) for title in _corner_titles(numbers)}
    weighted, ranged = (not numbers.keys().isdisjoint(pair) for pair in (_WEIGHTS, _PRIORS))
    if corners and (weighted or ranged or (RANK in corners and len(corners) > 1)):
        raise _fault(f"it states the priors in two ways. {_WHOLE_TABLE}, and nothing beside it.")
    pairs = (_LIKELIHOODS,) if corners else (_WEIGHTS,) if weighted else (_PRIORS, _LIKELIHOODS)
    for first, second in pairs:
        if not numbers.keys() >= {first, second}:
            raise _fault(f"the belief table lacks {first} or {second}. {_WHOLE_TABLE}.")
        for name, light, heavy in zip(hypotheses.names(), numbers[first], numbers[second], strict=True):
            if light > heavy or (heavy > 1 and not weighted):
                fault = f"{first} is above {second}" if light > heavy else f"{second} is above 1"
                raise impossible(f"{fault}. {_WHOLE_TABLE}.", "range", f"row {quote(name)}")
    low, high = (numbers[title] for title in pairs[-1])
    if not any(high):
        raise impossible(f"every {pairs[-1][1]} is 0. {_WHOLE_TABLE}.", "range")
    if weighted:
        return Belief(low, high, unknown)
    if corners:
        return believe(low, high, unknown, _corners(corners, unknown))
    ends = Bounds(*([float(end) for end in numbers[title]] for title in _PRIORS))
    return priors.from_parts(ends, low, high, unknown)


def _corners(columns: Mapping[str, list[float]], unknown: int) -> VaguePriors:
    if RANK in columns:
        return priors.from_ranks(columns[RANK], unknown)[1]
    if len(columns) == 1:
        raise _fault(f"the belief table has only one of its opinions. {_WHOLE_TABLE}.")
    return priors.from_opinions(list(map(opinion_name, columns)), list(columns.values()), unknown)[1]


def _from_probabilities(hypotheses: Hypotheses, least: list[float], most: list[float]) -> Belief:
    unknown = _unknown_row(hypotheses)
    belief = None if unknown is None else priors.from_probabilities(least, most, unknown)
    if belief is None:
        raise _fault(
            "it has two columns of numbers, which as Low and High do not fix a belief. Select the whole "
            "belief table or one column of priors, join ends with IBAYES_RANGE, or head opinions as "
            '"Prior: Sales".'
        )
    return belief
