"""The hypotheses of one call, and how labelled values find theirs. Cells and Python values share this."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import fsum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ibayes.core.beliefs import priors
from ibayes.core.beliefs.belief import Belief
from ibayes.core.beliefs.kernel import Bounds, VaguePriors
from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError, figure, impossible
from ibayes.sheet import entries
from ibayes.sheet.entries import Given, Span
from ibayes.sheet.labels import UNKNOWN, Misfit, find_unknown, key, match, repeated
from ibayes.sheet.values import quote

#: For each hypothesis, where its values are. Only ``???`` may have none, or be left off the end.
Rows: TypeAlias = Sequence[int | None]
_Held = TypeVar("_Held")
_MOST_CASES = 1e15
_THE_REST = ("rest", "therest", "remainder")


def in_order(values: Sequence[_Held], rows: Rows, count: int) -> list[_Held | None]:
    """A column's values for each of ``count`` hypotheses, with a blank for one that has no row."""
    ordered = [*values] if type(rows) is range else [None if row is None else values[row] for row in rows]
    return [*ordered, *[None] * (count - len(ordered))]


def says_rest(cell: Given) -> bool:
    """Whether the cell is the word for what the other rows leave."""
    return type(cell) is str and entries.letters(cell) in _THE_REST


def is_rest(cell: Given) -> bool:
    """Whether the cell leaves ``???`` whatever the other rows do."""
    return cell in (None, "?") or says_rest(cell)


def with_rest(cells: Sequence[Given], unknown: int | None) -> Sequence[Given]:
    """Priors or chances, with a number or an interval in place of a named row's ``rest``.

    ``???``, at row ``unknown`` if it has one, then gets only what it is given. If the result has intervals
    and there is no such row, it has one more value, the 0 of ``???``.
    """
    rests = [row for row, cell in enumerate(cells) if says_rest(cell)]
    if rests in ([], [unknown]):
        return cells
    if len(rests) > 1:
        raise InputError('two rows have "rest". Give a number for all but one.')
    others = [0.0 if row in rests or (row == unknown and c is None) else c for row, c in enumerate(cells)]
    given = list(map(entries.prior, others))
    lows, highs = zip(
        *(prior if isinstance(prior, tuple) else (prior, prior) for prior in given), strict=True
    )
    least, most = fsum(lows), fsum(highs)
    in_points = least == most and 2 < least <= 100 and all(low >= 1 for low in lows if low)
    whole = 100.0 if in_points and least > 50 else 1.0
    if least > whole * (1 + priors.ROUNDING):
        raise impossible(
            f'the other rows total {figure(least)}, which leaves nothing for "rest". Correct them; if they '
            "are percentages, type the % sign."
        )
    low, high = (max(0.0, round(whole - total, 15 if whole == 1 else 13)) for total in (most, least))
    given[rests[0]] = low if low == high else (low, high)
    return [*given, 0.0] if unknown is None and least < most else given


def refuse_rest_in_doubt(argument: str, cells: Sequence[Given], place: str = "") -> None:
    """Where chances may be in percentage points, ``rest`` hides the total that would show if they are."""
    numbers = [cell for cell in cells if type(cell) is float and cell]
    if numbers and sum(numbers) <= 1 and any(map(says_rest, cells)):
        share, points = figure(100 * numbers[0]), figure(numbers[0])
        reason = (
            f'{points} may be {share}% or {points}%. Type a number in place of "rest", which will settle it.'
        )
        raise InputError(reason, argument=argument, place=place)


@lru_cache(maxsize=64)
def _numbered(labels: tuple[Label, ...], unknown: int | None) -> tuple[Label, ...]:
    unknown = len(labels) if unknown is None else unknown
    return tuple(
        label if label is not None else UNKNOWN if row == unknown else f"H{row + (row < unknown)}"
        for row, label in enumerate(labels)
    )


@lru_cache(maxsize=8)
def _settled(given: tuple[Any, ...], unknown: int | None) -> tuple[Belief, Bounds]:
    low, high = given, given
    if tuple in map(type, given):
        low, high = zip(*(prior if type(prior) is tuple else (prior, prior) for prior in given), strict=True)
    return priors.from_stated(low, high, unknown)


@lru_cache(maxsize=8)
def _cornered(corners: tuple[tuple[Label, Any], ...], unknown: int | None) -> tuple[Belief, VaguePriors]:
    names, columns = zip(*corners, strict=True)
    if names[0] is None:
        return priors.from_ranks(columns[0], unknown)
    return priors.from_opinions(names, columns, unknown)


class Beliefs(NamedTuple):
    """A belief with the names of its rows, and the direction in which the user laid them out."""

    names: Sequence[Label]
    belief: Belief
    across: bool = False


class Hypotheses(NamedTuple):
    """The rows of the priors. Another argument may still name them, or show which is ``???``."""

    #: ``None`` where a row has no label.
    labels: tuple[Label, ...]
    #: The row that is ``???``, if there is one yet.
    unknown: int | None
    #: A prior for each row, where ``None`` is "the rest"; or, for a belief table, nothing.
    priors: tuple[float | Span | None, ...] = ()
    belief: Belief | None = None
    #: Whether ``???`` was added, with no row among the priors.
    implied: bool = False
    #: In place of priors, each opinion's name and priors; or ``None`` and the ranks.
    corners: tuple[tuple[Label, tuple[Any, ...]], ...] = ()
    #: Whether a ``rest`` among ranges of priors leaves nothing for a ``???`` that has no row.
    closed: bool = False
    #: The named row whose prior is ``rest``, if there is one.
    rest_row: int | None = None

    @property
    def unknown_given(self) -> bool:
        """Whether the user gave ``???`` a prior or a rank of its own."""
        if self.unknown is None or self.implied or self.belief:
            return False
        if self.corners:
            return all(column[self.unknown] is not None for _, column in self.corners)
        return self.priors[self.unknown] is not None

    @property
    def labelled(self) -> bool:
        """Whether the user named the hypotheses. ``H1``, ``H2``... in a belief table are our names."""
        named = (label for row, label in enumerate(self.labels) if row != self.unknown)
        if self.belief:
            return any(label not in (None, f"H{count}") for count, label in enumerate(named, 1))
        return any(label is not None for label in named)

    @property
    def given(self) -> int:
        """How many of the hypotheses have a row among the priors."""
        return len(self.labels) - self.implied

    @property
    def named(self) -> int:
        """How many hypotheses there are besides ``???``."""
        return len(self.labels) - (self.unknown is not None)

    def covered_by(self, rows: int) -> bool:
        """Whether that is a row for every hypothesis, or for all but a last ``???``."""
        return rows == len(self.labels) or rows == self.unknown == len(self.labels) - 1

    def names(self) -> tuple[Label, ...]:
        """Every row's label, or our name for it."""
        return self.labels if None not in self.labels else _numbered(self.labels, self.unknown)

    def all_names(self) -> tuple[Label, ...]:
        """The names, with that of ``???`` last if it has no row."""
        return (*self.names(), UNKNOWN) if self.unknown is None else self.names()

    def complete(self) -> bool:
        """Whether the priors are exact, and leave nothing over."""
        try:
            return priors.whole(fsum(self.priors))  # type: ignore[arg-type]
        except TypeError:  # One is an interval, or blank.
            return False

    def with_unknown(self) -> "Hypotheses":
        """These hypotheses, with ``???`` added last if the user gave none."""
        if self.unknown is not None:
            return self
        labels, given = (*self.labels, None), (*self.priors, None)
        return Hypotheses(
            labels, len(self.labels), given, None, True, self.corners, self.closed, self.rest_row
        )

    def named_as(self, other: "Hypotheses") -> "Hypotheses":
        """These hypotheses, with the labels and the ``???`` that a table has shown them to have."""
        _, _, *unchanged = self.with_unknown() if other.implied else self
        return Hypotheses(other.labels, other.unknown, *unchanged)  # type: ignore[arg-type]

    def with_priors(self, argument: str, given: Sequence[Given], *, cases: bool = False) -> "Hypotheses":
        """These hypotheses, with a prior each, or a count of ``cases``."""
        if entries.all_floats(given) and 0 <= min(given) <= max(given) <= (_MOST_CASES if cases else 1):  # type: ignore[type-var, operator]
            return Hypotheses(self.labels, self.unknown, tuple(given))  # type: ignore[arg-type]
        if cases:
            entries.check_units(given, argument, {})
        read = entries.amount if cases else entries.prior
        numbers: list[float | Span | None] = []
        rests = [row for row, cell in enumerate(given) if says_rest(cell) and row != self.unknown]
        if rests and not cases:
            self.with_priors(argument, [0.0 if says_rest(cell) else cell for cell in given])
            try:
                given = with_rest(given, self.unknown)
            except InputError as error:
                raise error.at(argument) from None
            return self.with_priors(argument, given[: len(self.labels)])._replace(
                closed=len(given) > len(self.labels), rest_row=rests[0]
            )
        for row, cell in enumerate(given):
            rest = row == self.unknown and is_rest(cell)
            try:
                numbers.append(None if rest else read(cell))
            except InputError as error:
                raise error.at(argument, f"row {quote(self.names()[row])}") from None
        return Hypotheses(self.labels, self.unknown, tuple(numbers))

    def with_corners(self, columns: Sequence[Sequence[Given]], names: Sequence[Label]) -> "Hypotheses":
        """These hypotheses with a column of priors for each name, or of ranks for the one name ``None``."""
        if (twice := repeated(names)) is not None:
            raise InputError(f"two opinions are called {quote(twice)}. Rename one.", argument="range")
        corners = []
        for name, column in zip(names, columns, strict=True):
            try:
                numbers = self.with_priors("range", column, cases=name is None).priors
                if tuple in map(type, numbers):
                    raise InputError(
                        "an opinion is a set of exact priors. Give each end a column of its own."
                    )
            except InputError as error:
                title = f'column "{"Rank" if name is None else priors.opinion_header(name)}"'
                raise error.at("range", ", ".join(filter(None, (error.place, title)))) from None
            corners.append((name, numbers))
        return Hypotheses(self.labels, self.unknown, (None,) * len(self.labels), corners=tuple(corners))

    def settle(self) -> tuple[Belief, VaguePriors | None]:
        """The belief that these rows describe, and the priors behind it if they were stated."""
        if self.belief:
            return self.belief, None
        if self.corners:
            return _cornered(self.corners, None if self.implied else self.unknown)
        if self.closed:
            return _settled((*self.priors[: self.given], 0.0), self.given)
        if self.implied:
            return _settled(self.priors[:-1], None)
        return _settled(self.priors, self.unknown)

    def stated(self) -> Sequence[float | Span | None]:
        """Each row's prior. For a belief they are its exact weights, which evidence may have changed."""
        belief = self.belief
        if belief is None:
            return self.priors
        if belief.priors:
            return [
                low if low == high else (low, high)
                for low, high in zip(belief.priors.low, belief.priors.high, strict=True)
            ]
        return [
            float(low) if low == high else None for low, high in zip(belief.low, belief.high, strict=True)
        ]

    def exact_rows(self, columns: Sequence[Sequence[Given]]) -> list[list[float]]:
        """A table's rows for the named hypotheses, where every cell of the row is one number."""
        rows = zip(*(map(entries.exact, column[: len(self.labels)]) for column in columns), strict=True)
        return [list(row) for at, row in enumerate(rows) if at != self.unknown and None not in row]

    def answer_to(self, labels: Sequence[Label]) -> bool:
        """Whether values with these labels are matched by them, rather than taken in order."""
        named = {key(label) for label in labels if label is not None} - {UNKNOWN}
        return bool(named) and (self.labelled or named <= set(map(key, self.names())))

    def matched(self, argument: str, labels: Mapping[int, Label]) -> tuple["Hypotheses", Rows]:
        """Which of the labelled places belongs to each hypothesis. Every one must belong to some."""
        hypotheses = self if find_unknown(argument, list(labels.values())) is None else self.with_unknown()
        names = hypotheses.names()
        if (twice := repeated(names)) is not None:
            raise InputError(
                f"{quote(twice)} is listed twice, so rows cannot be matched. Rename one.",
                argument="range",
            )
        return hypotheses, match(labels, names, "a hypothesis", [hypotheses.unknown])

    def set_apart(self, argument: str, labels: Mapping[int, Label]) -> int | None:
        """Among places that lend their labels, that of a ``???`` for which the priors have no row."""
        catch_all = find_unknown(argument, list(labels.values()))
        has_row = self.unknown is not None and not self.implied
        apart = catch_all is not None and not has_row and len(labels) == self.given + 1
        return list(labels)[catch_all or 0] if apart else None

    def relabelled(self, argument: str, labels: Sequence[Label]) -> "Hypotheses":
        """These hypotheses, named by another argument. ``None`` leaves a row as it is."""
        catch_all = find_unknown(argument, labels)
        unknown = catch_all if self.unknown is None else self.unknown
        if any(
            label is not None and (row == catch_all) != (row == unknown) for row, label in enumerate(labels)
        ):
            raise Misfit("??? is not in the same row as among the priors. Label both.", argument=argument)
        lent = (old if new is None else new for old, new in zip(self.labels, labels, strict=False))
        return self._replace(labels=(*lent, *self.labels[len(labels) :]), unknown=unknown)
