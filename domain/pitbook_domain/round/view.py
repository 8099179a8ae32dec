"""The sheet: what a projection keeps of a round, to show it."""

from datetime import UTC, datetime

from msgspec import Struct

from pitbook_domain.cards import Card
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.verdict import Finding, JudgedHand, Status


class Sheet(Struct, array_like=True, gc=False):
    """All that it takes to show a round, besides its table, id, day, time and setup."""

    status: Status
    dealer: list[Card]
    hands: list[JudgedHand]
    bets: list[Bet]
    findings: list[Finding]


def sheet_of(reckoning: Reckoning) -> Sheet:
    verdict = reckoning.verdict
    return Sheet(verdict.status, verdict.dealer, verdict.hands, reckoning.bets, reckoning.findings)


def write_time(at: datetime) -> str:
    return at.astimezone(UTC).isoformat().replace("+00:00", "Z")
