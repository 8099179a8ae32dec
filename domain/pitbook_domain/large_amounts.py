"""Which cash and which wins are large enough to report. A threshold is in major units."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from pitbook_domain.money import Money


class Exchange(NamedTuple):
    """Money that came in, which `is_bought`, or went out, at any table or cage."""

    player: str | None
    tender: str
    amount: Money
    is_bought: bool


class LargeCash(NamedTuple):
    player: str | None
    currency: str
    cash_in: Money
    cash_out: Money


@dataclass(frozen=True)
class CashRule:
    threshold: Decimal
    # Whether exactly the threshold is large.
    is_inclusive: bool
    tenders: tuple[str, ...]

    def is_large(self, amount: Money) -> bool:
        if self.is_inclusive:
            return amount.decimal >= self.threshold
        return amount.decimal > self.threshold


def large_cash(exchanges: Iterable[Exchange], rule: CashRule) -> list[LargeCash]:
    """By player and currency. What came in and what went out are never netted.

    Exchanges that name nobody cannot be added up, so each large one comes first, by itself.
    """
    unnamed = []
    sums: dict[tuple[str, str], tuple[Money, Money]] = {}
    for exchange in exchanges:
        if exchange.tender in rule.tenders:
            amount, zero = exchange.amount, Money(0, exchange.amount.unit)
            # Adding zero to the other side keeps both at one scale.
            bought, cashed = (amount, zero) if exchange.is_bought else (zero, amount)
            if exchange.player is not None:
                key = (exchange.player, amount.unit.code)
                cash_in, cash_out = sums.get(key, (zero, zero))
                sums[key] = (cash_in + bought, cash_out + cashed)
            elif rule.is_large(amount):
                unnamed.append(LargeCash(None, amount.unit.code, bought, cashed))
    return unnamed + [
        LargeCash(*key, *sums[key]) for key in sorted(sums) if any(map(rule.is_large, sums[key]))
    ]


def least_large_win(threshold: Decimal, decimals: int) -> int:
    """In the minor units of a table with these decimals. A bet that won nothing is never large."""
    return max(1, ceil(Fraction(threshold) * Fraction(10**decimals)))
