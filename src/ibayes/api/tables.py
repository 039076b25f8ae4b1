"""Dicts, sequences, Series and DataFrames as labelled columns.

Nothing is guessed. An index and inner keys are hypotheses; columns and outer keys are actions or evidence.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ibayes.api.results import Ranged
from ibayes.api.values import column, given, interval, is_many, is_pandas
from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet.entries import Given
from ibayes.sheet.labels import UNKNOWN, key
from ibayes.sheet.values import is_word


class Labelled(NamedTuple):
    """One column: its name and its values' labels, if it has them."""

    name: Label
    labels: Sequence[Label] | None
    values: Sequence[Given]
    #: Whether the labels are pandas' default index, in any order.
    counted: bool = False


def is_flat(values: Any) -> bool:
    """Whether this is one column, given as such."""
    if isinstance(values, Ranged):
        return is_flat(values.low)  # type: ignore[attr-defined]
    if is_pandas(values, "DataFrame"):
        return len(_ends_in(values)) == 1
    if hasattr(values, "ndim"):
        return bool(values.ndim < 2)
    items = values.values() if isinstance(values, Mapping) else values if is_many(values) else ()
    return not any(map(is_many, items))


def columns_of(values: Any, *, ranges: bool = True) -> list[Labelled]:
    """One value, one column, or several: a frame, a dict or list of columns, or rows.

    ``ranges`` says that the frame of a result with a low and a high stands for those intervals.
    """
    if not is_many(values):
        return [] if values is None else [Labelled(None, None, [given(values)])]
    if isinstance(values, Ranged):
        return _between(values.low, values.high)  # type: ignore[attr-defined]
    if is_pandas(values, "DataFrame"):
        pairs = _ends_in(values) if ranges else []
        if pairs == [(None, "low", "high")] and _falls(column(values["low"]), column(values["high"])):
            raise InputError("its column low is above high in some row. If they are actions, rename them.")
        joined = [_between(values[low], values[high])[0]._replace(name=name) for name, low, high in pairs]
        return joined or _from_frame(values)
    if not hasattr(values, "__len__"):
        values = list(values)
    if is_flat(values):
        return [one_column(values)] if len(values) else []
    parts = list(values.values() if isinstance(values, Mapping) else values)
    if not all(map(is_many, parts)):
        raise InputError(
            "it mixes single values with collections. Give a value for every hypothesis in each column, and "
            "an interval as ibayes.Interval(low, high)."
        )
    if isinstance(values, Mapping):
        return [one_column(part)._replace(name=name) for name, part in values.items()]
    if any(isinstance(part, (Mapping, Ranged)) or hasattr(part, "axes") for part in parts):
        return list(map(one_column, parts))
    rows = list(map(column, parts))
    if len(set(map(len, rows))) > 1:
        raise InputError("its rows differ in length. Give every row a value for each column.")
    return [Labelled(None, None, cells) for cells in zip(*rows, strict=True)]


def one_column(values: Any) -> Labelled:
    """A dict, a Series, a sequence, or a result with a low and a high for each row."""
    if isinstance(values, Ranged) or is_pandas(values, "DataFrame"):
        if not is_flat(values):
            raise InputError("it has a table where one column belongs. Give each column by itself.")
        return columns_of(values)[0]
    if isinstance(values, Mapping):
        return Labelled(None, list(values), column(values.values()))
    if is_pandas(values, "Series"):
        labels = values.index.tolist()
        return Labelled(values.name, labels, column(values), _is_counted(labels))
    return Labelled(None, None, column(values))


def _between(low: Any, high: Any) -> list[Labelled]:
    """Columns of intervals from their ends. A single end holds for every row."""
    if not (is_many(low) and is_many(high)):
        many, one = (low, high) if is_many(low) else (high, low)
        return [
            each._replace(values=[interval(end, given(one)) for end in each.values])
            for each in columns_of(many, ranges=False)
        ]
    lows, highs = columns_of(low, ranges=False), columns_of(high, ranges=False)
    if [(c.labels, len(c.values)) for c in lows] != [(c.labels, len(c.values)) for c in highs]:
        raise InputError("its low and high ends differ in size or in their labels. Give both the same.")
    return [
        least._replace(
            name=least.name if least.name == most.name else None,
            values=list(map(interval, least.values, most.values)),
        )
        for least, most in zip(lows, highs, strict=True)
    ]


def _ends_in(frame: Any) -> list[tuple[Label, Label, Label]]:
    """If this is a result's frame: the name of each range in it, and the columns of its low and high."""
    names = list(frame.columns)
    if names in (["low", "high"], ["estimate", "low", "high"]):
        return [] if {"low", "high"} <= set(frame.index) else [(None, "low", "high")]
    if type(frame).__name__ != "ResultFrame":
        return []
    if names[:2] == ["Low", "High"]:
        return [(None, "Low", "High")]
    stems = [name.removesuffix(" low") for name in map(str, names) if name.endswith(" low")]
    return [(stem, f"{stem} low", f"{stem} high") for stem in stems if f"{stem} high" in names]


def _falls(lows: Sequence[Given], highs: Sequence[Given]) -> bool:
    return any(type(a) is float and type(b) is float and a > b for a, b in zip(lows, highs, strict=True))


def _is_counted(labels: Sequence[Label]) -> bool:
    return all(type(label) is int for label in labels) and set(labels) == set(range(len(labels)))


def _from_frame(frame: Any) -> list[Labelled]:
    """If the index only numbers the rows, a first column of names is the labels: it cannot be values."""
    if frame.shape[1] > 1 and frame.index.dtype.kind == "i" and frame.iloc[:, 0].dtype.kind == "O":
        first = column(frame.iloc[:, 0])
        if any(map(is_word, first)) and all(c is None or is_word(c) or key(c) == UNKNOWN for c in first):
            frame = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0])
    labels = frame.index.tolist()
    counted = _is_counted(labels)
    return [Labelled(name, labels, column(values), counted) for name, values in frame.items()]
