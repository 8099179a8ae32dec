"""How a table stands between rounds: open or closed, and its rules, dealer and shoe."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from pitbook_domain.corrections import corrected
from pitbook_domain.events import (
    DealerChanged,
    Event,
    RulesChanged,
    ShoeShuffled,
    TableClosed,
    TableOpened,
)
from pitbook_domain.round.dossier import Setup
from pitbook_domain.rules import spell_out

STATION_TYPES = ("table_opened", "rules_changed", "dealer_changed", "shoe_shuffled", "table_closed")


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
                setup = replace(setup, rules=spell_out(event.rules, setup.currency))
            case DealerChanged():
                setup = replace(setup, dealer=event.dealer)
            case ShoeShuffled():
                setup = replace(setup, shoe=event.shoe)
            case _:
                return self
        return replace(self, setup=setup)


def opened(event: TableOpened, shoe: str | None = None) -> Station:
    """An opening states the table afresh: what it leaves out is the default, not what was."""
    rules = spell_out(event.rules or "classic", event.currency)
    setup = Setup(event.currency, rules, event.payouts, event.dealer, shoe)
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
