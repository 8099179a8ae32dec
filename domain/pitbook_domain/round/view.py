"""A round as it is shown: the sheet that a projection keeps, and the JSON made from it."""

from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from pitbook_domain.cards import Card, count
from pitbook_domain.money import write_amount
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.verdict import Finding, JudgedHand, Line, Status
from pitbook_domain.round.wording import Wording

Json = dict[str, Any]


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


def describe_reckoning(reckoning: Reckoning, lang: str = "en") -> Json:
    dossier, sheet = reckoning.dossier, sheet_of(reckoning)
    return describe(
        dossier.table, dossier.round, reckoning.day, reckoning.at, reckoning.setup, sheet, lang
    )


def describe(
    table: str, round: str, day: str, at: datetime, setup: Setup, sheet: Sheet, lang: str = "en"
) -> Json:
    wording = Wording(lang, setup.currency)
    is_void = sheet.status == "void"
    return {
        "table": table,
        "round": round,
        "day": str(day),
        "at": write_time(at),
        "status": sheet.status,
        "summary": wording.summary(sheet.status, sheet.bets, sheet.findings),
        "currency": setup.currency,
        "dealer": setup.dealer,
        "shoe": setup.shoe,
        "payouts": setup.payouts,
        "rules": msgspec.to_builtins(setup.rules),
        "dealer_hand": describe_cards(sheet.dealer),
        "hands": [
            {
                "box": hand.box,
                "hand": hand.hand,
                **describe_cards(hand.cards),
                "outcome": None if is_void else hand.outcome,
            }
            for hand in sheet.hands
        ],
        "bets": [describe_bet(bet, wording) for bet in sheet.bets],
        "findings": [describe_finding(finding, wording) for finding in sheet.findings],
    }


def write_time(at: datetime) -> str:
    return at.astimezone(UTC).isoformat().replace("+00:00", "Z")


def describe_cards(cards: list[Card]) -> Json:
    return {"cards": list(cards), "total": count(cards).total}


def describe_finding(finding: Finding, wording: Wording) -> Json:
    return {"code": finding.code, "event": finding.event, "message": wording.finding(finding)}


def describe_bet(bet: Bet, wording: Wording) -> Json:
    currency = wording.currency
    return {
        "box": bet.box,
        "player": bet.player,
        "staked": write_amount(bet.staked, currency),
        "owed": _if_known(bet.owed, currency),
        "paid": write_amount(bet.paid, currency),
        "due": _if_known(bet.due, currency),
        "lines": [_describe_line(line, wording) for line in bet.lines],
    }


def _describe_line(line: Line, wording: Wording) -> Json:
    described: Json = {
        "kind": line.kind,
        "hand": line.hand,
        "staked": write_amount(line.staked, wording.currency),
        "owed": _if_known(line.owed, wording.currency),
        "why": wording.line(line),
    }
    if not line.audited:
        described["audited"] = False
    return described


def _if_known(amount: int | None, currency: str) -> str | None:
    return None if amount is None else write_amount(amount, currency)
