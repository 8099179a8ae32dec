"""Opening a dispute, changing its round, taking notes on it, resolving it and reopening it."""

from datetime import timedelta

from msgspec.structs import asdict

from pitbook.amendments import queries as amendments
from pitbook.disputes import events, queries
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.claim import FAULTS, OUTCOMES, Claim, Place, check_choice, check_prose
from pitbook.disputes.events import DISPUTES
from pitbook.disputes.history import History
from pitbook.disputes.holding import hold_dispute
from pitbook.disputes.play import play_of
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.database import Connection, database_now
from pitbook.log.paging import MAX_LIMIT
from pitbook.log.publishing import publish_event
from pitbook.log.searching import count_of_type
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message
from pitbook_domain.round.view import write_time


def open_dispute(book: Book, by: str, claim: Claim) -> DisputeFile:
    with book.transaction() as connection:
        about = _about(book, connection, claim)
        now = lock(connection, [DISPUTES])[DISPUTES].now
        so_far = count_of_type(connection, DISPUTES, type_of(events.DisputeOpened))
        dispute_id = f"D-{so_far + 1}"
        opened = events.DisputeOpened(
            **asdict(about),
            supervisor=claim.supervisor,
            video=claim.video,
            claim=put_text(connection, "claim", claim.claim),
            opened_day=book.calendar.day_of(now),
        )
        publish_event(book, by, opened, dispute_id)
        publish_event(book, by, events.OpenedInTrail(dispute_id, about.table, about.round))
        return queries.read_file(book, connection, dispute_id)


def tie(book: Book, by: str, dispute_id: str, place: Place) -> DisputeFile:
    """Make it about other play. The amount claimed stays, unless its currency changes."""
    with book.transaction() as connection:
        history = hold_dispute(connection, dispute_id)
        was, about = history.about, _about(book, connection, place)
        if place.amount is None and about.currency == was.currency:
            about.amount = was.amount
        if asdict(about).items() <= asdict(was).items():
            return queries.read_file(book, connection, dispute_id)
        if history.is_resolved:
            raise _already_resolved(dispute_id)
        _check_no_amendment_is_left(book, dispute_id, was, about)
        _check_no_goodwill_is_left(connection, history, about)
        publish_event(book, by, about, dispute_id)
        publish_event(book, by, events.TiedInTrail(dispute_id, about.table, about.round))
        return queries.read_file(book, connection, dispute_id)


def add_note(book: Book, by: str, dispute_id: str, text: str) -> DisputeFile:
    """Also after the resolution, as a regulator's answer comes later."""
    check_prose(text, "text")
    with book.transaction() as connection:
        hold_dispute(connection, dispute_id)
        publish_event(book, by, events.DisputeNoted(put_text(connection, "note", text)), dispute_id)
        publish_event(book, by, events.NotedInTrail(dispute_id))
        return queries.read_file(book, connection, dispute_id)


def resolve(
    book: Book, by: str, dispute_id: str, outcome: str, reason: str, fault: str | None = None
) -> DisputeFile:
    check_choice(outcome, OUTCOMES, "outcome")
    if fault is not None:
        check_choice(fault, FAULTS, "fault")
    check_prose(reason, "reason")
    with book.transaction() as connection:
        if hold_dispute(connection, dispute_id).is_resolved:
            raise _already_resolved(dispute_id)
        digest = put_text(connection, "reason", reason)
        publish_event(book, by, events.DisputeResolved(outcome, fault, digest), dispute_id)
        publish_event(book, by, events.ResolvedInTrail(dispute_id, outcome))
        return queries.read_file(book, connection, dispute_id)


def reopen(book: Book, by: str, dispute_id: str, reason: str) -> DisputeFile:
    """As after a regulator's ruling. The earlier resolution is kept."""
    check_prose(reason, "reason")
    with book.transaction() as connection:
        if not hold_dispute(connection, dispute_id).is_resolved:
            raise ConflictError(Message("Dispute {dispute} is open.", dispute=dispute_id))
        reopened = events.DisputeReopened(put_text(connection, "reason", reason))
        publish_event(book, by, reopened, dispute_id)
        publish_event(book, by, events.ReopenedInTrail(dispute_id))
        return queries.read_file(book, connection, dispute_id)


def _about(book: Book, connection: Connection, place: Place) -> events.DisputeTied:
    play = play_of(book, connection, place)
    if place.at is not None and place.at > database_now(connection) + timedelta(days=1):
        raise InvalidError(Message("That time is over a day ahead."), "at")
    return events.DisputeTied(
        table=place.table,
        round=play.round,
        at=write_time(play.at),
        day=play.day,
        box=place.box,
        player=play.player,
        dealer=play.dealer,
        amount=None if place.amount is None else play.unit.write(play.unit.read(place.amount)),
        currency=play.unit.code,
    )


def _check_no_amendment_is_left(
    book: Book, dispute_id: str, was: events.AboutPlay, about: events.AboutPlay
) -> None:
    """Its cost would stay with a dispute that is about another round."""
    if (was.table, was.round) == (about.table, about.round):
        return
    for each in amendments.search(book, dispute=dispute_id, limit=MAX_LIMIT)["items"]:
        is_of_the_new_round = (each["table"], each["round"]) == (about.table, about.round)
        if each["status"] in ("proposed", "approved") and not is_of_the_new_round:
            cause = Message(
                "Amendment {amendment} was made for this dispute, on its present round. "
                "Withdraw that first or, if it is approved, open a new dispute.",
                amendment=each["id"],
            )
            raise ConflictError(cause, "round")


def _check_no_goodwill_is_left(
    connection: Connection, history: History, about: events.AboutPlay
) -> None:
    was, zero = history.about, queries.zero_of(connection, history.about)
    has_goodwill = history.undecided or history.granted(zero) or history.due(zero)
    is_same_payee = all(
        getattr(was, n) == getattr(about, n) for n in ("table", "player", "currency")
    )
    if has_goodwill and not is_same_payee:
        cause = Message("It has goodwill, so its table, player and currency cannot change.")
        raise ConflictError(cause, "round")


def _already_resolved(dispute_id: str) -> ConflictError:
    return ConflictError(Message("Dispute {dispute} is already resolved.", dispute=dispute_id))
