"""A simulated table's chips and drop box, kept so that every count ties out."""

from datetime import date

from pitbook_domain.simulation.feed import Feed

# In stakes of the table's minimum.
_FLOAT = 2000
_SLIP = 500
_SLIPS_PER_TABLE = 100_000


class Tray:
    def __init__(self, feed: Feed, unit: int, table_number: int) -> None:
        self._feed = feed
        self._minimum = unit
        self._slip = table_number * _SLIPS_PER_TABLE
        self._drop = 0
        self.chips = _FLOAT * unit

    def sell(self, amount: int, player: str, tender: str) -> None:
        self.chips -= amount
        self._drop += amount
        self._feed.table(
            "chips_bought", amount=self._feed.amount(amount), player=player, tender=tender
        )
        self.level()

    def level(self) -> None:
        """Call for a fill, or send a credit, once the tray is a whole slip from its float."""
        surplus = self.chips - _FLOAT * self._minimum
        amount = abs(surplus) - abs(surplus) % (_SLIP * self._minimum)
        if not amount:
            return
        self._slip += 1
        self.chips += amount if surplus < 0 else -amount
        kind = "fill_received" if surplus < 0 else "credit_sent"
        self._feed.table(kind, amount=self._feed.amount(amount), slip=str(self._slip))

    def close(self, day: date, short_by: int) -> None:
        self.chips -= min(short_by * self._minimum, self.chips)
        self._feed.table("table_closed", chips=self._feed.amount(self.chips), day=str(day))

    def count_drop(self, day: date) -> None:
        self._feed.table("drop_counted", amount=self._feed.amount(self._drop), day=str(day))
        self._drop = 0
