"""A round's answer, from its sheet."""

from datetime import datetime

import msgspec

from pitbook.views.answers import (
    BetAnswer,
    CardsAnswer,
    FindingAnswer,
    LineAnswer,
    RoundAnswer,
)
from pitbook.views.wording import Wording
from pitbook_domain.cards import Card, count
from pitbook_domain.money import Unit
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.verdict import Finding, Line
from pitbook_domain.round.view import Sheet, sheet_for, sheet_of, write_time


def describe_reckoning(
    reckoning: Reckoning, lang: str = "en", player: str | None = None
) -> RoundAnswer:
    dossier, sheet = reckoning.dossier, sheet_of(reckoning)
    return describe(
        dossier.table,
        dossier.round,
        reckoning.day,
        reckoning.at,
        reckoning.setup,
        sheet,
        lang,
        player,
    )


def describe(
    table: str,
    round: str,
    day: str,
    at: datetime,
    setup: Setup,
    sheet: Sheet,
    lang: str = "en",
    player: str | None = None,
) -> RoundAnswer:
    """With a `player`, it has that player's hands and bets alone."""
    of_bets = len(sheet.bets)
    if player is not None:
        sheet = sheet_for(sheet, player)
    wording = Wording(lang, setup.unit, setup.payouts)
    is_void = sheet.status == "void"
    described: RoundAnswer = {
        "table": table,
        "round": round,
        "day": str(day),
        "at": write_time(at),
        "status": sheet.status,
        "summary": wording.summary(sheet.status, sheet.bets, sheet.findings, player),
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
    if player is not None:
        described["only"] = {"player": player, "of_bets": of_bets}
    return described


def describe_cards(cards: list[Card]) -> CardsAnswer:
    return {"cards": list(cards), "total": count(cards).total}


def describe_finding(finding: Finding, wording: Wording) -> FindingAnswer:
    return {"code": finding.code, "event": finding.event, "message": wording.finding(finding)}


def describe_bet(bet: Bet, wording: Wording) -> BetAnswer:
    unit = bet.unit or wording.unit
    return {
        "box": bet.box,
        "player": bet.player,
        "currency": unit.code,
        "brand": bet.brand,
        "funding": bet.funding,
        "reference": bet.reference,
        "staked": unit.write(bet.staked),
        "owed": _if_known(bet.owed, unit),
        "paid": unit.write(bet.paid),
        "due": _if_known(bet.due, unit),
        "lines": [_describe_line(line, wording, unit) for line in bet.lines],
    }


def _describe_line(line: Line, wording: Wording, unit: Unit) -> LineAnswer:
    described: LineAnswer = {
        "kind": line.kind,
        "hand": line.hand,
        "staked": unit.write(line.staked),
        "owed": _if_known(line.owed, unit),
        "why": wording.line(line),
    }
    if not line.audited:
        described["audited"] = False
    if line.free:
        described["free"] = unit.write(line.free)
    return described


def _if_known(amount: int | None, unit: Unit) -> str | None:
    return None if amount is None else unit.write(amount)
