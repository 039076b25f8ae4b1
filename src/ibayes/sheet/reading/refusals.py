"""Rows and columns that may not be what they were read as. They are refused, never set aside."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise
from math import fsum, isclose, isfinite, prod
from typing import TypeAlias

from ibayes.core.beliefs.problem import Label
from ibayes.errors import InputError
from ibayes.sheet import entries
from ibayes.sheet.declare import Part
from ibayes.sheet.ends import may_head_an_end, refuse_headed_ends, refuse_turned_ends, refuse_worked_out_ends
from ibayes.sheet.entries import Given, exact
from ibayes.sheet.hypotheses import Hypotheses
from ibayes.sheet.labels import UNIT, Misfit, column_called, key, wording
from ibayes.sheet.reading.layout import ACTION_WORDS, LABEL_WORDS, Table, unmasked
from ibayes.sheet.reading.priors import Priors
from ibayes.sheet.reading.rows import ReadTable
from ibayes.sheet.statement import TABLES, AlignedTable, titles
from ibayes.sheet.totals import SummaryFit, fit_as_summary, rows_summed
from ibayes.sheet.values import is_value, quote

_OUTCOMES, _PAYOFFS = Part.OUTCOMES, Part.PAYOFFS
_EVIDENCE_OR_PAYOFFS = Part.LIKELIHOODS, _PAYOFFS
_SUM = r"(?:(?:grand|sub|row)[- ]?)?totals?\b.*|.* totals?|sum"
_DERIVED = (
    "sum|median|overall|diff(?:erence)?|max(?:imum)?|min(?:imum)?|product|joint|posteriors?|weighted|expected"
    r"|em?v|unnormali[sz]ed|mean|(?:weighted )?(?:average|avg\.?)"
)
_SUMMARY = (
    rf"{_SUM}|(?:{_DERIVED})(?: (?:of .*|payoff|value|profit|cost|return|regret|prob\w*|likelihood))?"
    r"|st(?:an)?d?(?:ard)?\.? ?dev\w*\.?|sd|variance|all|[\u03c3\u2211#]"
    r"|no\.|nr\.?|number|index|row|item|id|prior ?[x*\u00d7].*|(?:weight|prior) (?:low|high)"
)
_MAY_BE_DERIVED = (
    rf"(?:{_DERIVED}|best|worst|highest|lowest|row|perfect|combined|gap|check|net|profit|margin|payoff)\b.*|"
)
_POSTERIOR = r"(?:revised|updated)(?: prob\w*| belief| prior)?|(?:bayes )?numerator|p\(h\w? (?:and|&) \w+\)"
_CHANCE = r"probabilit(?:y|ies)|prob\.?|chance|likelihood|share|weight|base rate|p|%"
#: What a header may suggest that its column is, the pattern of such headers, and where that matters.
_SUGGESTIONS = (
    ("priors", r"priors?(?: prob\w*| belief| chance)?|rank(?:ing)?", TABLES),
    ("chances", _CHANCE, [*_EVIDENCE_OR_PAYOFFS, Part.RATES]),
    ("evidence", r"(?:test|evidence|likelihood|clue|signal)\b.*|.* test", [_PAYOFFS]),
    ("summary", _SUM, [_OUTCOMES]),
    ("summary", _SUMMARY, _EVIDENCE_OR_PAYOFFS),
    ("summary", _POSTERIOR, [Part.LIKELIHOODS]),
    ("amount", r"total \w.*", [_PAYOFFS]),
    ("derived", _MAY_BE_DERIVED, _EVIDENCE_OR_PAYOFFS),
    ("labels", "|".join(LABEL_WORDS), TABLES),
    ("numbering", f"(?:{'|'.join(ACTION_WORDS)}|no)$", TABLES),
)  # fmt: skip
_WAYS_TO_DERIVE: Sequence[Callable[[Sequence[float]], float]] = (
    fsum, prod, max, min, lambda row: fsum(row) / len(row), lambda row: max(row) - min(row),
)  # fmt: skip
#: The most rows above it that a row beside a belief table is tried as the subtotal of.
_REACH = 60
_Columns: TypeAlias = Sequence[Sequence[Given]]


def may_be_total(label: Label) -> Misfit:
    """The error for a row of the priors that the other ranges do not show to be one thing or the other."""
    return Misfit(
        f"{quote(label)} may be a hypothesis, or the total of other rows. If it is a total, leave its row "
        "out of every selection; if a hypothesis, rename it and fill in its row.",
        argument="range",
    )


def check_totals(priors: Priors, found: ReadTable, *, doubtful: bool) -> None:
    """Refuse a total that is none, and a hypothesis that may be one. ``doubtful`` priors read two ways."""
    hypotheses, table, rows, totals, like_totals = found.alignment
    values = {row: unmasked(cells, found.cells) for row, cells in table.rows.items()}
    weights = dict(zip(rows, priors.hypotheses.stated(), strict=False))

    def as_summary(row: int) -> Iterator[SummaryFit]:
        """How the row stands to all the hypotheses above it, and to those since the last gap."""
        above = [other for other in values if other < row and other in weights]
        start = max((at for at in range(1, len(above)) if above[at] > above[at - 1] + 1), default=0)
        for parts in (above, above[start:]):
            yield fit_as_summary(values[row], [values[part] for part in parts], map(weights.get, parts))

    for row, label in totals.items():
        theirs = [total for total in priors.outline.totals if key(total.label) == key(label)]
        # A total that the priors prove, and that can be nothing else, stands whatever is beside it.
        is_certain = any(total.proven for total in theirs) and not doubtful
        if not (is_certain or any(summary.fits for summary in as_summary(row))):
            reason = "is not a hypothesis, and not the sum of the rows above. Give it a prior, or remove it."
            raise may_be_total(label) if theirs else Misfit(f"{quote(label)} {reason}")
    for index in (*priors.like_totals, *like_totals) if rows else ():
        if (own := rows[index]) is not None and any(summary.telling for summary in as_summary(own)):
            raise may_be_total(hypotheses.labels[index])


def check_extra_row(hypotheses: Hypotheses, found: ReadTable, *, has_limits: bool) -> None:
    """Refuse a row for ``???`` beside a belief table, which does not show whether its priors had a total."""
    if None in found.headers:
        raise InputError(
            "its first row may be a title, and the next a header of numbers. Include the labels."
        )
    rows = [[exact(cell) for cell in row] for row in zip(*found.columns, strict=True)]
    *above, last = rows
    # A new number of three figures, or the mean of every column, is too exact for a guess at ???.
    is_exact = any(x and x != float(f"{x:.2g}") and x not in others for *others, x in zip(*rows, strict=True))
    is_mean = len(last) > 1 and all(fit_as_summary(last, above, hypotheses.stated()))
    # With lo or hi, ??? needs no row. Priors without labels have no row of means beside them.
    suspect = has_limits or (hypotheses.labelled and (is_exact or is_mean))
    if _has_sum(rows) or (suspect and _ends_among_the_others(rows)):
        raise InputError(
            "one of its rows may be a total or a mean of those above, or the values of a hypothesis or "
            "of ???. Include the column of labels, or leave a total out of the selection."
        )


def _has_sum(rows: Sequence[Sequence[float | None]]) -> bool:
    """Whether a row, other than one of zeros, is the sum of some just above it."""
    return any(
        any(row) and rows_summed(row, reversed(rows[0 if at == len(rows) - 1 else max(0, at - _REACH) : at]))
        for at, row in enumerate(rows)
    )


def _ends_among_the_others(rows: Sequence[Sequence[float | None]]) -> bool:
    """Whether the last row lies, in every column, where a mean or an expected value could."""
    columns = ([0.0, *(number or 0.0 for number in column)] for column in zip(*rows, strict=True))
    within = all(min(above) <= last <= max(above) for *above, last in columns)
    return within and any(rows[-1]) and None not in rows[-1]


def checked_columns(priors: Priors, part: Part, found: ReadTable, earlier: Iterable[ReadTable]) -> ReadTable:
    """The table without the priors' own columns. Every other column counts, or else is refused."""
    table, headers, columns = found.alignment.table, found.headers, found.columns
    if len(columns) > 1 and not table.labels and type(columns[0][0]) is str and _are_bands(columns[0]):
        raise _doubt(part, headers[0], "may be labels", "include the labels before it")
    if not table.top:
        if part is not _OUTCOMES:
            _check_unheaded(priors, part, table, columns)
        return found
    for header, column in chain(*(zip(other.headers, other.columns, strict=True) for other in earlier)):
        if header is not None and (header, column) in zip(headers, columns, strict=True):
            raise InputError(f"the column {quote(header)} is in both tables. Leave it out of one.")
    if not (suggested := _suggestions(headers, part, priors.headers)):
        return found
    kept = [at for at in range(len(headers)) if "priors" not in suggested[at]]
    for header, column, kinds in zip(headers, columns, suggested, strict=True):
        if "priors" in kinds and not (priors.columns and _holds_priors(priors, column)):
            raise _doubt(part, header, "may be probabilities of the hypotheses")
    headers, columns = tuple(headers[at] for at in kept), [columns[at] for at in kept]
    if len(kept) > 1 and not table.labels and kept[0] == 0:
        if headers[0] is None and None not in headers[1:]:
            raise _doubt(part, None, "may be labels", "head it")
        # Labels stand just before the priors' own column.
        if kept[1] > 1 or _may_be_labels(suggested[0], columns[0]):
            raise _doubt(part, headers[0], "may be labels", "include the labels before it")
    if part is not _OUTCOMES:
        refuse_headed_ends(priors.hypotheses, headers, columns)
    for at, place in enumerate(kept):
        if suggested[place] and (reason := _other_meaning(priors, part, suggested[place], columns, at)):
            raise _doubt(part, headers[at], reason)
    places, names = [found.places[at] for at in kept], titles(part, headers)
    skipped = [header for at, header in enumerate(found.headers) if at not in kept]
    return replace(found, names=names, columns=columns, headers=headers, places=places, skipped=skipped)


def _check_unheaded(priors: Priors, part: Part, table: Table, columns: _Columns) -> None:
    refuse_worked_out_ends("", columns)
    refuse_turned_ends(columns)
    if table.across and not table.labels and len(table.rows) < 4:
        refuse_worked_out_ends("", list(zip(*columns, strict=True))[: len(table.rows)])
    if len(columns) > 1 and len(table.rows) > 1 and _holds_priors(priors, columns[0]):
        raise _doubt(part, None, "equals the priors, so it may be them", "head it")


@lru_cache(maxsize=256)
def _suggestions(headers: tuple[Label, ...], part: Part, of_priors: tuple[Label, ...]) -> list[set[str]]:
    """What each header suggests that its column may be. It is empty if they are all plain names."""
    texts, own = list(map(wording, headers)), set(map(wording, of_priors)) - {""}
    patterns = [(kind, f"(?:{pattern}){UNIT}") for kind, pattern, parts in _SUGGESTIONS if part in parts]
    patterns += [("priors", re.escape(text)) for text in own if len(headers) > 1]
    found = [{kind for kind, pattern in patterns if re.fullmatch(pattern, text)} for text in texts]
    return found if any(found) or any(map(may_head_an_end, headers)) else []


def _may_be_labels(suggested: set[str], cells: Sequence[Given]) -> bool:
    """Whether a first column is headed as labels, or as what numbers the rows and does count up."""
    numbers = [exact(cell) or 0.0 for cell in cells if cell is not None]
    counts_up = numbers[0] >= 1 and all(a < b for a, b in pairwise(numbers))
    return "labels" in suggested or ("numbering" in suggested and counts_up)


def _other_meaning(priors: Priors, part: Part, suggested: set[str], columns: _Columns, at: int) -> str | None:
    """What else a column may be, if its header says so outright, or suggests it and the numbers agree."""
    cells = columns[at]
    if "summary" in suggested and not (len(columns) == 1 and "amount" in suggested):
        return "is headed as a summary, so it may be one"
    if "labels" in suggested and part is _PAYOFFS and len(columns) > 1:
        return "may describe the hypotheses"
    if "chances" in suggested and (
        _may_be_priors(cells) if part is _PAYOFFS else _holds_priors(priors, cells)
    ):
        return "may be probabilities of the hypotheses" if part is _PAYOFFS or len(columns) > 1 else None
    fractions = "evidence" in suggested and any((exact(cell) or 0) % 1 for cell in cells)
    if fractions and _are_chances(cells) and not all(map(_are_chances, columns)):
        return "may be likelihoods"
    if "derived" in suggested and len(columns) > 2 and (rows := priors.hypotheses.exact_rows(columns)):
        if at > 1 and all(isclose(row[at], row[at - 2] - row[at - 1]) for row in rows):
            raise InputError(
                "one column is the difference of the two before it, so they may be parts of one payoff. "
                "Select one column for each action."
            )
        for derive in _WAYS_TO_DERIVE:
            if all(isclose(row[at], derive(row[:at] + row[at + 1 :])) for row in rows):
                return "may be worked out from the others"
    return None


def refuse_own_column(priors: Priors, part: Part, table: AlignedTable) -> None:
    """For Python, which leaves nothing out: refuse a column that cells would skip as the priors' own."""
    suggested = _suggestions(table.names, part, priors.headers)
    for name, cells, kinds in zip(table.names, table.columns, suggested, strict=False):
        if not kinds.isdisjoint(("priors", "chances")) and _holds_priors(priors, cells):
            raise _doubt(part, name, "holds the priors, so it may be them")


def _doubt(part: Part, header: Label, may_be: str, remedy: str = "rename it") -> InputError:
    noun = {_PAYOFFS: "an action", _OUTCOMES: "a result"}.get(part, "evidence")
    return InputError(
        f"{column_called(header)} {may_be}, or {noun}. Leave it out of the selection; or if it is {noun}, "
        f"{remedy}."
    )


def _holds_priors(priors: Priors, cells: Sequence[Given]) -> bool:
    """Whether a column has the numbers of one of the priors' own. That of ``???`` may be left blank."""
    theirs: _Columns = priors.columns or [priors.hypotheses.stated()]
    return any(all(map(_is_same, cells, own)) for own in theirs)


def _is_same(cell: Given, prior: Given) -> bool:
    if type(cell) is float is type(prior):
        return cell == prior
    return cell in (None, prior) or (exact(cell) is not None and exact(cell) == exact(prior))


def _are_chances(cells: Sequence[Given]) -> bool:
    return all(0 <= (exact(cell) or 0) <= 1 for cell in cells)


def _may_be_priors(cells: Sequence[Given]) -> bool:
    """Whether they are chances, as shares or in percentage points."""
    numbers = [exact(cell) or 0.0 for cell in cells]
    return _are_chances(cells) or (min(numbers) >= 0 and 50 < sum(numbers) <= 101)


def _are_bands(cells: Sequence[Given]) -> bool:
    """Whether intervals follow on from each other, as the labels <10, 10 to 20 and >20 do."""
    filled = [cell for cell in cells if cell is not None]
    if len(filled) < 2 or not all(
        type(cell) is str and is_value(cell) and exact(cell) is None for cell in filled
    ):
        return False
    spans = sorted(map(entries.span, filled))
    ends = [end for end in chain(*spans) if isfinite(end)]
    return max(ends, default=0) >= 10 and all(b[0] - a[1] in (0, 1) for a, b in pairwise(spans))
