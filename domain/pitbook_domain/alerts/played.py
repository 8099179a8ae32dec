"""A round that is over, as the detectors see it. They are never given one that is still open."""

from collections import Counter
from datetime import date, datetime

from msgspec import Struct

from pitbook_domain.cards import HIDDEN, Card
from pitbook_domain.money import Unit
from pitbook_domain.round import blame
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.verdict import Finding
from pitbook_domain.round.view import Sheet

# The findings that are a dealer's doing. The others tell of a feed, a shoe or a patron.
_ERRORS_OF_PLAY = frozenset(
    {
        "dealer_drew_on_stand",
        "dealer_stood_early",
        "missed_peek",
        "card_to_closed_hand",
        "illegal_double",
        "illegal_split",
        "illegal_surrender",
        "illegal_insurance",
        "late_void",
    }
)


class Played(Struct, gc=False):
    table: str
    day: date
    at: datetime
    # The same for all rounds between two shuffles; None before the first that is reported.
    shuffle: int | None
    setup: Setup
    sheet: Sheet

    @property
    def findings(self) -> list[Finding]:
        """Those that count against its dealer."""
        return blame.dealers_findings(self.sheet)

    @property
    def was_misdealt(self) -> bool:
        return any(finding.code in _ERRORS_OF_PLAY for finding in self.findings)

    @property
    def has_error(self) -> bool:
        return bool(self.sheet.findings) and (
            self.was_misdealt or any(excess for _, excess in self.excesses())
        )

    def excesses(self) -> list[tuple[Bet, int]]:
        """Each bet whose payout was seen, and what the dealer paid beyond what its cards owe.

        What a cashier or an amendment made good later does not undo the dealer's error.
        """
        if self.setup.payouts != "reported" or self.sheet.status != "settled":
            return []
        return blame.excesses(self.sheet)

    def mispaid(self) -> dict[tuple[str, Unit], int]:
        """The excesses by player and unit. Bets that name nobody are under the empty name."""
        sums: Counter[tuple[str, Unit]] = Counter()
        for bet, excess in self.excesses():
            if excess:
                sums[bet.player or "", bet.unit or self.setup.unit] += excess
        return sums


def cards_shown(sheet: Sheet) -> list[Card]:
    """A card that several boxes took counts once."""
    held = sheet.drawn or [card for hand in sheet.hands for card in hand.cards]
    cards = held + sheet.dealer
    return [card for card in cards if card != HIDDEN] if HIDDEN in cards else cards
