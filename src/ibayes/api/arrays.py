"""The count functions over NumPy arrays, and over labelled collections that are matched by label."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ibayes.api.stating import in_python
from ibayes.api.values import cell, is_many, is_pandas
from ibayes.core.counts.domain import ElementError, Numbers
from ibayes.errors import InputError
from ibayes.sheet.broadcast import Elementwise
from ibayes.sheet.count_kinds import NUMBER, read_one, refuse_trials
from ibayes.sheet.declare import Each
from ibayes.sheet.labels import as_text, locate
from ibayes.sheet.totals import refuse_summaries, says_total

Operands = Sequence[tuple[str, Each, Any]]


def over_arrays(run: Elementwise, operands: Operands) -> list[Any]:
    """Each result, in the form of the first labelled argument. Where both counts are missing it is NaN."""
    model, numbers, shape = _read(operands)
    rows: Any = ...
    try:
        try:
            answer = run.core(*numbers)
        except ElementError:
            # Looking for missing values only now spares a pass over clean data.
            rows = np.ones(shape, dtype=bool)
            for first in run.pairs:
                rows &= ~(np.isnan(numbers[first]) & np.isnan(numbers[first + 1]))
            if rows.all():
                raise
            answer = run.core(*(np.broadcast_to(number, shape)[rows] for number in numbers))
    except ElementError as error:
        raise _located(error, model, shape, rows) from None
    return [_spread(end, model, shape, rows) for end in (answer if run.results > 1 else [answer])]


def over_group(core: Callable[..., Any], successes: Any, failures: Any, **others: Any) -> list[Any]:
    """The results of a function of all the items together, which leaves out those that have neither count.

    A result for each item takes the form of the first labelled argument.
    """
    if not (is_many(successes) and is_many(failures)):
        raise InputError("M and N: a group needs a count for each of several items. Give two sequences.")
    named = {"M": successes, "N": failures, **others}
    model, numbers, shape = _read([(name, NUMBER, value) for name, value in named.items()])
    hits, misses = numbers[:2]
    if not hits.shape == misses.shape == shape:
        raise InputError(f"M has shape {hits.shape} and N {misses.shape}. Give every value for every item.")
    axes, trials = _axes(model), np.nan_to_num(hits + misses)
    if len(axes) == 1 and trials.size and says_total(axes[0][trials.argmax()]):
        refuse_summaries(list(axes[0]), trials.tolist(), argument="M and N")
    rows = ~(np.isnan(hits) & np.isnan(misses))
    try:
        answer = core(*(np.broadcast_to(number, shape)[rows] for number in numbers))
    except ElementError as error:
        raise _located(error, model, shape, rows) from None
    return [_spread(end, model, shape, rows) if np.ndim(end) else end for end in answer]


def _located(error: ElementError, model: Any, shape: tuple[int, ...], rows: Any) -> InputError:
    """The error, naming the first element that it is about. ``rows`` are those that the core was given."""
    valid = np.ones(shape, dtype=bool)
    valid[rows] = error.valid
    return InputError(f"At {_place(model, valid)}: {in_python(str(error))}", error.code)


def _spread(values: Numbers, model: Any, shape: tuple[int, ...], rows: Any) -> Any:
    """The results for ``rows``, with NaN for the other elements, in the form of the model."""
    if rows is not ... or values.shape != shape:
        filled = np.full(shape, np.nan)
        filled[rows] = values
        values = filled
    return _shaped_like(model, values)


def _read(operands: Operands) -> tuple[Any, list[Numbers], tuple[int, ...]]:
    model = next((value for _, _, value in operands if _axes(value)), None)
    for name, _, value in operands:
        refuse_trials(name, getattr(value, "name", None))
    numbers = [
        part for name, kind, value in operands for part in _numbers(name, kind, _ordered(name, value, model))
    ]
    try:
        shape = np.broadcast_shapes(*map(np.shape, numbers))
    except ValueError:
        shapes = " and ".join(str(np.shape(number)) for number in numbers if np.ndim(number))
        raise InputError(
            f"The arguments have shapes {shapes}, which do not match. Make them one size."
        ) from None
    if model is not None and shape != tuple(map(len, _axes(model))):
        raise InputError(f"The result has shape {shape}, which does not fit the labels. Pass plain arrays.")
    return model, numbers, shape


def _axes(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [list(value)]
    return value.axes if is_pandas(value, "Series") or is_pandas(value, "DataFrame") else []


def _ordered(name: str, value: Any, model: Any) -> Any:
    """The values without labels, in the order of the model's labels."""
    axes, wanted = _axes(value), _axes(model)
    if not axes:
        return value
    values = np.array(list(value.values()), dtype=object) if isinstance(value, Mapping) else value.to_numpy()
    if len(axes) != len(wanted):
        raise InputError(f"{name}: a DataFrame cannot be matched with a Series or a dict. Use one kind.")
    for axis, (have, want) in enumerate(zip(axes, wanted, strict=True)):
        if have is want or (hasattr(have, "equals") and have.equals(want)) or list(have) == list(want):
            continue
        places = locate(want, list(have), as_text)
        if not len(set(places) - {None}) == len(have) == len(want):
            raise InputError(
                f"{name}: its labels differ from those of the other arguments. Use the same labels."
            )
        values = values.take(np.array(places, dtype=int), axis=axis)
    return values


def _numbers(name: str, kind: Each, value: Any) -> Sequence[Numbers]:
    if not is_many(value):
        return read_one(name, kind, cell(value))
    if not isinstance(value, np.ndarray):
        listed = list(value)
        value = np.array(listed, dtype=float if {int, float}.issuperset(map(type, listed)) else object)
    elif isinstance(value, np.ma.MaskedArray):
        value = np.ma.filled(value.astype(float), np.nan)
    if kind.numeric and value.dtype.kind in "iuf":
        return [np.asarray(value, dtype=float)]
    entries = map(cell, value.flat)
    rows = [(np.nan,) if one is None and kind.numeric else read_one(name, kind, one) for one in entries]
    return [part.reshape(value.shape) for part in np.array(rows, dtype=float).reshape(-1, kind.width).T]


def _place(model: Any, valid: Numbers) -> str:
    position = [int(index) for index in np.unravel_index(valid.argmin(), valid.shape)]
    if model is None:
        return f"index {', '.join(map(str, position))}"
    return ", ".join(f'"{labels[index]}"' for labels, index in zip(_axes(model), position, strict=True))


def _shaped_like(model: Any, values: Numbers) -> Any:
    if model is None:
        return values
    if isinstance(model, Mapping):
        return dict(zip(model, values.tolist(), strict=True))
    import pandas as pd

    return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, *model.axes, copy=False)
