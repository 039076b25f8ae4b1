"""``ibayes.sensitivity``: the search as a DataFrame, which can be plotted."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ibayes.api.results import frame
from ibayes.batch.book import Book, Source, open_workbook
from ibayes.batch.sensitivity.factors import Chosen
from ibayes.batch.sensitivity.study import Study
from ibayes.batch.sensitivity.tornado import tornado
from ibayes.batch.workers.spread import Workers
from ibayes.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def sensitivity(
    source: "Book | Source",
    output: str,
    inputs: Sequence[str] | Chosen | None = None,
    *,
    by: float | None = None,
    steps: int | None = None,
) -> "pd.DataFrame":
    """For each numeric input, the values at which a text result changes, or a number's swing, largest first.

    ``inputs`` are names or addresses, or a dict from each to ``(low, high)``; by default, every named input.
    Each moves ``by`` that share of its size, in so many ``steps`` each way. ``From`` and ``To`` are what was
    searched, and ``attrs["limits"]`` says what a search can miss. The book is unchanged.
    """
    book = source if isinstance(source, Book) else open_workbook(source)
    names = [inputs] if isinstance(inputs, str) else inputs
    chosen = names if names is None or isinstance(names, Mapping) else dict.fromkeys(names)
    study = Study(book, output, chosen and {n: e and _floats(n, e) for n, e in chosen.items()}, by, steps)
    responses = study.run(Workers())
    header, rows = study.table(responses)
    rows = [[math.nan if cell is None else cell for cell in row] for row in rows]
    found = frame((), rows, partial(tornado, study.output, study.now, responses), header=header)
    found.attrs["limits"] = " ".join([*study.limits(), *study.omissions()])
    return found


def _floats(name: str, ends: tuple[float, float]) -> tuple[float, float]:
    try:
        low, high = map(float, ends)
    except (TypeError, ValueError):
        raise InputError(f"{name}: give its range as (low, high), or None for the usual one.") from None
    return low, high
