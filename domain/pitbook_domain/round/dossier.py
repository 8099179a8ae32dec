"""Everything that a round is judged on."""

from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from pitbook_domain.canonical import always_stored
from pitbook_domain.events import Payouts, RoundEvent
from pitbook_domain.money import Unit
from pitbook_domain.rules import Rules

_unit_of_chip = lru_cache(maxsize=1024)(Unit.of_stored)


class Setup(Struct, frozen=True, omit_defaults=True):
    """The table as it stood at a round's first event."""

    currency: str
    rules: Rules
    payouts: Payouts = always_stored("reported")
    dealer: str | None = always_stored(None)
    shoe: str | None = always_stored(None)
    shared: bool = False

    @property
    def unit(self) -> Unit:
        """The stored chip has exactly the table's decimals, so it carries the scale."""
        return _unit_of_chip(self.currency, self.rules.chip)


class Mark(Struct, frozen=True, array_like=True):
    """An event that tells on a round from outside the round's own play."""

    event: str
    seq: int
    # For an impossible card: the card, or its rank alone, that the shoe has run out of.
    card: str | None = None


class Pause(Struct, frozen=True, array_like=True):
    """A time during which the table had left a round, which it then took up again."""

    abandoned: Mark
    # The `seq` of the card with which it did.
    resumed: int


class Dossier(Struct):
    table: str
    round: str
    setup: Setup
    # In order of arrival, with payouts and amendments. Never empty.
    events: list[RoundEvent]
    # The event with which the table dealt another round, or closed, while this one had no end.
    abandoned: Mark | None = None
    # Cards dealt or burned during this round beyond the copies that the shoe holds.
    impossible: tuple[Mark, ...] = ()
    # They bear on no verdict now, but tell how the round stood earlier.
    pauses: tuple[Pause, ...] = ()
    # The ids of bets that came once the table had closed, or moved on to another round.
    after_a_move: tuple[str, ...] = ()
    # When the table was first opened. Given only where the round is dated before that.
    table_opened: datetime | None = None
