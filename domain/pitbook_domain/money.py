"""Money: integers of a currency's minor unit inside, decimal text of its major unit outside."""

import re
from functools import cache

from babel.numbers import get_currency_precision, list_currencies

from pitbook_domain.errors import FieldError, quoted

MAX_WHOLE_DIGITS = 12
_DECIMAL = re.compile(r"(-?)0*([0-9]+)(?:\.([0-9]+))?")


@cache
def decimals_of(currency: str) -> int:
    if currency not in list_currencies():
        raise FieldError(
            f"{quoted(currency)} is no currency. Give an ISO 4217 code, such as EUR.", "currency"
        )
    return get_currency_precision(currency)


def read_amount(text: str, currency: str, field: str = "amount", *, signed: bool = False) -> int:
    """The minor units in a decimal amount. Nothing is ever rounded."""
    match = _DECIMAL.fullmatch(text) if len(text) <= 64 else None
    if match is None:
        raise FieldError(f'{quoted(text)} is no amount. Write it as in "12.50".', field)
    sign, whole, fraction = match.groups("")
    if sign and not signed:
        raise FieldError(f"{quoted(text)} is negative.", field)
    if len(whole) > MAX_WHOLE_DIGITS:
        raise FieldError(f"{quoted(text)} is over the limit of {MAX_WHOLE_DIGITS} digits.", field)
    decimals = decimals_of(currency)
    if len(fraction) > decimals:
        raise FieldError(f"{quoted(text)} has more decimals than {currency}'s {decimals}.", field)
    return int(sign + whole + fraction.ljust(decimals, "0"))


def write_amount(minor_units: int, currency: str) -> str:
    """An amount with exactly the currency's decimals: the form that the log stores."""
    decimals = decimals_of(currency)
    if decimals == 0:
        return str(minor_units)
    digits = str(abs(minor_units)).rjust(decimals + 1, "0")
    return f"{'-' if minor_units < 0 else ''}{digits[:-decimals]}.{digits[-decimals:]}"


def minor(stored_amount: str) -> int:
    """The minor units in an amount that `write_amount` wrote."""
    return int(stored_amount.replace(".", ""))
