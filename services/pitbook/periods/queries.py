"""Reading a month: its figures, what blocks it, and what was done to it."""

from typing import Any, NamedTuple

from pitbook.compliance.document.cells import report_words
from pitbook.compliance.document.section import Row
from pitbook.ledger.of_period import first_day
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.periods import compiling, layout
from pitbook.periods.adjustments import adjustments_of
from pitbook.periods.answers import (
    PeriodAnswer,
    PeriodBlocker,
    PeriodClosing,
    PeriodProposal,
    PeriodStep,
)
from pitbook.periods.blockers import Blocker
from pitbook.periods.compiling import Draft
from pitbook.periods.events import ClosingProposed, ReopeningProposed
from pitbook.periods.state import Closing, Period, Periods
from pitbook.players.settling import let_all_settle
from pitbook.words import ENGLISH
from pitbook_domain.months import Month
from pitbook_domain.round.view import write_time

# Beyond these, only the months to which something was done are listed.
MONTHS_LISTED = 120


class Reading(NamedTuple):
    period: Period
    draft: Draft
    # The one whose figures these are.
    closing: Closing | None

    @property
    def is_stale(self) -> bool:
        """Whether a proposal to close was made on other figures."""
        proposed = self.period.proposal.event if self.period.proposal else None
        if self.closing or not isinstance(proposed, ClosingProposed):
            return False
        return proposed.fingerprint != self.draft.fingerprint


def read(book: Book, month: Month, number: int | None = None) -> Reading:
    """As that closing has it or, with no number, as the month now stands."""
    with book.connection() as connection:
        period = Periods(connection)[month]
        if closing := period.numbered(number):
            return Reading(period, compiling.as_closed(connection, closing), closing)
    let_all_settle(book)
    with book.snapshot() as connection:
        periods = Periods(connection)
        period = periods[month]
        if period.closing:
            return Reading(period, compiling.as_closed(connection, period.closing), period.closing)
        return Reading(period, compiling.draft_of(book, connection, periods, month), None)


def get(book: Book, month: Month, number: int | None = None, lang: str = ENGLISH) -> PeriodAnswer:
    return describe(read(book, month, number), lang)


def list_periods(book: Book) -> list[Period]:
    """From the present month back to the book's first."""
    with book.connection() as connection:
        periods, began = Periods(connection), first_day(connection)
    months = [Month.of(compiling.today(book))]
    while began and months[-1] > Month.of(began) and len(months) < MONTHS_LISTED:
        months.append(months[-1].before)
    return [periods[month] for month in sorted({*months, *periods.months}, reverse=True)]


def later_adjustments(book: Book, month: Month) -> dict[Month, list[Row]]:
    """What has reached a closed month since, by the month that takes it."""
    with book.snapshot() as connection:
        closed = Periods(connection).closed
        found = adjustments_of(connection, book.calendar, closed, *({month} & closed.keys()))
    return {
        taker: compiling.adjustment_rows([each for each in found if each.taken_by == taker])
        for taker in sorted({each.taken_by for each in found})
    }


def history(book: Book, month: Month) -> list[PeriodStep]:
    with book.connection() as connection:
        steps = Periods(connection)[month].steps
        digests = [e.reason_digest for e, _, _ in steps if isinstance(e, ReopeningProposed)]
        reasons = read_texts(connection, digests)
    return [
        {
            "action": event.type,
            "by": by,
            "at": write_time(at),
            "closing": event.details.get("closing"),
            "reason": reasons.get(event.details.get("reason_digest", "")),
        }
        for event, by, at in steps
    ]


def describe(reading: Reading, lang: str = ENGLISH) -> PeriodAnswer:
    period, draft, closing = reading
    rows: dict[str, Any] = draft.summary.rows
    return {
        "month": str(period.month),
        "first_day": period.month.first_day.isoformat(),
        "last_day": period.month.last_day.isoformat(),
        "status": period.status,
        "closing": closing.event.closing if closing else None,
        "summary": layout.answer(rows, report_words(lang)),
        "blockers": [describe_blocker(blocker, lang) for blocker in draft.blockers],
        "totals": rows["totals"],
        "tables": rows["tables"],
        "days": rows["days"],
        "prior_period_adjustments": rows["prior_period_adjustments"],
        "proposal": _describe_proposal(reading),
        "closings": [_describe_closing(each, period) for each in period.closings],
    }


def describe_blocker(blocker: Blocker, lang: str = ENGLISH) -> PeriodBlocker:
    return {
        "code": blocker.code,
        "message": report_words(lang).say(blocker.message),
        "day": blocker.day.isoformat() if blocker.day else None,
        "table": blocker.table,
        "id": blocker.id,
    }


def _describe_proposal(reading: Reading) -> PeriodProposal | None:
    if (proposal := reading.period.proposal) is None:
        return None
    return {
        "to": "reopen" if reading.period.closing else "close",
        "by": proposal.by,
        "at": write_time(proposal.at),
        "stale": reading.is_stale,
    }


def _describe_closing(closing: Closing, period: Period) -> PeriodClosing:
    return {
        "closing": closing.event.closing,
        "proposed_by": closing.event.proposed_by,
        "approved_by": closing.approved_by,
        "at": write_time(closing.at),
        "stands": closing == period.closing,
        "win": closing.event.wins,
        "sha256": closing.event.bundle_sha256,
    }
