"""The play that a claim is about."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from pitbook.disputes.claim import Place
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.rounds.logged import read_station
from pitbook.rounds.queries import RoundFilter, find_rounds
from pitbook.rounds.reading import read_round
from pitbook.views.answers import RoundAnswer
from pitbook_domain.money import Unit
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.units import units_staked

# A round that began longer than this before a claim's time is not the one that was in play.
LONGEST_ROUND = timedelta(minutes=5)
_ROUNDS_LOOKED_AT = 30


class Play(NamedTuple):
    """An untracked table may have no round."""

    round: str | None
    at: datetime
    day: date
    player: str | None
    dealer: str | None
    unit: Unit


def play_of(book: Book, connection: Connection, place: Place) -> Play:
    unit = read_station(connection, place.table).setup.unit
    round_id = place.round or _round_in_play(book, place)
    if round_id is None:
        assert place.at is not None
        return Play(None, place.at, book.calendar.day_of(place.at), place.player, None, unit)
    played, player = read_round(connection, place.table, round_id), place.player
    if player is None and place.box is not None and (bet := played.bet(place.box)):
        player = bet.player
    day, unit = date.fromisoformat(played.day), _unit_claimed(played, place.box, player)
    return Play(round_id, place.at or played.at, day, player, played.setup.dealer, unit)


def _unit_claimed(played: Reckoning, box: int | None, player: str | None) -> Unit:
    """That of the bets that a claim names. Where they differ, the table's if it is among them."""
    named = [bet for bet in played.bets if box in (None, bet.box) and player in (None, bet.player)]
    return next(iter(units_staked(named, played.setup.unit)))


def _round_in_play(book: Book, place: Place) -> str | None:
    if place.at is None or place.has_no_round:
        return None
    since, until = place.at - LONGEST_ROUND, place.at + timedelta.resolution
    wanted = RoundFilter(table=place.table, since=since, until=until)
    found = find_rounds(book, wanted, _ROUNDS_LOOKED_AT, newest_first=True)["items"]
    return next((played["round"] for played in found if _could_be_theirs(played, place)), None)


def _could_be_theirs(played: RoundAnswer, place: Place) -> bool:
    """A bet that names no player may be anyone's."""
    if place.box is None and place.player is None:
        return True
    bets = (bet for bet in played["bets"] if place.box in (None, bet["box"]))
    return any(place.player is None or bet["player"] in (None, place.player) for bet in bets)
