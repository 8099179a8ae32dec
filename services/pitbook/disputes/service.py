"""Opening a dispute, taking notes on it and resolving it. Money moves only by amendment."""

from datetime import datetime, timedelta

from pitbook.access import trail
from pitbook.disputes import queries
from pitbook.disputes.claim import FAULTS, OUTCOMES, Claim, check_choice, check_prose
from pitbook.disputes.projection import DISPUTES
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish
from pitbook.log.reading import read_topics
from pitbook.rounds.dossiers import read_station, require_dossier
from pitbook.rounds.queries import RoundFilter, find_rounds
from pitbook_domain.money import read_amount, write_amount
from pitbook_domain.round.reckoning import reckon
from pitbook_domain.round.view import Json, write_time

# A round that began longer than this before a claim's time is not the one that was in play.
LONGEST_ROUND = timedelta(minutes=5)

_COUNT_OPENED = "SELECT count(*) FROM events WHERE stream = %s AND type = 'dispute_opened'"


def open_dispute(book: Book, by: str, claim: Claim) -> Json:
    with book.transaction() as connection:
        facts = _facts_of(book, connection, claim)
        now = lock(connection, [DISPUTES])[DISPUTES].now
        if claim.at is not None and claim.at > now + timedelta(days=1):
            raise InvalidError("That time is over a day ahead.", "at")
        ((opened,),) = connection.execute(_COUNT_OPENED, (DISPUTES,)).fetchall()
        dispute_id = f"D-{opened + 1}"
        facts |= {
            "claim": put_text(connection, "claim", claim.claim),
            "opened_day": book.calendar.day_of(now).isoformat(),
        }
        publish(book, DISPUTES, by, "dispute_opened", facts, dispute_id)
        where = {"table": facts["table"], "round": facts["round"]}
        trail.note(book, by, "dispute_opened", dispute=dispute_id, **where)
        return queries.show(book, dispute_id)


def add_note(book: Book, by: str, dispute_id: str, text: str) -> Json:
    """Also after the resolution, as a regulator's answer comes later."""
    check_prose(text, "text")
    with book.transaction() as connection:
        _locked_history(connection, dispute_id)
        note = {"note": put_text(connection, "note", text)}
        publish(book, DISPUTES, by, "dispute_noted", note, dispute_id)
        trail.note(book, by, "dispute_noted", dispute=dispute_id)
        return queries.show(book, dispute_id)


def resolve(
    book: Book, by: str, dispute_id: str, outcome: str, reason: str, fault: str | None = None
) -> Json:
    check_choice(outcome, OUTCOMES, "outcome")
    if fault is not None:
        check_choice(fault, FAULTS, "fault")
    check_prose(reason, "reason")
    with book.transaction() as connection:
        if "dispute_resolved" in _locked_history(connection, dispute_id):
            raise ConflictError(f"Dispute {dispute_id} is already resolved.")
        digest = put_text(connection, "reason", reason)
        resolution = {"outcome": outcome, "fault": fault, "reason": digest}
        publish(book, DISPUTES, by, "dispute_resolved", resolution, dispute_id)
        trail.note(book, by, "dispute_resolved", dispute=dispute_id, outcome=outcome)
        return queries.show(book, dispute_id)


def _locked_history(connection: Connection, dispute_id: str) -> list[str]:
    lock(connection, [DISPUTES])
    records = read_topics(connection, DISPUTES, [dispute_id])
    if not records:
        raise queries.no_such_dispute(dispute_id)
    return [record.type for record in records]


def _facts_of(book: Book, connection: Connection, claim: Claim) -> Json:
    """The claim, with what the book knows of its round. An untracked table may have no round."""
    setup = read_station(connection, claim.table).setup
    round_id = claim.round or _round_in_play(book, claim.table, claim.at)
    player, dealer = claim.player, None
    if round_id is not None:
        played = reckon(require_dossier(connection, claim.table, round_id))
        setup, dealer, day = played.setup, played.setup.dealer, played.day
        at = claim.at or played.at
        if player is None and claim.box is not None and (bet := played.bet(claim.box)):
            player = bet.player
    else:
        assert claim.at is not None
        at, day = claim.at, book.calendar.day_of(claim.at).isoformat()
    currency, amount = setup.currency, claim.amount
    return {
        "table": claim.table,
        "round": round_id,
        "at": write_time(at),
        "day": day,
        "box": claim.box,
        "player": player,
        "dealer": dealer,
        "amount": None if amount is None else write_amount(read_amount(amount, currency), currency),
        "currency": currency,
        "supervisor": claim.supervisor,
        "video": claim.video,
    }


def _round_in_play(book: Book, table: str, at: datetime | None) -> str | None:
    if at is None:
        return None
    wanted = RoundFilter(table=table, since=at - LONGEST_ROUND, until=at + timedelta.resolution)
    found = find_rounds(book, wanted, limit=1, newest_first=True)["items"]
    return str(found[0]["round"]) if found else None
