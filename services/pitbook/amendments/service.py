"""Previewing, proposing, approving and rejecting an amendment."""

from typing import Any, cast

from pitbook.access.trail import note
from pitbook.amendments import applying, queries, record
from pitbook.amendments.effects import Effects
from pitbook.amendments.outside import AMENDED
from pitbook.amendments.papers import file_paper, read_paper
from pitbook.amendments.plans import Plan, plan_of
from pitbook.amendments.previews import preview_of
from pitbook.amendments.record import AMENDMENTS, Amendment, hold_amendment
from pitbook.amendments.request import Request, checked_reason
from pitbook.amendments.shown import Json, show_preview
from pitbook.errors import ConflictError, ForbiddenError, InvalidError
from pitbook.log import blobs
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish
from pitbook.log.reading import read_topics, read_types
from pitbook.recording.service import append_events
from pitbook.rounds.dossiers import events_of
from pitbook_domain.book_events import TableAmended
from pitbook_domain.corrections import named_by
from pitbook_domain.errors import quoted
from pitbook_domain.money import write_amount
from pitbook_domain.round.view import write_time

# How many rounds an answer spells out, and how many an amendment keeps for its approver.
ROUNDS_ANSWERED = 10_000
ROUNDS_KEPT = 100
# Up to this many rounds are amended in the approval itself. A worker does a larger amendment.
ROUNDS_AT_APPROVAL = 500

_DISPUTES = "disputes"
_GAINED = "SELECT topic FROM events WHERE stream = %s AND seq > %s AND topic = ANY(%s) LIMIT 1"
_STILL_APPLYING = "SELECT id FROM amendments WHERE is_applying AND target = %s"


def preview(
    book: Book,
    request: Request,
    lang: str = "en",
    *,
    rounds_shown: int = ROUNDS_ANSWERED,
    with_counts: bool = True,
) -> Json:
    """A dry run. It stores nothing."""
    with book.snapshot() as connection:
        plan = plan_of(book, connection, request)
        seen = preview_of(
            book, connection, plan, rounds_shown=rounds_shown, with_counts=with_counts
        )
    return show_preview(seen, plan.stream, plan.currency, plan.left_open, lang)


def propose(
    book: Book, by: str, request: Request, lang: str = "en", *, rounds_shown: int = ROUNDS_ANSWERED
) -> Json:
    reason = checked_reason(request.reason)
    with book.snapshot() as connection:
        plan = plan_of(book, connection, request)
        if request.dispute and not read_topics(connection, _DISPUTES, [request.dispute]):
            raise InvalidError(f"There is no dispute {quoted(request.dispute)}.", "dispute")
        seen = preview_of(book, connection, plan, rounds_shown=max(rounds_shown, ROUNDS_KEPT))
    total = seen.impact.total
    with book.transaction() as connection:
        proposal = {
            **_as_asked(request),
            "currency": plan.currency,
            "rounds": total.rounds,
            "left_open": plan.left_open,
            "difference": plan.currency and write_amount(total.difference, plan.currency),
            "days": sorted(seen.days),
            "reason": blobs.put_text(connection, "reason", reason),
            "plan": file_paper(connection, plan),
            "preview": file_paper(connection, seen.cut_to(ROUNDS_KEPT)),
        }
        publish(book, AMENDMENTS, by, record.PROPOSED, proposal, plan.amendment)
        amendment = queries.get(book, plan.amendment)
        _note(book, by, record.PROPOSED, amendment)
    return amendment | show_preview(seen, plan.stream, plan.currency, plan.left_open, lang)


def approve(book: Book, by: str, amendment_id: str) -> Json:
    with book.transaction() as connection:
        amendment = _hold_undecided(connection, amendment_id, by)
        proposal = amendment.facts[record.PROPOSED]
        plan = read_paper(connection, proposal["plan"], Plan)
        heads = lock(connection, [plan.stream])
        head = heads[plan.stream]
        _check_fresh(connection, plan, settles_rounds=proposal["rounds"] > 0)
        effects = Effects(connection, plan, head.seq + 1, head.now, book.calendar)
        if effects.outside:
            append_events(book, by, [effects.outside], heads)
        publish(book, AMENDMENTS, by, record.APPROVED, {"seq": head.seq + 1}, amendment_id)
        if proposal["rounds"] <= ROUNDS_AT_APPROVAL:
            amendment.senders[record.APPROVED] = by
            events = effects.on_rounds()
            applying.apply_next(book, amendment, events, len(events))
        else:
            book.nudge(applying.JOB)
        return _note(book, by, record.APPROVED, queries.get(book, amendment_id))


def reject(book: Book, by: str, amendment_id: str, reason: str | None = None) -> Json:
    with book.transaction() as connection:
        _hold_undecided(connection, amendment_id, by)
        digest = blobs.put_text(connection, "reason", checked_reason(reason)) if reason else None
        publish(book, AMENDMENTS, by, record.REJECTED, {"reason": digest}, amendment_id)
        return _note(book, by, record.REJECTED, queries.get(book, amendment_id))


def _as_asked(request: Request) -> dict[str, Any]:
    return {
        "target": request.stream,
        "round": request.round,
        "from": request.start and write_time(request.start),
        "to": request.end and write_time(request.end),
        "shoe": request.shoe,
        "dispute": request.dispute,
        "changes": request.changes,
    }


def _hold_undecided(connection: Connection, amendment_id: str, by: str) -> Amendment:
    amendment = hold_amendment(connection, amendment_id)
    if amendment.senders[record.PROPOSED] == by:
        raise ForbiddenError("You proposed this amendment, so another operator must decide it.")
    for kind, done in ((record.APPROVED, "approved"), (record.REJECTED, "rejected")):
        if kind in amendment.senders:
            raise ConflictError(f"{amendment.senders[kind]} has already {done} this amendment.")
    return amendment


def _check_fresh(connection: Connection, plan: Plan, *, settles_rounds: bool) -> None:
    """What is approved must be what was previewed."""
    again = "since this amendment was proposed. Reject it, and propose it again."
    if plan.rounds:
        gained = connection.execute(_GAINED, (plan.stream, plan.basis, plan.rounds), prepare=False)
        if found := gained.fetchone():
            raise ConflictError(f"Round {quoted(found[0])} has gained an event {again}")
        return
    for since in events_of(read_types(connection, plan.stream, [AMENDED], after=plan.basis)):
        changes = cast("TableAmended", since).changes
        if settles_rounds or named_by(changes) & named_by(plan.changes):
            raise ConflictError(f"Amendment {since.id} has been approved here {again}")
    if other := connection.execute(_STILL_APPLYING, (plan.stream,)).fetchone():
        raise ConflictError(f"Amendment {other[0]} is still being applied here. Try again shortly.")


def _note(book: Book, by: str, action: str, amendment: Json) -> Json:
    where = {name: amendment[name] for name in ("table", "cage", "round") if amendment[name]}
    note(book, by, action, amendment=amendment["id"], **where)
    return amendment
