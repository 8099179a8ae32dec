"""What a statement's rows add up to, to check the total that it gives itself."""

from collections import defaultdict
from collections.abc import Container
from fractions import Fraction

from pitbook_domain.money import Money, Unit, sum_by_currency

_COUNTED = ("stake", "win", "rollback")
_EVERY = (*_COUNTED, "failed", "other")


class Sums:
    def __init__(self) -> None:
        # By the amount's field, the row's kind and its unit, with the sign that the file gives.
        self._amounts: defaultdict[tuple[str, str, Unit], int] = defaultdict(int)

    def add(self, field: str, kind: str, unit: Unit, amount: int) -> None:
        self._amounts[field, kind, unit] += amount

    def of(self, field: str, kinds: Container[str] = _EVERY) -> dict[str, Money]:
        return sum_by_currency(
            Money(amount, unit)
            for (name, kind, unit), amount in self._amounts.items()
            if kind in kinds and name == field
        )

    def could_total(self, field: str, total: Fraction) -> bool:
        """A file may total every row, those that count, or its wins against its stakes."""
        every, counted, stakes, wins = (
            {code: Fraction(str(money)) for code, money in self.of(field, kinds).items()}
            for kinds in (_EVERY, _COUNTED, ("stake",), ("win",))
        )
        net = [wins.get(code, 0) - stake for code, stake in stakes.items()]
        ways = ([*every.values()], [*counted.values()], net, [-each for each in net])
        return any(way and total in (*way, sum(way)) for way in ways)
