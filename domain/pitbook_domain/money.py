"""Money: integers of a unit's smallest part inside, decimal text outside.

The log stores an amount with exactly its unit's decimals, so stored text carries its own scale.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, total_ordering

from msgspec import Struct

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.errors import FieldError, Message, quoted

MAX_WHOLE_DIGITS = 12
MAX_DECIMALS = 8
_DECIMAL = re.compile(r"(-?)0*([0-9]+)(?:\.([0-9]+))?")
_OWN_CODE = re.compile(r"[A-Z][A-Z0-9]{1,9}")


class Unit(Struct, frozen=True, order=True, cache_hash=True):
    """A currency at the scale in which a table, or one stored amount, counts it."""

    code: str
    decimals: int

    @staticmethod
    def of_stored(code: str, stored_amount: str) -> "Unit":
        return _unit(code, len(stored_amount.partition(".")[2]))

    def read(self, text: str, field: str = "amount", *, signed: bool = False) -> int:
        """The minor units in a decimal amount. Trailing zeros are spelling; nothing is rounded."""
        match = _DECIMAL.fullmatch(text) if len(text) <= 64 else None
        if match is None:
            raise FieldError(
                Message('{text} is no amount. Write it as in "12.50".', text=quoted(text)), field
            )
        sign, whole, fraction = match.groups("")
        if sign and not signed:
            raise FieldError(Message("{text} is negative.", text=quoted(text)), field)
        if len(whole) > MAX_WHOLE_DIGITS:
            raise FieldError(
                Message(
                    "{text} is over the limit of {limit} digits.",
                    text=quoted(text),
                    limit=MAX_WHOLE_DIGITS,
                ),
                field,
            )
        fraction = fraction.rstrip("0")
        if len(fraction) > self.decimals:
            raise FieldError(
                Message(
                    "{text} has more decimals than {currency}'s {decimals}.",
                    text=quoted(text),
                    currency=self.code,
                    decimals=self.decimals,
                ),
                field,
            )
        return int(sign + whole + fraction.ljust(self.decimals, "0"))

    def exactly(self, stored_amount: str) -> int | None:
        """The minor units in a stored amount of any scale. None if that would round it."""
        return _exactly(stored_amount, self.decimals)

    def write(self, minor: int) -> str:
        """An amount with exactly this unit's decimals: the form that the log stores."""
        decimals = self.decimals
        if decimals == 0:
            return str(minor)
        digits = str(abs(minor)).rjust(decimals + 1, "0")
        return f"{'-' if minor < 0 else ''}{digits[:-decimals]}.{digits[-decimals:]}"


_unit = lru_cache(maxsize=1024)(Unit)


@lru_cache(maxsize=8192)
def _exactly(stored_amount: str, decimals: int) -> int | None:
    whole, _, fraction = stored_amount.partition(".")
    fraction = fraction.rstrip("0")
    return int(whole + fraction.ljust(decimals, "0")) if len(fraction) <= decimals else None


def unit_of(code: str, decimals: int | None = None) -> Unit:
    """The unit of something new: a known currency, or any code at the `decimals` asked for.

    Never use it for what the book holds already, whose scale may be another.
    """
    known = DECIMALS.get(code)
    if decimals is None:
        if known is None:
            cause = Message(
                "{text} is no currency. Give an ISO 4217 code, such as EUR.", text=quoted(code)
            )
            raise FieldError(cause, "currency")
        return _unit(code, known)
    if not is_code(code):
        cause = Message(
            "{text} is no code. Give 2 to 10 capitals or digits, a capital first.",
            text=quoted(code),
        )
        raise FieldError(cause, "currency")
    least = known or 0
    if not least <= decimals <= MAX_DECIMALS:
        cause = Message(
            "A table in {currency} has {least} to {most} decimals, not {decimals}.",
            currency=code,
            least=least,
            most=MAX_DECIMALS,
            decimals=decimals,
        )
        raise FieldError(cause, "decimals")
    return _unit(code, decimals)


def is_code(text: str) -> bool:
    """Whether a table could play in it: a known currency, or a code of the table's own."""
    return _OWN_CODE.fullmatch(text) is not None


@total_ordering
@dataclass(frozen=True, slots=True, eq=False)
class Money:
    """An amount that knows its unit. Amounts of one code add and compare exactly across scales."""

    minor: int
    unit: Unit

    @staticmethod
    def of_stored(code: str, stored_amount: str) -> "Money":
        return Money(minor(stored_amount), Unit.of_stored(code, stored_amount))

    @property
    def decimal(self) -> Decimal:
        """For showing and comparing. Arithmetic on a `Decimal` rounds at 28 digits."""
        return Decimal(str(self))

    def at(self, decimals: int) -> "Money":
        """The same amount at another scale. ValueError if that would round it."""
        scaled, rest = divmod(self.minor * 10**decimals, 10**self.unit.decimals)
        if rest:
            raise ValueError(f"{self} {self.unit.code} does not fit in {decimals} decimals.")
        return Money(scaled, _unit(self.unit.code, decimals))

    def __add__(self, other: "Money") -> "Money":
        mine, theirs = self._aligned(other)
        return Money(mine.minor + theirs.minor, mine.unit)

    def __sub__(self, other: "Money") -> "Money":
        return self + -other

    def __neg__(self) -> "Money":
        return Money(-self.minor, self.unit)

    def __abs__(self) -> "Money":
        return Money(abs(self.minor), self.unit)

    def __bool__(self) -> bool:
        return self.minor != 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Money):
            return NotImplemented
        return self.unit.code == other.unit.code and not self - other

    def __lt__(self, other: "Money") -> bool:
        return (self - other).minor < 0

    def __hash__(self) -> int:
        return hash((self.unit.code, self.decimal))

    def __str__(self) -> str:
        return self.unit.write(self.minor)

    def _aligned(self, other: "Money") -> tuple["Money", "Money"]:
        if self.unit == other.unit:
            return self, other
        if self.unit.code != other.unit.code:
            raise ValueError(f"{self.unit.code} and {other.unit.code} do not add up.")
        decimals = max(self.unit.decimals, other.unit.decimals)
        return self.at(decimals), other.at(decimals)


def sum_by_currency(amounts: Iterable[Money]) -> dict[str, Money]:
    """A sum for each code, at the widest scale among its parts, in the order first met."""
    sums: dict[str, Money] = {}
    for amount in amounts:
        code = amount.unit.code
        sums[code] = sums[code] + amount if code in sums else amount
    return sums


def minor(stored_amount: str) -> int:
    """The minor units in an amount that `Unit.write` wrote, at the scale that it was written in."""
    return int(stored_amount.replace(".", ""))


# Offered to programs. They know only the code, not a table's scale, so Pitbook itself uses none.


def decimals_of(currency: str) -> int:
    return unit_of(currency).decimals


def read_amount(text: str, currency: str, field: str = "amount", *, signed: bool = False) -> int:
    return unit_of(currency).read(text, field, signed=signed)


def write_amount(minor_units: int, currency: str) -> str:
    return unit_of(currency).write(minor_units)
