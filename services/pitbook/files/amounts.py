"""Amounts as people write them: `1 234,50 €`, `$1,234.50`, `(12.50)`, `12.50-`."""

import re
from collections.abc import Callable, Container, Iterable
from decimal import Decimal
from functools import cached_property

from pitbook.files.cells import SPACES, SPREADSHEET_DIGITS, Cell, rounded_by_a_spreadsheet
from pitbook.files.errors import FileError
from pitbook.files.options import DECIMALS
from pitbook.files.reading import Reading
from pitbook_domain.currencies import DECIMALS as KNOWN_CODES
from pitbook_domain.errors import Message, quoted, term
from pitbook_domain.money import MAX_DECIMALS

# The currencies that each sign may stand for, the usual one first.
SIGNS = {
    "€": ("EUR",),
    "EURO": ("EUR",),
    "EUROS": ("EUR",),
    "£": ("GBP", "GIP", "EGP"),
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "MOP", "ARS", "CLP", "COP", "TWD"),
    "US$": ("USD",),
    "$US": ("USD",),
    "C$": ("CAD",),
    "CA$": ("CAD",),
    "$CA": ("CAD",),
    "A$": ("AUD",),
    "AU$": ("AUD",),
    "NZ$": ("NZD",),
    "HK$": ("HKD",),
    "S$": ("SGD",),
    "R$": ("BRL",),
    "¥": ("JPY", "CNY"),
    "￥": ("JPY", "CNY"),
    "₩": ("KRW",),
    "₹": ("INR",),
    "₱": ("PHP",),
    "FR.": ("CHF",),
    "KR": ("SEK", "NOK", "DKK", "ISK"),
    "ZŁ": ("PLN",),
    "KČ": ("CZK",),
}

_LONGEST = 64
# Three decimals are left out: they may be thousands.
_PLAIN = re.compile(r"-?[0-9]{1,40}(?:([.,])(?:[0-9]{1,2}|[0-9]{4,20}))?")
_MOST_ISO_DECIMALS = 4
_SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]+)?[Ee][+-]?[0-9]+")
_PARTS = re.compile(r"([^0-9]*?)([.,]?[0-9](?:[0-9.,' ]*[0-9])?)([^0-9]*)")
_GROUPED = r"[1-9][0-9]{0,2}(?P<gap>[%s' ])(?:[0-9]{3}(?P=gap))*[0-9]{3}"
_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_FORMS = {
    "point": re.compile(rf"(?P<whole>[0-9]*|{_GROUPED % ','}|{_LAKHS})(?:\.(?P<part>[0-9]+))?"),
    "comma": re.compile(rf"(?P<whole>[0-9]*|{_GROUPED % '.'})(?:,(?P<part>[0-9]+))?"),
}
_MARKS = {".": "point", ",": "comma"}
_SIMPLER = str.maketrans(dict.fromkeys(SPACES, " ") | {"’": "'", "−": "-", "–": "-"})

Currencies = tuple[str, ...]


def currencies_meant(sign: str, own_codes: Container[str] = ()) -> Currencies:
    """The currencies that a sign or a code may stand for: none, if it is neither."""
    sign = sign.upper().replace(" ", "")
    if sign in KNOWN_CODES or sign in own_codes:
        return (sign,)
    return SIGNS.get(sign, ())


def is_amount(cell: Cell, own_codes: Container[str] = ()) -> bool:
    if not isinstance(cell, str):
        return type(cell) in (int, Decimal)
    return bool(_readings(cell, own_codes)[0])


def divided(text: str, scale: int) -> str:
    """Plain decimal text over a power of ten, exactly."""
    if scale == 1:
        return text
    return f"{Decimal(f'{text}E-{len(str(scale)) - 1}'):f}"


class AmountReader:
    """Reads one file's amounts. `1,250` is settled by the file's other amounts, or refused."""

    def __init__(
        self,
        decimal: str | None,
        reading: Reading,
        every_amount: Callable[[], Iterable[Cell]],
        *,
        point_is_decimal: bool = False,
        own_codes: Container[str] = (),
    ) -> None:
        self._own_codes = own_codes
        self._point_is_decimal = point_is_decimal
        self._given = self._settled = reading.decimal = decimal
        self._reading = reading
        self._every_amount = every_amount

    def read(self, cell: Cell) -> tuple[str, Currencies]:
        """Plain decimal text, and the currencies that its sign allows, if it has one."""
        if not isinstance(cell, str):
            return self._of_number(cell), ()
        if self._given is None and (plain := _PLAIN.fullmatch(cell)):
            if plain[1] and self._reading.decimal is None:
                self._reading.decimal = _MARKS[plain[1]]
            return cell.replace(",", "."), ()
        readings, currencies = _readings(cell, self._own_codes)
        if _SCIENTIFIC.fullmatch(cell):
            raise FileError(
                Message(
                    "{cell} is in scientific notation, which drops cents. Format the column "
                    "as a number and export it again.",
                    cell=quoted(cell),
                )
            )
        if not readings:
            raise FileError(
                Message('{text} is no amount. Write it as in "12.50".', text=quoted(cell))
            )
        return readings[self._mark_of(cell, readings)], currencies

    def _mark_of(self, cell: str, readings: dict[str, str]) -> str:
        if self._given is not None and self._given not in readings:
            raise FileError(
                Message(
                    "{cell} is not written with a decimal {mark}.",
                    cell=quoted(cell),
                    mark=term(self._given),
                )
            )
        if len(readings) == 1:
            (mark,) = readings
            self._reading.decimal = self._reading.decimal or mark
            return mark
        if readings["point"] == readings["comma"]:
            return "point"
        if self._point_is_decimal and self._given is None and "." in readings["point"]:
            # Beside a "12,50", the "1.000" of a JSON file may well be a thousand.
            if "comma" in self._marks_of_the_file:
                raise _ambiguous(cell, readings)
            return "point"
        if self._settled is None:
            if len(self._marks_of_the_file) != 1:
                raise _ambiguous(cell, readings)
            (self._settled,) = self._marks_of_the_file
            self._reading.decimal = self._settled
        return self._settled

    @cached_property
    def _marks_of_the_file(self) -> set[str]:
        """The decimal marks of those amounts that can be read in only one way."""
        marks: set[str] = set()
        for cell in self._every_amount():
            if isinstance(cell, str) and len(ways := _readings(cell, self._own_codes)[0]) == 1:
                marks.update(ways)
        return marks

    def _of_number(self, cell: Cell) -> str:
        if isinstance(cell, bool) or not isinstance(cell, int | Decimal):
            raise FileError(
                Message('{text} is no amount. Write it as in "12.50".', text=quoted(cell))
            )
        number = Decimal(cell)
        if abs(number.adjusted()) > _LONGEST:
            raise FileError(Message("{cell} is out of range.", cell=quoted(number)))
        text = f"{number:f}"
        # A workbook holds too few digits for tens of millions with eight decimals.
        is_long = number.adjusted() + MAX_DECIMALS >= SPREADSHEET_DIGITS
        is_fine = len(text.partition(".")[2]) > _MOST_ISO_DECIMALS
        if is_long and is_fine and self._reading.format == "xlsx":
            raise rounded_by_a_spreadsheet(cell)
        return text


def _ambiguous(cell: str, readings: dict[str, str]) -> FileError:
    small, large = sorted((Decimal(way).normalize() for way in readings.values()), key=abs)
    return FileError(
        Message("{cell} could be {small} or {large}.", cell=quoted(cell), small=small, large=large),
        option="decimal",
        choices=DECIMALS,
    )


def _readings(text: str, own_codes: Container[str]) -> tuple[dict[str, str], Currencies]:
    """The plain amount under each decimal mark that fits the text."""
    parts = _PARTS.fullmatch(text.translate(_SIMPLER)) if len(text) <= _LONGEST else None
    if parts is None:
        return {}, ()
    before, digits, after = (part.strip() for part in parts.groups())
    if digits[0] == "." and before[-1:].isalpha():
        # The point of "Fr.12" ends the abbreviation.
        before, digits = f"{before}.", digits[1:]
    around = f"{before}#{after}"
    minus = re.sub(r"[^-+()#]", "", around)
    sign = re.sub(r"[-+()]", "", before + after).strip()
    currencies = currencies_meant(sign, own_codes)
    if minus not in ("#", "+#", "-#", "#-", "(#)") or (sign and not currencies):
        return {}, ()
    prefix = "" if minus in ("#", "+#") else "-"
    readings = {}
    for mark, form in _FORMS.items():
        if found := form.fullmatch(digits):
            whole = re.sub("[^0-9]", "", found["whole"]) or "0"
            readings[mark] = prefix + whole + (f".{found['part']}" if found["part"] else "")
    return readings, currencies
