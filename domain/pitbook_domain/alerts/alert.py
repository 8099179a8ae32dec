"""An alert: a pattern that chance does not explain, and its numbers."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from pitbook_domain.money import Money, Unit, unit_of

AlertKind = Literal["shoe", "overpayments", "error_rate", "other_rule", "short_counts"]


class Alert(Struct, kw_only=True, omit_defaults=True):
    kind: AlertKind
    # For a shoe, the rank or card; for another rule, its name.
    topic: str = ""
    table: str | None = None
    dealer: str | None = None
    player: str | None = None
    start: datetime
    end: datetime
    # It happened `seen` times in `trials` chances, where `expected` would be usual.
    seen: int
    trials: int
    expected: int = 0
    # Minor units by currency, and the scale of each. Without one it is the currency's own.
    amounts: dict[str, int] = {}
    decimals: dict[str, int] = {}

    @property
    def money(self) -> list[Money]:
        return [
            Money(
                minor, Unit(code, self.decimals[code]) if code in self.decimals else unit_of(code)
            )
            for code, minor in self.amounts.items()
        ]

    @property
    def subject(self) -> str:
        """What it is about. Two on one subject whose times overlap are one alert."""
        about = {
            "shoe": (self.table, self.topic[:1]),
            "overpayments": (self.dealer, self.player),
            "error_rate": ("dealer", self.dealer) if self.dealer else ("table", self.table),
            "other_rule": (self.table, self.topic),
            "short_counts": (self.table,),
        }
        # No id holds a control character.
        return "\t".join((self.kind, *(part or "" for part in about[self.kind])))
