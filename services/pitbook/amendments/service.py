"""Previewing, proposing, approving, rejecting and withdrawing an amendment."""

from collections.abc import Callable

from msgspec import UNSET

from pitbook.amendments import applying, events, queries, twins
from pitbook.amendments.answers import AmendmentAnswer, AmendmentPreview, PreviewedAmendment
from pitbook.amendments.describing import describe_preview
from pitbook.amendments.disputed import check_dispute
from pitbook.amendments.effects import Effects
from pitbook.amendments.plans import Plan, plan_of
from pitbook.amendments.previews import preview_of
from pitbook.amendments.request import Request, checked_reason
from pitbook.amendments.state import Amendment, hold_amendment, read_amendment
from pitbook.amendments.storing import load, store
from pitbook.amendments.unfinished import check_applied
from pitbook.errors import ConflictError, ForbiddenError
from pitbook.log import blobs
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among, publish_event
from pitbook.log.reading import END, read_types, topics_between
from pitbook.recording.histories import read_unit
from pitbook.recording.service import append_events
from pitbook.rounds.logged import AMENDED
from pitbook_domain.amending.approval import (
    AlreadyDecidedError,
    Decision,
    OthersProposalError,
    OwnProposalError,
    check_may_decide,
    check_may_withdraw,
)
from pitbook_domain.book_events import TableAmended
from pitbook_domain.corrections import named_by
from pitbook_domain.errors import Message, quoted
from pitbook_domain.money import Money, sum_by_currency
from pitbook_domain.round.view import write_time

# How many rounds an answer spells out, and how many an amendment keeps for its approver.
ROUNDS_ANSWERED = 10_000
ROUNDS_KEPT = 100
# Up to this many rounds are amended in the approval itself. A worker does a larger amendment.
ROUNDS_AT_APPROVAL = 500


def preview(
    book: Book,
    request: Request,
    lang: str = "en",
    *,
    rounds_shown: int = ROUNDS_ANSWERED,
    with_counts: bool = True,
) -> AmendmentPreview:
    """A dry run. It stores nothing."""
    with book.snapshot() as connection:
        plan = plan_of(book, connection, request)
        seen = preview_of(
            book, connection, plan, rounds_shown=rounds_shown, with_counts=with_counts
        )
        unit = read_unit(connection, plan.stream)
    return describe_preview(seen, plan.stream, unit, plan.left_open, lang)


def propose(
    book: Book, by: str, request: Request, lang: str = "en", *, rounds_shown: int = ROUNDS_ANSWERED
) -> PreviewedAmendment:
    reason = checked_reason(request.reason)
    with book.snapshot() as connection:
        plan = plan_of(book, connection, request)
        if request.dispute:
            check_dispute(connection, request.dispute, plan)
        twins.check_not_in_book(book, connection, plan, request.dispute)
        twins.check_not_proposed(book, connection, plan, request.dispute)
        seen = preview_of(book, connection, plan, rounds_shown=max(rounds_shown, ROUNDS_KEPT))
        unit = read_unit(connection, plan.stream)
    others = sum_by_currency(Money(own.total.difference, u) for u, own in seen.impact.others)
    with book.transaction() as connection:
        proposal = events.AmendmentProposed(
            target=request.stream,
            round=request.round,
            start=write_time(request.start) if request.start else None,
            end=write_time(request.end) if request.end else None,
            shoe=request.shoe,
            dispute=request.dispute,
            changes=request.changes,
            currency=plan.currency,
            difference=unit.write(seen.impact.total.difference) if unit else None,
            other_differences={code: str(money) for code, money in others.items()} or UNSET,
            rounds=seen.impact.total.rounds,
            left_open=plan.left_open,
            days=sorted(seen.days),
            reason=blobs.put_text(connection, "reason", reason),
            plan=store(connection, plan),
            preview=store(connection, seen.cut_to(ROUNDS_KEPT)),
        )
        publish_event(book, by, proposal, plan.amendment)
        amendment = _note(book, by, events.ProposalNoted, plan.amendment)
    return {**amendment, **describe_preview(seen, plan.stream, unit, plan.left_open, lang)}


def approve(book: Book, by: str, amendment_id: str) -> AmendmentAnswer:
    with book.transaction() as connection:
        amendment = _hold_undecided(connection, amendment_id, by)
        plan = load(connection, amendment.proposal.plan, Plan)
        heads = lock(connection, [plan.stream])
        head = heads[plan.stream]
        _check_fresh(book, connection, amendment, plan)
        check_applied(connection, plan.stream, plan.rounds or None)
        effects = Effects(connection, plan, head.seq + 1, head.now, book.calendar)
        if effects.outside:
            append_events(book, by, [effects.outside], heads)
        approved = events.AmendmentApproved(head.seq + 1)
        publish_event(book, by, approved, amendment_id)
        amendment.follow(approved, by)
        if amendment.proposal.rounds <= ROUNDS_AT_APPROVAL:
            on_rounds = effects.on_rounds()
            applying.apply_next(book, amendment, on_rounds, len(on_rounds))
        else:
            book.nudge(applying.JOB)
        return _note(book, by, events.ApprovalNoted, amendment_id)


def reject(book: Book, by: str, amendment_id: str, reason: str | None = None) -> AmendmentAnswer:
    with book.transaction() as connection:
        _hold_undecided(connection, amendment_id, by)
        digest = blobs.put_text(connection, "reason", checked_reason(reason)) if reason else None
        publish_event(book, by, events.AmendmentRejected(digest), amendment_id)
        return _note(book, by, events.RejectionNoted, amendment_id)


def withdraw(book: Book, by: str, amendment_id: str) -> AmendmentAnswer:
    with book.transaction() as connection:
        _hold_undecided(connection, amendment_id, by, check_may_withdraw)
        publish_event(book, by, events.AmendmentWithdrawn(), amendment_id)
        return _note(book, by, events.WithdrawalNoted, amendment_id)


def why_stale(book: Book, amendment_id: str) -> str | None:
    """Why one that awaits approval could not be approved as the book now stands."""
    with book.snapshot() as connection:
        amendment = read_amendment(connection, amendment_id)
        if amendment.decision is None:
            plan = load(connection, amendment.proposal.plan, Plan)
            try:
                _check_fresh(book, connection, amendment, plan)
            except ConflictError as error:
                return error.detail
    return None


def _check_fresh(book: Book, connection: Connection, amendment: Amendment, plan: Plan) -> None:
    _check_unchanged(connection, plan, settles_rounds=amendment.proposal.rounds > 0)
    twins.check_not_in_book(book, connection, plan, amendment.proposal.dispute)


def _hold_undecided(
    connection: Connection,
    amendment_id: str,
    by: str,
    check: Callable[[str, str, Decision | None], None] = check_may_decide,
) -> Amendment:
    amendment = hold_amendment(connection, amendment_id)
    try:
        check(by, amendment.proposed_by, amendment.decision)
    except (OwnProposalError, OthersProposalError) as error:
        raise ForbiddenError(error.message) from None
    except AlreadyDecidedError as error:
        raise ConflictError(error.message) from None
    return amendment


def _check_unchanged(connection: Connection, plan: Plan, *, settles_rounds: bool) -> None:
    """What is approved must be what was previewed."""
    if plan.rounds:
        gained = topics_between(connection, plan.stream, plan.basis, END)
        rounds = [*plan.rounds, *([plan.separation.round] if plan.separation else [])]
        if found := [round for round in rounds if round in gained]:
            raise ConflictError(
                Message(
                    "Round {round} has gained an event since this amendment was proposed. "
                    "Reject it, and propose it again.",
                    round=quoted(found[0]),
                )
            )
        return
    records = read_types(connection, plan.stream, [AMENDED], after=plan.basis)
    for _, since in events_among(records, TableAmended):
        if settles_rounds or named_by(since.changes) & named_by(plan.changes):
            raise ConflictError(
                Message(
                    "Amendment {other} has been approved here since this amendment was proposed. "
                    "Reject it, and propose it again.",
                    other=since.id,
                )
            )


def _note(
    book: Book, by: str, kind: type[events.AmendmentNoted], amendment_id: str
) -> AmendmentAnswer:
    """Note it in the staff's trail, and give the amendment as it now stands."""
    amendment = queries.get(book, amendment_id)
    table, cage, round = amendment["table"], amendment["cage"], amendment["round"]
    publish_event(book, by, kind(amendment_id, table or UNSET, cage or UNSET, round or UNSET))
    return amendment
