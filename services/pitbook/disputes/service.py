"""Opening a dispute, taking notes on it and resolving it. Money moves only by amendment."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from pitbook.disputes import queries
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.claim import FAULTS, OUTCOMES, Claim, check_choice, check_prose
from pitbook.disputes.events import (
    DISPUTES,
    DisputeNoted,
    DisputeOpened,
    DisputeResolved,
    NotedInTrail,
    OpenedInTrail,
    ResolvedInTrail,
)
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.reading import read_topics
from pitbook.log.searching import count_of_type
from pitbook.rounds.logged import read_station
from pitbook.rounds.queries import RoundFilter, find_rounds
from pitbook.rounds.reading import read_round
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message
from pitbook_domain.money import Unit
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.units import units_staked
from pitbook_domain.round.view import write_time

# A round that began longer than this before a claim's time is not the one that was in play.
LONGEST_ROUND = timedelta(minutes=5)


def open_dispute(book: Book, by: str, claim: Claim) -> DisputeFile:
    with book.transaction() as connection:
        play = _play_of(book, connection, claim)
        unit = play.unit
        amount = None if claim.amount is None else unit.write(unit.read(claim.amount))
        now = lock(connection, [DISPUTES])[DISPUTES].now
        if claim.at is not None and claim.at > now + timedelta(days=1):
            raise InvalidError(Message("That time is over a day ahead."), "at")
        so_far = count_of_type(connection, DISPUTES, type_of(DisputeOpened))
        dispute_id = f"D-{so_far + 1}"
        opened = DisputeOpened(
            table=claim.table,
            round=play.round,
            at=write_time(play.at),
            day=play.day,
            box=claim.box,
            player=play.player,
            dealer=play.dealer,
            amount=amount,
            currency=unit.code,
            supervisor=claim.supervisor,
            video=claim.video,
            claim=put_text(connection, "claim", claim.claim),
            opened_day=book.calendar.day_of(now),
        )
        publish_event(book, by, opened, dispute_id)
        publish_event(book, by, OpenedInTrail(dispute_id, claim.table, play.round))
        return queries.read_file(book, connection, dispute_id)


def add_note(book: Book, by: str, dispute_id: str, text: str) -> DisputeFile:
    """Also after the resolution, as a regulator's answer comes later."""
    check_prose(text, "text")
    with book.transaction() as connection:
        _locked_history(connection, dispute_id)
        publish_event(book, by, DisputeNoted(put_text(connection, "note", text)), dispute_id)
        publish_event(book, by, NotedInTrail(dispute_id))
        return queries.read_file(book, connection, dispute_id)


def resolve(
    book: Book, by: str, dispute_id: str, outcome: str, reason: str, fault: str | None = None
) -> DisputeFile:
    check_choice(outcome, OUTCOMES, "outcome")
    if fault is not None:
        check_choice(fault, FAULTS, "fault")
    check_prose(reason, "reason")
    with book.transaction() as connection:
        if type_of(DisputeResolved) in _locked_history(connection, dispute_id):
            cause = Message("Dispute {dispute} is already resolved.", dispute=dispute_id)
            raise ConflictError(cause)
        digest = put_text(connection, "reason", reason)
        publish_event(book, by, DisputeResolved(outcome, fault, digest), dispute_id)
        publish_event(book, by, ResolvedInTrail(dispute_id, outcome))
        return queries.read_file(book, connection, dispute_id)


def _locked_history(connection: Connection, dispute_id: str) -> list[str]:
    lock(connection, [DISPUTES])
    records = read_topics(connection, DISPUTES, [dispute_id])
    if not records:
        raise queries.no_such_dispute(dispute_id)
    return [record.type for record in records]


class _Play(NamedTuple):
    """The play that a claim is about. An untracked table may have no round."""

    round: str | None
    at: datetime
    day: date
    player: str | None
    dealer: str | None
    unit: Unit


def _play_of(book: Book, connection: Connection, claim: Claim) -> _Play:
    unit = read_station(connection, claim.table).setup.unit
    round_id = claim.round or _round_in_play(book, claim.table, claim.at)
    if round_id is None:
        assert claim.at is not None
        return _Play(None, claim.at, book.calendar.day_of(claim.at), claim.player, None, unit)
    played, player = read_round(connection, claim.table, round_id), claim.player
    if player is None and claim.box is not None and (bet := played.bet(claim.box)):
        player = bet.player
    day, unit = date.fromisoformat(played.day), _unit_claimed(played, claim.box, player)
    return _Play(round_id, claim.at or played.at, day, player, played.setup.dealer, unit)


def _unit_claimed(played: Reckoning, box: int | None, player: str | None) -> Unit:
    """That of the bets that a claim names. Where they differ, the table's if it is among them."""
    named = [bet for bet in played.bets if box in (None, bet.box) and player in (None, bet.player)]
    return next(iter(units_staked(named, played.setup.unit)))


def _round_in_play(book: Book, table: str, at: datetime | None) -> str | None:
    if at is None:
        return None
    wanted = RoundFilter(table=table, since=at - LONGEST_ROUND, until=at + timedelta.resolution)
    found = find_rounds(book, wanted, limit=1, newest_first=True)["items"]
    return str(found[0]["round"]) if found else None
