"""A dispute's history as the API gives it."""

from collections.abc import Mapping

from pitbook.disputes.answers import (
    Attachment,
    DisputeHistory,
    EarlierResolution,
    EarlierRound,
    Goodwill,
    GoodwillPayout,
)
from pitbook.disputes.history import Grant, History
from pitbook.log.blobs import read_salts, read_texts
from pitbook.log.database import Connection
from pitbook_domain.money import Money
from pitbook_domain.round.view import write_time


def describe_history(connection: Connection, history: History, zero: Money) -> DisputeHistory:
    undone = [(each, *each.reopened) for each in history.resolutions if each.reopened]
    digests = [grant.reason_digest for grant in history.grants]
    digests += [attached.file_name for attached, _ in history.attachments]
    digests += [digest for each, _, why in undone for digest in (each.event.reason, why)]
    texts = read_texts(connection, digests)
    salts = read_salts(connection, [attached.file for attached, _ in history.attachments])
    return DisputeHistory(
        earlier_rounds=[
            EarlierRound(table=was.table, round=was.round, changed_by=by, changed_at=write_time(at))
            for was, (by, at) in history.earlier
        ],
        earlier_resolutions=[
            EarlierResolution(
                outcome=each.event.outcome,
                fault=each.event.fault,
                reason=texts.get(each.event.reason),
                resolved_by=each.made.by,
                resolved_at=write_time(each.made.at),
                reopened_by=reopened.by,
                reopened_at=write_time(reopened.at),
                reopened_because=texts.get(why),
            )
            for each, reopened, why in undone
        ],
        attachments=[
            Attachment(
                number=number,
                file_name=texts.get(attached.file_name),
                size=attached.size,
                digest=attached.file,
                redacted=salts.get(attached.file) is None,
                by=by,
                at=write_time(at),
            )
            for number, (attached, (by, at)) in enumerate(history.attachments, 1)
        ],
        goodwill=[_describe_grant(grant, texts) for grant in history.grants],
        goodwill_payouts=[
            GoodwillPayout(amount=str(paid), currency=paid.unit.code, by=by, at=write_time(at))
            for paid, (by, at) in history.payouts
        ],
        goodwill_due=str(history.due(zero)),
    )


def _describe_grant(grant: Grant, texts: Mapping[str, str]) -> Goodwill:
    return Goodwill(
        number=grant.number,
        status=grant.status,
        amount=str(grant.amount),
        currency=grant.amount.unit.code,
        reason=texts.get(grant.reason_digest),
        proposed_by=grant.proposed.by,
        proposed_at=write_time(grant.proposed.at),
        decided_by=grant.decided.by if grant.decided else None,
        decided_at=write_time(grant.decided.at) if grant.decided else None,
    )
