"""How a table stands between rounds: open or closed, and its rules, dealer and shoe."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from pitbook_domain.catalogue import Affects, types_of
from pitbook_domain.corrections import corrected
from pitbook_domain.events import (
    DealerChanged,
    Event,
    RulesChanged,
    ShoeShuffled,
    TableClosed,
    TableOpened,
)
from pitbook_domain.money import Unit, unit_of
from pitbook_domain.round.dossier import Setup
from pitbook_domain.rules import HouseRules, spell_out

STATION_TYPES = types_of(Event, Affects.STATION)


class Station(Struct, frozen=True):
    setup: Setup
    is_open: bool = True
    is_tracked: bool = True

    def after(self, event: Event) -> "Station":
        setup = self.setup
        match event:
            case TableOpened():
                return opened(event, setup.shoe)
            case TableClosed():
                return replace(self, is_open=False)
            case RulesChanged():
                setup = replace(setup, rules=spell_out(event.rules, setup.unit))
            case DealerChanged():
                setup = replace(setup, dealer=event.dealer)
            case ShoeShuffled():
                setup = replace(setup, shoe=event.shoe)
            case _:
                return self
        return replace(self, setup=setup)


def unit_opened(event: TableOpened) -> Unit:
    """A stored opening's unit is that of its chip, whatever the currency's decimals are today."""
    if event.v and isinstance(event.rules, HouseRules) and isinstance(event.rules.chip, str):
        return Unit.of_stored(event.currency, event.rules.chip)
    return unit_of(event.currency, event.decimals)


def opened(event: TableOpened, shoe: str | None = None) -> Station:
    """An opening states the table afresh: what it leaves out is the default, not what was."""
    rules = spell_out(event.rules or "classic", unit_opened(event))
    setup = Setup(event.currency, rules, event.payouts, event.dealer, shoe, event.shared)
    return Station(setup, is_tracked=event.tracked)


def station_after(events: Iterable[Event]) -> Station | None:
    """The table after these events outside rounds, as their amendments have corrected them."""
    events = list(events)
    first = next((event for event in events if isinstance(event, TableOpened)), None)
    if first is None:
        return None
    station = opened(first)
    for event in corrected(events):
        station = station.after(event)
    return station
