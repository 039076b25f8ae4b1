"""The kinds of argument that the count functions take, and how one cell of each becomes numbers."""

import re
from collections.abc import Mapping
from typing import Any

from ibayes.core.counts.succession import CLASSICAL, PRIORS, RATE_PRIORS
from ibayes.errors import InputError
from ibayes.sheet import entries
from ibayes.sheet.cells import Value, as_grid
from ibayes.sheet.declare import Each
from ibayes.sheet.entries import Entry, entry
from ibayes.sheet.labels import UNIT, wording
from ibayes.sheet.values import is_word, quote, read_number

_PAIR = re.compile(r"\{([^,;]+)[,;]([^,;]+)\}")
_TRIALS = re.compile(
    r"(?:(?:(?:number|no\.?) of |total )?(?:trials|attempts|visitors|visits|sessions|users|impressions)"
    rf"|(?:\w+ )?(?:tested|inspected|sampled|sent)|sample size|total){UNIT}"
)
_FLAGS = {"false": 0.0, "true": 1.0}


def keyword(meanings: Mapping[str, float]) -> Each:
    """A keyword that stands for a number."""
    return Each(
        lambda cell: (meanings[entries.keyword(cell, meanings)],), numeric=False, words=tuple(meanings)
    )


def refuse_trials(argument: str, header: object) -> None:
    """Refuse, as ``N`` or ``N2``, a column that is headed as all the trials."""
    if argument[0] == "N" and isinstance(header, str) and _TRIALS.fullmatch(wording(header)):
        raise InputError(
            f"it is headed {quote(header)}, but must be the failures. Take the successes off the trials; or "
            "if these are failures, rename it.",
            argument=argument,
        )


def _flag(cell: Entry) -> tuple[float]:
    return (float(cell != 0),) if isinstance(cell, float) else (_FLAGS[entries.keyword(cell, _FLAGS)],)


def _prior(named: Mapping[str, tuple[float, float]], *, classical: bool = False) -> Each:
    """A prior by name or as two numbers. Where it may be classical, a third number is the slack."""
    no_slack = (0.0,) if classical else ()
    meanings = {name: (*pair, *no_slack) for name, pair in named.items()}
    meanings |= {"classical": CLASSICAL} if classical else {}

    def read(cell: Entry) -> tuple[float, ...]:
        if isinstance(cell, str) and (pair := _PAIR.fullmatch(cell)):
            return read_number(pair[1]), read_number(pair[2]), *no_slack
        try:
            return meanings[entries.keyword(cell, meanings)]
        except InputError as error:
            raise InputError(f"{error} Use one of those, or two numbers a, b such as {{8,2}}.") from None

    return Each(read, width=2 + classical, numeric=False, words=tuple(meanings))


NUMBER = Each(lambda cell: (entries.finite(cell),))
#: A number that opens a pair, such as M and N. Where both are blank, the result is empty.
FIRST_OF_PAIR = Each(lambda cell: NUMBER.read(cell))
FLAG = Each(_flag, numeric=False)
PRIOR, PRIOR_OR_CLASSICAL = _prior(PRIORS), _prior(PRIORS, classical=True)
RATE_PRIOR, RATE_PRIOR_OR_CLASSICAL = _prior(RATE_PRIORS), _prior(RATE_PRIORS, classical=True)


def prior_operands(name: str, kind: Each, a: Any, b: Any) -> list[tuple[str, Each, Any]]:
    """A prior given as numbers, as an operand for each number that its kind stands for."""
    return [(f"{name}'s a", NUMBER, a), (f"{name}'s b", NUMBER, b), (name, NUMBER, 0.0)][: kind.width]


def pair_columns(value: Value) -> tuple[Value, Value] | None:
    """A prior given as numbers, as its ``a`` and ``b``: one pair, or a column of pairs."""
    grid = as_grid(value)
    cells = [cell for row in grid[:2] for cell in row]
    if not any(
        not is_word(cell) and not _PAIR.fullmatch(str(cell)) for cell in cells if cell not in (None, "")
    ):
        return None
    if len(cells) == 2:
        return cells[0], cells[1]
    return ([row[:1] for row in grid], [row[1:] for row in grid]) if len(grid[0]) == 2 else None


def read_one(name: str, kind: Each, cell: object) -> tuple[float, ...]:
    """One cell of an argument."""
    try:
        return kind.read(entry(cell))
    except InputError as error:
        raise error.at(name) from None
