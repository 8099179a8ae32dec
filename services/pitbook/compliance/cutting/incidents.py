"""The rounds that a report names one by one: with a finding, void, undecided, or a large win."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from math import ceil
from typing import Any

import msgspec

from pitbook.compliance.cutting.rows import row_of, streamed
from pitbook.compliance.document.sections import EXCEPTIONS, LARGE_WINS, OPEN_ROUNDS, Row
from pitbook.log.database import Connection
from pitbook.rounds.stored import read_sheet
from pitbook_domain.money import decimals_of
from pitbook_domain.round.verdict import Finding
from pitbook_domain.round.wording import Wording
from pitbook_domain.streams import name_of

_ROUNDS = """
    SELECT stream, round, at, dealer, currency, {} FROM rounds
    WHERE day = %(day)s AND {} ORDER BY stream, round
"""
_FLAGGED = _ROUNDS.format("sheet", "findings <> '{}'")
_UNDECIDED = _ROUNDS.format("status, staked, findings", "status IN ('open', 'held')")
_VOID = _ROUNDS.format(
    """staked AS amount, (
        SELECT body FROM events WHERE stream = rounds.stream AND topic = rounds.round
        AND type = 'round_voided' ORDER BY seq LIMIT 1
    )""",
    "status = 'void'",
)
_LARGE_WINS = """
    SELECT stream, round, at, currency, bet.*, bet.owed - bet.staked AS won
    FROM rounds JOIN unnest(%(currencies)s::text[], %(least)s::numeric[]) AS large (currency, least)
    USING (currency), LATERAL (
        SELECT box, player, staked, owed FROM bets
        WHERE stream = rounds.stream AND round = rounds.round AND owed - staked >= large.least
        OFFSET 0
    ) AS bet
    WHERE day = %(day)s AND rounds.owed >= large.least
    ORDER BY stream, round, box, player NULLS FIRST
"""
_HOLDING = ("card_changed", "dealer_stood_early", "incomplete", "illegal_split")


def findings(connection: Connection, day: date) -> Iterator[Row]:
    for found in _rounds(connection, _FLAGGED, day=day):
        wording = Wording("en", found["currency"])
        for finding in sorted(read_sheet(found["sheet"]).findings, key=lambda f: (f.code, f.event)):
            told = {"code": finding.code, "event": finding.event, "amount": _due(finding)}
            told |= {"kind": "finding", "message": wording.finding(finding)}
            yield row_of(EXCEPTIONS, found | told)


def voids(connection: Connection, day: date) -> Iterator[Row]:
    for found in _rounds(connection, _VOID, day=day):
        # A round that an amendment voided has no such event.
        event = msgspec.json.decode(found["body"] or b"{}")
        told = {"kind": "void", "event": event.get("id"), "message": event.get("reason")}
        yield row_of(EXCEPTIONS, found | told)


def open_rounds(connection: Connection, day: date) -> Iterator[Row]:
    for found in _rounds(connection, _UNDECIDED, day=day):
        held_for = next((code for code in _HOLDING if code in found["findings"]), None)
        yield row_of(OPEN_ROUNDS, found | {"code": held_for if found["status"] == "held" else None})


def large_wins(
    connection: Connection, day: date, currencies: Iterable[str], threshold: Decimal
) -> Iterator[Row]:
    least = {each: max(1, ceil(threshold.scaleb(decimals_of(each)))) for each in currencies}
    wanted = {"currencies": list(least), "least": list(least.values())}
    return (row_of(LARGE_WINS, row) for row in _rounds(connection, _LARGE_WINS, day=day, **wanted))


def _rounds(connection: Connection, query: str, **values: object) -> Iterator[dict[str, Any]]:
    for row in streamed(connection, query, values):
        row["table"] = name_of(row["stream"])
        yield row


def _due(finding: Finding) -> int | None:
    if finding.code != "mispaid":
        return None
    return int(finding.values["owed"] or 0) - int(finding.values["paid"] or 0)
