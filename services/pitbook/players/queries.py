"""All that the book knows of one player."""

from collections.abc import Sequence

from pitbook.alerts.queries import alerts_naming
from pitbook.alerts.view import show_alert
from pitbook.days import Days
from pitbook.disputes.queries import disputes_of
from pitbook.errors import NotFoundError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.players.answers import Person, PlayerAnswer
from pitbook.players.exchanges import exchangers_among
from pitbook.players.identities import identified_among, identities_of
from pitbook.players.merges import person_of
from pitbook.players.settling import is_settled
from pitbook.players.totals import totals_of
from pitbook.rounds.of_player import bettors_among
from pitbook_domain.errors import Message, quoted


def show(book: Book, player: str, days: Days, lang: str = "en") -> PlayerAnswer:
    """An id that was merged gives the whole person."""
    settled, (first, last), day_of = is_settled(book), days.bounds, book.calendar.day_of
    with book.snapshot() as connection:
        person = known_person(connection, player)
        ids = person["ids"]
        return {
            **person,
            "from": days.first.isoformat() if days.first else None,
            "to": days.last.isoformat() if days.last else None,
            "identity": next(iter(identities_of(connection, ids)), None),
            "totals": totals_of(connection, ids, days),
            "disputes": disputes_of(connection, ids, first, last),
            "alerts": [
                show_alert(alert, lang)
                for alert in alerts_naming(connection, ids)
                if day_of(alert.start) <= last and day_of(alert.end) >= first
            ],
            "settled": settled,
        }


def known_person(connection: Connection, player: str, field: str = "player") -> Person:
    """A mistyped id must not pass for a player who did nothing."""
    person = person_of(connection, player)
    ids = person["ids"]
    if not (
        person["merges"]
        or players_among(connection, ids)
        or disputes_of(connection, ids, *Days().bounds)
    ):
        cause = Message("The book has no player {player}.", player=quoted(player))
        raise NotFoundError(cause, field)
    return person


def players_among(connection: Connection, ids: Sequence[str]) -> set[str]:
    """Those that have a bet, an exchange or an identity."""
    finders = (bettors_among, exchangers_among, identified_among)
    return {player for find in finders for player in find(connection, ids)}
