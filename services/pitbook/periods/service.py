"""Closing a month and reopening it. One person proposes each, and another approves."""

from hashlib import file_digest
from tempfile import TemporaryFile
from typing import Literal

import msgspec

from pitbook.amendments.request import checked_reason
from pitbook.compliance.issuing import BLOB_KIND
from pitbook.errors import ConflictError, ForbiddenError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_bytes, put_file, put_text
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.periods import compiling, events, queries
from pitbook.periods.adjustments import cutoff_of
from pitbook.periods.compiling import Draft
from pitbook.periods.downloads import write_signed
from pitbook.periods.queries import Reading
from pitbook.periods.state import Closing, Period, Periods, Step
from pitbook.players.settling import let_all_settle
from pitbook.recording.closed_months import PERIODS
from pitbook_domain.amending.approval import is_second_person
from pitbook_domain.errors import Fault, Message
from pitbook_domain.months import Month

PROPOSERS = ("compliance",)
APPROVERS = ("compliance", "operator")

Aim = Literal["close", "reopen"]


def propose_closing(book: Book, by: str, month: Month) -> Reading:
    """It may take the place of a proposal whose figures have changed."""
    reading = queries.read(book, month)
    _check_not_closed(reading.period)
    _check_unblocked(reading.draft, month)
    with book.transaction() as connection:
        period = _hold(connection)[month]
        _check_not_closed(period)
        if period.proposal and not reading._replace(period=period).is_stale:
            raise _proposed_already(period.proposal)
        publish_event(book, by, events.ClosingProposed(str(month), reading.draft.fingerprint))
        return reading._replace(period=Periods(connection)[month])


def approve_closing(book: Book, by: str, month: Month) -> Reading:
    """What reaches the month after the snapshot is an adjustment, so intake never waits."""
    let_all_settle(book)
    with book.snapshot() as connection:
        periods = Periods(connection)
        period = periods[month]
        proposal = _proposal_for(period, "close", by)
        draft = compiling.draft_of(book, connection, periods, month)
        cutoff = cutoff_of(connection, month)
    _check_unblocked(draft, month)
    if Reading(period, draft, None).is_stale:
        raise ConflictError(
            Message("The figures have changed since the closing was proposed. Propose it again.")
        )
    number, summary = len(period.closings) + 1, draft.summary
    people = {"proposed_by": proposal.by, "approved_by": by}
    summary.head.update(status="closed", closing=number, **people)
    with TemporaryFile() as bundle:
        write_signed(book, summary, bundle)
        bundle.seek(0)
        sha256 = file_digest(bundle, "sha256").hexdigest()
        with book.transaction() as connection:
            _check_unmoved(_hold(connection), periods, month, by)
            closed = events.PeriodClosed(
                month=str(month),
                closing=number,
                proposed_by=proposal.by,
                wins={total["currency"]: total["win"] for total in summary.rows["totals"]},
                rests_on=_rests_on(draft),
                bundle_sha256=sha256,
                bundle=put_file(connection, BLOB_KIND, bundle),
                summary=put_bytes(connection, BLOB_KIND, msgspec.json.encode(summary)),
                cutoff=put_bytes(connection, BLOB_KIND, msgspec.json.encode(cutoff)),
            )
            publish_event(book, by, closed)
            publish_event(book, by, events.ClosingNoted(str(month), number, proposal.by))
            period = Periods(connection)[month]
    return Reading(period, draft, period.closing)


def propose_reopening(book: Book, by: str, month: Month, reason: str | None) -> Period:
    reason = checked_reason(reason)
    with book.transaction() as connection:
        periods = _hold(connection)
        _closing_to_undo(periods, month)
        if proposal := periods[month].proposal:
            raise _proposed_already(proposal)
        digest = put_text(connection, "reason", reason)
        publish_event(book, by, events.ReopeningProposed(str(month), digest))
        return Periods(connection)[month]


def approve_reopening(book: Book, by: str, month: Month) -> Period:
    with book.transaction() as connection:
        periods = _hold(connection)
        proposal = _proposal_for(periods[month], "reopen", by)
        number = _closing_to_undo(periods, month).event.closing
        publish_event(book, by, events.PeriodReopened(str(month), number, proposal.by))
        return Periods(connection)[month]


def reject(book: Book, by: str, month: Month) -> Period:
    """Drop whichever proposal waits. That changes no figure, so its proposer may do it too."""
    with book.transaction() as connection:
        period = _hold(connection)[month]
        if period.proposal is None:
            raise ConflictError(Message("Nothing is proposed for {month}.", month=str(month)))
        kind = events.ReopeningRejected if period.closing else events.ClosingRejected
        publish_event(book, by, kind(str(month)))
        return Periods(connection)[month]


def _hold(connection: Connection) -> Periods:
    lock(connection, [PERIODS])
    return Periods(connection)


def _proposal_for(period: Period, aim: Aim, approver: str) -> Step:
    month = str(period.month)
    if aim == "close":
        _check_not_closed(period)
    elif period.closing is None:
        raise _not_closed(period.month)
    if period.proposal is None:
        raise ConflictError(Message("Nothing is proposed for {month}.", month=month))
    if not is_second_person(approver, period.proposal.by):
        raise ForbiddenError(Message("You proposed this, so another person must approve it."))
    return period.proposal


def _proposed_already(proposal: Step) -> ConflictError:
    return ConflictError(Message("{user} has already proposed this.", user=proposal.by))


def _not_closed(month: Month) -> ConflictError:
    return ConflictError(Message("The month {month} is not closed.", month=str(month)))


def _check_not_closed(period: Period) -> None:
    if period.closing:
        cause = Message("The month {month} is already closed.", month=str(period.month))
        raise ConflictError(cause)


def _check_unblocked(draft: Draft, month: Month) -> None:
    if not draft.blockers:
        return
    cause = Message(
        "The month {month} cannot be closed yet. {first}",
        month=str(month),
        first=draft.blockers[0].message,
    )
    refusal = ConflictError(cause, faults=[Fault(None, None, b.message) for b in draft.blockers])
    refusal.members["blockers"] = list(map(queries.describe_blocker, draft.blockers))
    raise refusal


def _check_unmoved(now: Periods, then: Periods, month: Month, approver: str) -> None:
    """A month's adjustments depend on which others are closed, so any month's step counts."""
    if now.position != then.position:
        _proposal_for(now[month], "close", approver)
        raise ConflictError(Message("Someone else has just worked on a month. Try again."))


def _rests_on(draft: Draft) -> list[str]:
    rows = draft.summary.rows["prior_period_adjustments"]
    months = {month for row in rows for month in (row["month"], row["posted_day"][:7])}
    return sorted(months - {draft.summary.head["month"]})


def _closing_to_undo(periods: Periods, month: Month) -> Closing:
    """A new closing takes in the month's adjustments, so no other closing may still hold them."""
    if (closing := periods[month].closing) is None:
        raise _not_closed(month)
    for later, other in periods.closed.items():
        if str(month) in other.event.rests_on:
            cause = Message(
                "The closed month {later} has taken adjustments of {month}. Reopen {later} first.",
                later=str(later),
                month=str(month),
            )
            raise ConflictError(cause)
    return closing
