"""Which cash and which wins are large enough to report, in the settings and in the book."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import get_args

from pitbook.log.database import Connection
from pitbook.log.kept_settings import read_periods, values_on
from pitbook.settings import Settings
from pitbook_domain.events import Tender
from pitbook_domain.large_amounts import CashRule
from pitbook_domain.money import MAX_DECIMALS, MAX_WHOLE_DIGITS

_TENDERS = get_args(Tender)
_AMOUNT = re.compile(rf"[0-9]{{1,{MAX_WHOLE_DIGITS}}}(\.[0-9]{{1,{MAX_DECIMALS}}})?")


@dataclass(frozen=True)
class Thresholds:
    """Amounts are in major units, and hold for each currency alike."""

    cash: CashRule
    win: Decimal

    @classmethod
    def of(cls, settings: Settings) -> "Thresholds":
        named = set(settings.text("large_cash_tenders", "cash").lower().replace(",", " ").split())
        if not named or named - {*_TENDERS, "all"}:
            advice = f"Give all, or some of {', '.join(_TENDERS)}."
            raise settings.refusal("large_cash_tenders", advice)
        cash = CashRule(
            _amount(settings, "large_cash"),
            settings.flag("large_cash_inclusive"),
            tuple(tender for tender in _TENDERS if named & {tender, "all"}),
        )
        return cls(cash, _amount(settings, "large_win"))

    @classmethod
    def kept(cls, values: Mapping[str, str]) -> "Thresholds":
        return cls.of(Settings(Path(), values))

    def as_settings(self) -> dict[str, str]:
        return {
            "large_cash": f"{self.cash.threshold:f}",
            "large_cash_inclusive": str(self.cash.is_inclusive).lower(),
            "large_cash_tenders": ",".join(self.cash.tenders),
            "large_win": f"{self.win:f}",
        }

    def as_stated(self) -> dict[str, object]:
        return {
            "large_cash_above": f"{self.cash.threshold:f}",
            "large_cash_inclusive": self.cash.is_inclusive,
            "large_cash_tenders": list(self.cash.tenders),
            "large_win_from": f"{self.win:f}",
        }


def given_thresholds(settings: Settings) -> dict[str, str]:
    """What the settings say of them, without defaults."""
    values = Thresholds.of(settings).as_settings()
    return {name: value for name, value in values.items() if settings.text(name)}


def thresholds_on(connection: Connection, day: date, settings: Settings) -> Thresholds:
    """The book's or, until it keeps any, those of the settings."""
    periods = read_periods(connection, "thresholds")
    return Thresholds.kept(values_on(periods, day)) if periods else Thresholds.of(settings)


def _amount(settings: Settings, name: str) -> Decimal:
    text = settings.text(name, "10000")
    if not _AMOUNT.fullmatch(text):
        raise settings.refusal(name, "Give an amount, such as 10000 or 2000.00.")
    return Decimal(text)
