"""A round that was rebuilt from its final hands stands apart from the play at its table.

A history may come years late and in any order. So such a round has its own dealer, takes no card
from the shoe in play, and neither ends a round of the table's feed nor is dated against its clock.
It may show other operators' seats, so it is judged as shared at any table.
"""

from msgspec.structs import replace

from pitbook_domain.events import RoundEvent, RoundRebuilt
from pitbook_domain.round.dossier import Dossier, Setup


def is_rebuilt(dossier: Dossier) -> bool:
    return type(dossier.events[0]) is RoundRebuilt


def setup_from(table: Setup, first: RoundEvent) -> Setup:
    """The setup of the round that begins with this event, at a table that stands so."""
    if type(first) is not RoundRebuilt:
        return table
    return replace(table, dealer=first.dealer, shoe=None, shared=True)
