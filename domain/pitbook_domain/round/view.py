"""The sheet: what a projection keeps of a round, to show it."""

from datetime import UTC, datetime

from msgspec import Struct

from pitbook_domain.cards import Card
from pitbook_domain.round.excesses import Excess, amended_excesses
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.verdict import Finding, JudgedHand, Status


class Sheet(Struct, array_like=True, omit_defaults=True, gc=False):
    """All that it takes to show a round, besides its table, id, day, time and setup."""

    status: Status
    dealer: list[Card]
    hands: list[JudgedHand]
    bets: list[Bet]
    findings: list[Finding]
    # As in `Verdict`.
    drawn: list[Card] | None = None
    # Only of an amended round. Read it through `blame`.
    excesses: list[Excess] | None = None

    @property
    def common(self) -> bool:
        return self.drawn is not None


def sheet_of(reckoning: Reckoning) -> Sheet:
    verdict = reckoning.verdict
    return Sheet(
        verdict.status, verdict.dealer, verdict.hands, reckoning.bets, reckoning.findings,
        verdict.drawn, amended_excesses(reckoning),
    )  # fmt: skip


def sheet_for(sheet: Sheet, player: str) -> Sheet:
    """One player's hands and bets, with the findings on them, on the dealer and on a hold."""
    bets = [bet for bet in sheet.bets if bet.player == player]
    boxes = {bet.box for bet in bets}
    hold = reason_held(sheet.findings) if sheet.status == "held" else None
    findings = [
        finding
        for finding in sheet.findings
        if finding is hold
        or "box" not in finding.values
        or (finding.values["box"] in boxes and finding.values.get("player", player) == player)
    ]
    hands = [hand for hand in sheet.hands if hand.box in boxes]
    return Sheet(sheet.status, sheet.dealer, hands, bets, findings, sheet.drawn, sheet.excesses)


def reason_held(findings: list[Finding]) -> Finding:
    """Play gives no finding after a hold, so the last one of play is the reason for it."""
    others = ("impossible_card", "stray_event", "out_of_order", "clock_skew")
    return next(finding for finding in reversed(findings) if finding.code not in others)


def write_time(at: datetime) -> str:
    return at.astimezone(UTC).isoformat().replace("+00:00", "Z")
