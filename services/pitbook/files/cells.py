"""What a cell holds, and how ids, whole numbers and yes or no are read from one."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from pitbook.files.errors import FileError
from pitbook_domain.errors import Message, quoted

Cell = str | int | Decimal | bool | date | datetime | time | timedelta
Record = dict[str, Cell]

SPACES = " \t\n\r\xa0\u202f\u2009\u2007\u200b\u200e\u200f\ufeff\x1a"
SPREADSHEET_DIGITS = 15

_WITH_DECIMALS = re.compile(r"(0|[1-9][0-9]*)[.,]00?")
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+")
_KEPT_AS_TEXT = re.compile(r'="(.*)"')
_FORMULA_ERROR = re.compile(
    r"#(N/A|(ERROR|REF|VALUE|VALEUR|DIV/0|NUM|NOMBRE|NULL?)!|NAME\?|NOM\?|##+)"
)
_YES = ("true", "yes", "y", "t", "1", "x", "vrai", "oui", "o")
_NO = ("false", "no", "n", "f", "0", "faux", "non")


def folded(text: str) -> str:
    """Lower case without accents, with one space for whatever stands between words."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


def read_text(cell: Cell) -> str:
    """An id or a name, as it was before a spreadsheet took it for a number."""
    if not isinstance(cell, str):
        return _text_of(cell)
    if cell[0].isdigit():
        if cell.isdigit():
            return cell
        if whole := _WITH_DECIMALS.fullmatch(cell):
            return whole[1]
        if _ROUNDED.fullmatch(cell):
            raise rounded_by_a_spreadsheet(cell)
    elif cell[0] == "=" and (kept := _KEPT_AS_TEXT.fullmatch(cell)):
        return kept[1]
    elif cell[0] == "#" and _FORMULA_ERROR.fullmatch(cell):
        raise FileError(Message("{cell} is a spreadsheet's error, not a value.", cell=quoted(cell)))
    return cell


def read_whole_number(cell: Cell) -> int:
    text = read_text(cell)
    if not (text.isascii() and text.isdigit() and len(text) <= SPREADSHEET_DIGITS):
        raise FileError(Message("{cell} is not a whole number.", cell=quoted(cell)))
    return int(text)


def read_yes_or_no(cell: Cell) -> bool:
    word = str(cell).lower() if isinstance(cell, bool) else read_text(cell).lower()
    if word not in _YES + _NO:
        raise FileError(Message("{cell} is neither true nor false.", cell=quoted(cell)))
    return word in _YES


def _text_of(cell: Cell) -> str:
    if isinstance(cell, date | time | timedelta):
        raise FileError(
            Message(
                "The spreadsheet turned it into a date or a time, {cell}. Format the "
                "column as text and enter it again.",
                cell=cell,
            )
        )
    if isinstance(cell, bool) or not isinstance(cell, int | Decimal):
        raise FileError(Message("{cell} is neither text nor a number.", cell=quoted(cell)))
    if isinstance(cell, int):
        return str(cell)
    if abs(cell.adjusted()) >= SPREADSHEET_DIGITS:
        raise rounded_by_a_spreadsheet(cell)
    return str(int(cell)) if cell == int(cell) else f"{cell:f}"


def rounded_by_a_spreadsheet(cell: Cell) -> FileError:
    return FileError(
        Message(
            "{cell} was rounded by a spreadsheet, and its last digits are lost. "
            "Format the column as text and export it again.",
            cell=quoted(cell),
        )
    )
