"""Amounts with more decimals than their table has, which a bettor's own currency may need.

Such an amount names no currency. It is stored with just the decimals that it needs, so its stored
form does not depend on what the book held when it came.
"""

from collections.abc import Callable, Iterable
from typing import Any

from pitbook_domain.admission.values import normalise
from pitbook_domain.errors import FieldError
from pitbook_domain.events import BetPlaced, Event, RoundEvent
from pitbook_domain.money import MAX_DECIMALS, Unit

# Given a table and a round: its events so far, or at least its bets.
StakesOf = Callable[[str, str], Iterable[Event]]

# A file's rounds come one after another, so only the latest need be kept.
_ROUNDS_KEPT = 10_000

_Round = tuple[str, str]


class FinerAmounts:
    """Ordinary amounts never come here, so only the rare one asks the book for its round."""

    def __init__(self, stakes_of: StakesOf | None) -> None:
        self._stakes_of = stakes_of
        # By round, then by box and player. Under no player is the box's finest.
        self._units: dict[_Round, dict[tuple[int, str | None], Unit]] = {}
        self._asked: set[_Round] = set()

    def note(self, bet: BetPlaced, table_unit: Unit) -> None:
        unit = Unit.of_stored(bet.currency or table_unit.code, bet.amount)
        if bet.currency is not None and unit.decimals > table_unit.decimals:
            units = self._of_round((bet.table, bet.round))
            for bettor in ((bet.box, bet.player), (bet.box, None)):
                units[bettor] = max(units.get(bettor, unit), unit, key=lambda u: u.decimals)

    def finest_for(self, event: RoundEvent, table_unit: Unit) -> Unit:
        """The most decimals that this event's amount may have."""
        if getattr(event, "currency", None) is not None:
            return table_unit
        if event.order is not None and type(event) is not BetPlaced:
            # Its bettor's stake may be yet to arrive.
            return Unit(table_unit.code, MAX_DECIMALS)
        round = (event.table, event.round)
        units, bettor = (
            self._of_round(round),
            (getattr(event, "box", 0), getattr(event, "player", None)),
        )
        if bettor not in units and self._stakes_of and round not in self._asked:
            self._asked.add(round)
            for earlier in self._stakes_of(*round):
                if type(earlier) is BetPlaced:
                    self.note(earlier, table_unit)
        return units.get(bettor, table_unit)

    def _of_round(self, round: _Round) -> dict[tuple[int, str | None], Unit]:
        if round not in self._units and len(self._units) >= _ROUNDS_KEPT:
            oldest = next(iter(self._units))
            del self._units[oldest]
            self._asked.discard(oldest)
        return self._units.setdefault(round, {})


def normalise_finely(event: Any, table_unit: Unit, finest: Unit | None = None) -> None:
    """As `normalise`, but the amount may have the decimals of `finest`, by default any."""
    try:
        normalise(event, table_unit)
    except FieldError as error:
        if error.field != "amount" or finest == table_unit:
            raise
        normalise(event, finest or Unit(table_unit.code, MAX_DECIMALS))
        event.amount = event.amount.rstrip("0")
