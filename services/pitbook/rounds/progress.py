"""How other projections follow play, in the transaction that settles it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pitbook.log.database import Connection
from pitbook_domain.catalogue import kinds_of
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.verdict import Verdict
from pitbook_domain.station import Station

# The consumer that settles. Its followers share its checkpoints.
PLAY = "play"
_IN_ROUNDS = frozenset(kinds_of(RoundEvent))


@dataclass(slots=True)
class Progress:
    """What one batch did to one table or cage."""

    stream: str
    # The batch, in order. Face-down cards are in the clear.
    events: list[Event]
    is_replay: bool
    # The table after the batch. None for a cage.
    station: Station | None = None
    # Each round that the batch changed, whole.
    reckonings: list[Reckoning] = field(default_factory=list)
    # Those of them that were projected before.
    earlier: set[str] = field(default_factory=set)
    # For each of those that was settled or held before the batch: its verdicts, oldest first.
    stood: dict[str, list[Verdict]] = field(default_factory=dict)

    def outside_rounds(self) -> list[Event]:
        return [event for event in self.events if type(event) not in _IN_ROUNDS]


@dataclass(frozen=True)
class Follower:
    # Every table that it writes. Each has a `stream` column, by which a rebuild clears it.
    tables: tuple[str, ...]
    follow: Callable[[Connection, Sequence[Progress]], None]
    # Without a name, it goes by its tables.
    name: str = ""
    # Raise it when the same play would give other rows. Play is then folded anew for all.
    version: int = 1
