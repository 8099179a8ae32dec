"""A statement, read from one snapshot. Of each round it takes the player's bet and no other."""

from collections.abc import Iterator, Sequence
from heapq import merge
from operator import itemgetter
from pathlib import Path

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Row
from pitbook.days import Days
from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection, database_now
from pitbook.player_statement.sections import ACTIVITY, EXCHANGES, HANDS, HEAD, TOTALS
from pitbook.players.exchanges import describe_exchange, exchanges_of
from pitbook.players.identities import identities_of
from pitbook.players.queries import known_person
from pitbook.players.settling import require_settled
from pitbook.players.totals import totals_of
from pitbook.rounds.of_player import bets_of
from pitbook.rounds.stored import read_sheet
from pitbook_domain.errors import Message
from pitbook_domain.money import Unit
from pitbook_domain.streams import name_of

MAX_ROUNDS = 100_000


def compile_statement(book: Book, by: str, player: str, days: Days, folder: Path) -> Report:
    require_settled(book)
    zone = book.calendar.zone.key
    with book.snapshot() as connection:
        person = known_person(connection, player)
        ids = person["ids"]
        totals = totals_of(connection, ids, days)
        if sum(total["rounds"] for total in totals) > MAX_ROUNDS:
            cause = Message(
                "A statement has at most {limit:,} rounds. Ask for fewer days.", limit=MAX_ROUNDS
            )
            raise InvalidError(cause, "from")
        head = {
            "casino": book.settings.casino,
            **person,
            "name": next((each["name"] for each in identities_of(connection, ids)), None),
            "from": days.first,
            "to": days.last,
            "timezone": zone,
            "issued_at": database_now(connection),
            "issued_by": by,
        }
        report = Report(folder, HEAD.row(head))
        report.fill(TOTALS, map(TOTALS.row, totals))
        report.fill(HANDS, map(HANDS.row, _hands(connection, ids, days)))
        exchanges = map(describe_exchange, exchanges_of(connection, ids, days))
        report.fill(EXCHANGES, map(EXCHANGES.row, exchanges))
    return report


def add_activity(report: Report) -> None:
    hands = (row | {"kind": "hand"} for row in report.rows(HANDS))
    report.fill(ACTIVITY, merge(hands, report.rows(EXCHANGES), key=itemgetter("at")))


def _hands(connection: Connection, ids: Sequence[str], days: Days) -> Iterator[Row]:
    for found in bets_of(connection, ids, *days.bounds):
        sheet, unit = read_sheet(found.sheet), Unit(found.currency, found.decimals)
        bet = sheet.bets[found.position]
        hands = [hand for hand in sheet.hands if hand.box == bet.box]
        amounts = {name: getattr(bet, name) for name in ("staked", "owed", "paid", "due")}
        yield {
            "at": found.at,
            "day": found.day,
            "table": name_of(found.stream),
            "round": found.round,
            "box": bet.box,
            "player": bet.player,
            "status": sheet.status,
            "cards": [card for hand in hands for card in ("/", *hand.cards)][1:],
            "dealer_cards": sheet.dealer,
            "outcomes": [h.outcome for h in hands if h.outcome and sheet.status == "settled"],
            "currency": unit.code,
            **{name: None if n is None else unit.write(n) for name, n in amounts.items()},
        }
