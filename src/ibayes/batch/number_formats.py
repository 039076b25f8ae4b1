"""What a cell's number format says of its value: that it is a percentage, money or a date."""

import re

from ibayes.batch.named_cells import NamedCells
from ibayes.batch.setting.typed import FORMAT_LITERALS, is_date_format
from ibayes.plots.columns import label
from ibayes.plots.notation import Notation
from ibayes.sheet.cells import Cell
from ibayes.xlsx.address import Position
from ibayes.xlsx.workbook.oddities import date_of

#: Of the formats built into Excel.
_PERCENTS = (9, 10)
_CURRENCY = re.compile(r"[^#0]*?(?:\[\$([^\]-]+)|(?<!\[)([$€£¥₹]))")
_UNIT = re.compile(r'[#0](?:"( [^"]+)"|\\? (?:\[\$([^\]-]+)[^\]]*\]|"([^"]+)"))$')


def notation(book: NamedCells, cell: Position) -> Notation | None:
    """None if the format says nothing of the kind."""
    code = book.workbook.number_format(cell)
    if isinstance(code, int):
        return Notation(percent=True) if code in _PERCENTS else None
    usual = next((part for part in code.split(";") if not part.startswith(("[<", "[>", "[="))), "")
    symbol, unit = _CURRENCY.match(usual), _UNIT.search(usual)
    is_scaled = re.search("[#0],(?![#0])", usual)  # Its unit is that of the figure in thousands or millions.
    found = Notation(
        percent="%" in FORMAT_LITERALS.sub("", usual),
        symbol=symbol[1] or symbol[2] if symbol else "",
        unit=unit[1] or f" {unit[2] or unit[3]}" if unit and not is_scaled else "",
    )
    return found if any(found) else None


def typed(book: NamedCells, cell: Position, value: Cell) -> str:
    """An input with all the digits that it was given."""
    if not isinstance(value, float):
        return label(value)
    if day := as_date(book, cell, value):
        return day
    return (notation(book, cell) or Notation()).typed(value)


def as_date(book: NamedCells, cell: Position, value: Cell) -> str:
    """The value as a date, or nothing if it is none."""
    if not (isinstance(value, float) and value > 60 and is_date_format(book.workbook.number_format(cell))):
        return ""
    day = date_of(value, book.workbook.dates_from_1904)
    return day.date().isoformat() if day else ""
