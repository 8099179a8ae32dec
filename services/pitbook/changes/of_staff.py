"""The changes that events of staff and jobs make. A new one is one more entry in `_TOLD`."""

from collections.abc import Callable, Sequence
from typing import Any

from pitbook.alerts.events import AlertRaised
from pitbook.amendments.events import AmendmentApproved, AmendmentProposed
from pitbook.cashier.reconciliation.events import ReconciliationDone
from pitbook.changes.announcing import announce
from pitbook.changes.answers import ChangeData, ChangeType
from pitbook.compliance.events import ReportIssued
from pitbook.disputes.events import DisputeEvent, DisputeOpened, DisputeResolved
from pitbook.disputes.queries import of_day as disputes_of_day
from pitbook.log.database import Connection
from pitbook.log.projector import Batch
from pitbook.log.publishing import S, events_among
from pitbook.log.reading import read_topics
from pitbook.log.records import Record
from pitbook.periods.events import PeriodClosed
from pitbook_domain.catalogue import StaffEvent, decode, kind_in
from pitbook_domain.streams import TABLE, name_of

_Tell = Callable[[Connection, Record, Any], ChangeData]


def announce_staff(connection: Connection, batches: Sequence[Batch]) -> None:
    for record in (record for batch in batches if not batch.is_replay for record in batch.records):
        kind = kind_in(record.stream, record.type)
        if kind in _TOLD:
            name, tell = _TOLD[kind]
            data = tell(connection, record, decode(record.body, kind))
            announce(connection, [(name, {"id": record.topic or "", **data})])


def _first_of_topic(connection: Connection, record: Record, kind: type[S]) -> S:
    records = read_topics(connection, record.stream, [record.topic or ""])
    return next(event for _, event in events_among(records, kind))


def _dispute(connection: Connection, record: Record, _event: DisputeEvent) -> ChangeData:
    """As it stands now, since it may have been tied to another round after it was opened."""
    day = _first_of_topic(connection, record, DisputeOpened).opened_day
    (facts,) = (each for each in disputes_of_day(connection, day) if each["id"] == record.topic)
    return {
        "table": facts["table"],
        "round": facts["round"],
        "box": facts["box"],
        "currency": facts["currency"],
        "amount": facts["amount"],
        "outcome": facts["outcome"],
    }


def _amendment(connection: Connection, record: Record, _event: AmendmentApproved) -> ChangeData:
    proposed = _first_of_topic(connection, record, AmendmentProposed)
    name = name_of(proposed.target)
    place: ChangeData = {"table": name} if proposed.target.startswith(TABLE) else {"cage": name}
    return {
        **place,
        "round": proposed.round,
        "dispute": proposed.dispute,
        "rounds": proposed.rounds,
        "differences": {money.unit.code: str(money) for money in proposed.differences},
    }


def _reconciliation(
    _connection: Connection, _record: Record, done: ReconciliationDone
) -> ChangeData:
    if (outcome := done.outcome) is None:
        return {}
    return {
        "rows": outcome.rows,
        "matched": outcome.matched,
        "breaks": outcome.breaks,
        "differences": {total.currency: total.difference for total in outcome.totals},
    }


def _report(_connection: Connection, _record: Record, issued: ReportIssued) -> ChangeData:
    return {
        "day": issued.day.isoformat(),
        "version": issued.version,
        "complete": issued.complete,
        "win": issued.wins,
    }


def _alert(_connection: Connection, _record: Record, raised: AlertRaised) -> ChangeData:
    alert = raised.alert
    return {"kind": alert.kind, "table": alert.table, "dealer": alert.dealer}


def _period(_connection: Connection, _record: Record, closed: PeriodClosed) -> ChangeData:
    return {"id": closed.month, "version": closed.closing, "win": closed.wins}


_TOLD: dict[type[StaffEvent], tuple[ChangeType, _Tell]] = {
    DisputeOpened: ("dispute.opened", _dispute),
    DisputeResolved: ("dispute.resolved", _dispute),
    AmendmentApproved: ("amendment.approved", _amendment),
    ReconciliationDone: ("reconciliation.done", _reconciliation),
    ReportIssued: ("report.issued", _report),
    AlertRaised: ("alert.raised", _alert),
    PeriodClosed: ("period.closed", _period),
}
STREAMS = tuple(dict.fromkeys(kind.STREAMS[0] for kind in _TOLD))
