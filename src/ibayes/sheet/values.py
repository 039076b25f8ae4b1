"""One cell's text as people type it: a number, an interval, or a word."""

import re
from decimal import Decimal
from functools import lru_cache
from math import inf
from typing import Literal

from ibayes.errors import InputError, figure
from ibayes.sheet.cells import UNBOUNDED

Mark = Literal[".", ","] | None
#: No number or interval is longer, which also bounds the work that the patterns can do.
_LONGEST = 120

_SPACES = re.compile(r"\s+")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
_SYMBOLS = str.maketrans({"\u2212": "-", "\u2019": "'", "\u2264": "<=", "\u2265": ">="})
_MONEY = r"[$€£¥₹]"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_MONEY}?) ?(?P<late_sign>[-+]?)"
    rf"(?P<digits>[0-9.,][0-9., ']*?)(?P<power>e[-+]?[0-9]+)? ?"
    rf"(?P<suffix>k|m|bn|) ?(?P<after>%|{_MONEY}|)"
)
_POWERS = {"": 0, "k": 3, "m": 6, "bn": 9}
_SUFFIX = re.compile(r"[0-9.] ?(?:k|m|bn)\b")
_DASHED = re.compile(r"([^-+(]+?) ?- ?([^-+(]+)")
_GIVE_OR_TAKE = re.compile(r"(.+?) ?(?:±|\+/?-) ?([^-+(]+)")
_RATIO = re.compile(r"(.+?)( ?/ ?| in | out of )(.+)")
_INFINITY = re.compile(r"([-+]?) ?(?:inf|infinity|∞)")
_PLAIN = {mark: re.compile(rf"[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+") for mark in ".,"}
#: Groups of three, or India's lakhs and crores.
_GROUPED = {
    mark: re.compile(
        rf"(?:[1-9][0-9]{{0,2}}([ '{group}])[0-9]{{3}}(?:\1[0-9]{{3}})*|{lakh})(?:[{mark}][0-9]*)?"
    )
    for mark, group, lakh in ((".", ",", r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"), (",", ".", "(?!)"))
}
_BETWEEN = re.compile(r"(.+?)(?: to | ?\u2013 ?| ?\.\. ?)(.+)")
_BRACKETED = re.compile(r"(.+?)(?:, | ?; ?)(.+)")
_BEYOND = re.compile(r"(<=?|>=?|at most |up to |at least ) ?(.+)")
#: The values that people also use as names.
_AS_NAME = re.compile(rf"[^-]*[0-9%] ?- ?{_MONEY}?[0-9].*|.*{_SUFFIX.pattern}.*")
_ANYTHING = ("?", "???")
#: Every number and interval has one of these, and most labels have none.
_FIGURE = re.compile(r"[0-9∞]|inf")
#: A figure that does not begin with a year, a run of symbols, or a placeholder.
_BOTCHED = re.compile(
    r"(?!(?:19|20)\d\d )(?:about|approx|around|ca)?\W*(?:\d.*)?|n/?a|tb[cd]|todo|none|x+|true|false|#.*"
)


class AmbiguousNumber(InputError):
    """Text that is one number to some people and another to others."""


def plain(text: str) -> str:
    """The text without outer spaces, and with every run of spaces of any kind as one space."""
    return _SPACES.sub(" ", text.translate(_INVISIBLE)).strip()


def quote(text: object) -> str:
    """Users' text, short enough for a message."""
    text = figure(text) if isinstance(text, float) else str(text)
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def read_number(text: str, decimal: Mark = None) -> float:
    """The number in text such as ``66%``, ``1/11``, ``1 in 200``, ``$1,200.50``, ``(400)`` or ``0,66``.

    ``decimal`` is the decimal mark, where the caller knows it. ``500k`` is left to ``read_interval``.
    """
    number = None if has_suffix(text) else _number(_folded(text), decimal)
    if number is None:
        raise InputError(f"{quote(text)} is not a number. Type one such as 0.25, 25% or 1/4.")
    return number


@lru_cache(maxsize=4096)
def read_interval(text: str) -> tuple[float, float] | None:
    """The ends of a number, ``0.2 to 0.4``, ``15-25%``, ``5 ± 2``, ``<=0.5`` or ``?``, or else None."""
    text = _folded(text)
    if text in _ANYTHING:
        return -inf, inf
    if not _FIGURE.search(text):
        return None
    if (number := _number(text, None)) is not None:
        return number, number
    bracketed = text[:1] + text[-1:] == "[]"
    if bracketed:
        text = text[1:-1].strip()
    if (match := _BEYOND.fullmatch(text)) and (number := _number(match[2], None)) is not None:
        return (number, inf) if match[1] in (">", ">=", "at least ") else (-inf, number)
    if match := _BETWEEN.fullmatch(text) or (_BRACKETED.fullmatch(text) if bracketed else None):
        first, second = _number(match[1], None), _number(match[2], None)
        if first is not None and second is not None:
            if _unit(match[2]) and not _unit(match[1]) and first:
                if "\u2013" in text and (ends := _dashed(text.replace("\u2013", "-"))):
                    return ends
                raise _on_one_end(text, _unit(match[2]))
            return min(first, second), max(first, second)
    return _give_or_take(text) or _dashed(text)


def _dashed(text: str) -> tuple[float, float] | None:
    """Two rising numbers with no sign. A last % is for both if the first alone would be above the second."""
    match = _DASHED.fullmatch(text)
    if not match or (low := _amount(match[1], None)) is None or (high := _amount(match[2], None)) is None:
        return None
    if low and (unit := _unit(match[2])) and not _unit(match[1]):
        if low < high:
            raise _on_one_end(text, unit)
        low = _amount(match[1] + unit, None) or high
    is_financial_year = text == f"{low:.0f}-{low + 1:.0f}" and 1900 < low < 2100
    return (low, high) if low < high and not is_financial_year else None


def _give_or_take(text: str) -> tuple[float, float] | None:
    match = _GIVE_OR_TAKE.fullmatch(text)
    if not match or (middle := _number(match[1], None)) is None or (reach := _amount(match[2], None)) is None:
        return None
    # 500 ± 10% may be 450 to 550, and 20 ± 5% may be 15% to 25%.
    first, second = _unit(match[1]), _unit(match[2])
    if middle and reach and (bool(first) != bool(second) or (first == "%") != (second == "%")):
        raise _on_one_end(text, second or first)
    centre, step = Decimal(repr(middle)), Decimal(repr(reach))
    return (float(centre - step), float(centre + step)) if abs(middle) + reach < UNBOUNDED else None


def _unit(text: str) -> str:
    """The ``%``, ``k``, ``m`` or ``bn`` of one number, if any."""
    match = _AMOUNT.fullmatch(text.strip("() "))
    return "" if not match else "%" if match["after"] == "%" else match["suffix"]


def _on_one_end(text: str, unit: str) -> AmbiguousNumber:
    sign = "a % sign" if unit == "%" else quote(unit)
    return AmbiguousNumber(f"{quote(text)} has {sign} on one end only. Put one on both.")


def write_interval(low: float, high: float) -> str:
    """Text from which ``read_interval`` gives exactly these ends."""
    least, most = (repr(0.0 if abs(end) < 1 / UNBOUNDED else end).removesuffix(".0") for end in (low, high))
    if low == -inf:
        return "?" if high == inf else f"<={most}"
    return f">={least}" if high == inf else f"{least} to {most}"


@lru_cache(maxsize=4096)
def has_suffix(text: str) -> bool:
    """Whether the text has a figure in thousands, millions or billions, such as ``500k``."""
    return bool(_SUFFIX.search(_folded(text)))


@lru_cache(maxsize=4096, typed=True)
def is_value(entry: object) -> bool:
    """Whether this is a number, or text that is or tries to be a number or an interval."""
    if not isinstance(entry, str):
        return entry is not None
    try:
        return read_interval(entry) is not None
    except InputError:
        return True


@lru_cache(maxsize=4096, typed=True)
def is_word(entry: object) -> bool:
    """Whether this is text that could be a name. ``3M`` and ``10-20`` could, though they are values too."""
    if not isinstance(entry, str):
        return False
    text = _folded(entry)
    return not is_value(entry) or bool(_AS_NAME.fullmatch(text))


def is_botched(word: str) -> bool:
    """Whether a word is more likely a failed number, such as ``0.2.5`` or ``tbd``, than a header."""
    return word != "%" and len(word) <= _LONGEST and bool(_BOTCHED.fullmatch(_folded(word)))


def _folded(text: str) -> str:
    return plain(text).translate(_SYMBOLS).lower() if len(text) <= _LONGEST else ""


def _number(text: str, decimal: Mark) -> float | None:
    if match := _INFINITY.fullmatch(text):
        return -inf if match[1] == "-" else inf
    if match := _RATIO.fullmatch(text):
        # Nobody means 1.000 by "1 in 1,000".
        counted = match[2].strip() != "/" and not decimal
        top, bottom = (_amount(side, decimal, counted=counted) for side in (match[1], match[3]))
        number = top / bottom if top is not None and bottom else None
    elif text[:1] + text[-1:] == "()":
        number = _amount(text[1:-1].strip(), decimal)
        number = None if number is None or "-" in text.split("e")[0] else -number
    else:
        number = _amount(text, decimal)
    if number is not None and not abs(number) < UNBOUNDED:
        return -inf if number < 0 else inf if number > 0 else None
    return number


def _amount(text: str, decimal: Mark, *, counted: bool = False) -> float | None:
    match = _AMOUNT.fullmatch(text)
    if not match or (match["sign"] and match["late_sign"]) or (match["before"] and match["after"]):
        return None
    if match["suffix"] and (match["power"] or match["after"] == "%"):
        return None
    digits = match["digits"]
    readings = {mark: reading for mark in decimal or ".," if (reading := _digits(digits, mark))}
    if not readings:
        return None
    if len({float(reading) for reading in readings.values()}) > 1:
        # A lone point is a decimal point, as in Excel's English formulas, unless it is euros or a count.
        euros = "€" in (match["before"], match["after"])
        unclear = ("." in digits and (euros or counted)) or (
            "," in digits and not counted and match["before"] in ("", "€")
        )
        if unclear:
            thousands, fraction = re.sub("[.,]", "", digits), digits.replace(",", ".").rstrip("0").rstrip(".")
            raise AmbiguousNumber(f"{quote(text)} could be {thousands} or {fraction}. Type the one you mean.")
    reading = readings.get(".") or readings[","]
    power = (
        int(match["power"][1:] if match["power"] else 0)
        - 2 * (match["after"] == "%")
        + _POWERS[match["suffix"]]
    )
    number = float(f"{match['sign']}{match['late_sign']}{reading}e{power}")
    if float(reading) and abs(number) < 1 / UNBOUNDED:
        raise InputError(f"{quote(text)} is too small for a number. Use one of at least 1E-300.", "#NUM!")
    return number


def _digits(digits: str, mark: str) -> str | None:
    """The digits as ``float`` reads them, if they are well formed with this decimal mark."""
    if _PLAIN[mark].fullmatch(digits) or _GROUPED[mark].fullmatch(digits):
        return re.sub(rf"[^0-9{mark}]", "", digits).replace(mark, ".")
    return None
