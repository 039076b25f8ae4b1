"""How labels are compared: exactly if that finds a match, and otherwise whatever their letter case."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import lru_cache

from ibayes.core.beliefs.problem import Label, spelt
from ibayes.errors import InputError
from ibayes.sheet.values import plain, quote

UNKNOWN = "???"
_CATCH_ALLS = {UNKNOWN, "?", "other", "unknown", "something else", "everything else"}
_JOINS = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
#: The pattern of any unit after a header, as in "Total ($k)".
UNIT = r"(?: ?[(\[,:$€£%].*)?"


class Misfit(InputError):
    """Values do not line up with the hypotheses."""


def as_text(label: Label) -> str:
    """The label as text, without odd spaces."""
    return "" if label is None else plain(spelt(label))


@lru_cache(maxsize=65_536, typed=True)
def spelling(label: Label) -> str:
    """The label as text, without odd spaces. Every spelling of the catch-all gives ``UNKNOWN``."""
    text = as_text(label)
    return UNKNOWN if text.casefold() in _CATCH_ALLS else text


@lru_cache(maxsize=65_536, typed=True)
def key(label: Label) -> str:
    """The label's spelling without its letter case."""
    return spelling(label).casefold()


@lru_cache(maxsize=4096, typed=True)
def wording(header: Label) -> str:
    """The header's words in lower case, to look for known ones in. ``OwnCost`` and ``own_cost`` have two."""
    return plain(_JOINS.sub(" ", spelling(header)[:120])).casefold()


def column_called(header: Label) -> str:
    """A column as a message names it."""
    return "a column with no header" if header is None else f"the column {quote(header)}"


def locate(
    labels: Iterable[Label], names: Sequence[Label], spell: Callable[[Label], str] = spelling
) -> list[int | None]:
    """For each label, which of the names it is. Case is ignored only where one name alone then fits.

    Where ``Other`` and ``Unknown`` are different names, ``spell`` them ``as_text``.
    """
    labels, same = list(labels), {name: index for index, name in enumerate(names)}
    if None not in (found := list(map(same.get, labels))):
        return found
    exact = {spell(name): index for index, name in enumerate(names)}
    loose: dict[str, int | None] = {}
    for index, name in enumerate(names):
        text = spell(name).casefold()
        loose[text] = None if text in loose else index
    return [exact.get(text, loose.get(text.casefold())) for text in map(spell, labels)]


def match(
    labels: Mapping[int, Label], names: Sequence[Label], noun: str, optional: Container[int | None]
) -> list[int | None]:
    """For each name, which of the labelled places is its own. Only the ``optional`` names may have none.

    ``noun`` is what one of the names is, such as "a hypothesis".
    """
    places: dict[int, int] = {}
    for (place, label), index in zip(labels.items(), locate(labels.values(), names), strict=True):
        if index is None:
            some = ", ".join(map(quote, names[:3])) + ("..." if len(names) > 3 else "")
            raise Misfit(f"{quote(label)} is not {noun}. Use their names: {some}.")
        if places.setdefault(index, place) != place:
            raise Misfit(f"{quote(label)} is listed twice. Keep one.")
    for index, name in enumerate(names):
        if index not in places and index not in optional:
            raise Misfit(f"there is nothing for {quote(name)}. Add it, or check its spelling.")
    return list(map(places.get, range(len(names))))


def repeated(labels: Sequence[Label]) -> Label | None:
    """The first label that is spelled like an earlier one."""
    seen = set()
    for label in labels:
        text = spelling(label)
        if (text := spelt(label) if text == UNKNOWN else text) in seen:
            return label
        seen.add(text)
    return None


def find_unknown(argument: str, labels: Sequence[Label]) -> int | None:
    """The row labelled as the catch-all."""
    keys = list(map(key, labels))
    if UNKNOWN not in keys:
        return None
    row = keys.index(UNKNOWN)
    if keys.count(UNKNOWN) > 1:
        second = labels[keys.index(UNKNOWN, row + 1)]
        raise InputError(
            f"{quote(labels[row])} and {quote(second)} both stand for everything else. Keep one, or rename "
            "one.",
            argument=argument,
        )
    return row
