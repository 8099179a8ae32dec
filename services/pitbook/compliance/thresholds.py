"""The settings that say which cash and which wins are large enough to report."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, get_args

from pitbook.settings import Settings
from pitbook_domain.events import Tender

_TENDERS = get_args(Tender)


@dataclass(frozen=True)
class Thresholds:
    """Amounts are in major units, and hold for each currency alike."""

    cash: Decimal
    is_inclusive: bool
    tenders: tuple[str, ...]
    win: Decimal

    @classmethod
    def of(cls, settings: Settings) -> "Thresholds":
        named = set(settings.text("large_cash_tenders", "cash").lower().replace(",", " ").split())
        if not named or named - {*_TENDERS, "all"}:
            advice = f"Give all, or some of {', '.join(_TENDERS)}."
            raise settings.refusal("large_cash_tenders", advice)
        return cls(
            _amount(settings, "large_cash"),
            settings.flag("large_cash_inclusive"),
            tuple(tender for tender in _TENDERS if named & {tender, "all"}),
            _amount(settings, "large_win"),
        )

    def is_large_cash(self, amount: Decimal) -> bool:
        return amount >= self.cash if self.is_inclusive else amount > self.cash

    def as_stated(self) -> dict[str, Any]:
        return {
            "large_cash_above": str(self.cash),
            "large_cash_inclusive": self.is_inclusive,
            "large_cash_tenders": list(self.tenders),
            "large_win_from": str(self.win),
        }


def _amount(settings: Settings, name: str) -> Decimal:
    text = settings.text(name, "10000")
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,4})?", text):
        raise settings.refusal(name, "Give an amount, such as 10000 or 2000.00.")
    return Decimal(text)
