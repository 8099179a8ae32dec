"""The shapes of alerts in requests and answers."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.alerts.alert import MAX_REASON, STATUSES
from pitbook.web.fields import Amount, Day, Language, Moment, Text
from pitbook.web.paging import PageQuery
from pitbook_domain.watch.lead import LeadKind


class AlertQuery(Schema):
    lang = Language()


class AlertsQuery(PageQuery, AlertQuery):
    status = fields.String(validate=OneOf(STATUSES))
    kind = fields.String(validate=OneOf(get_args(LeadKind)))
    table = Text()
    dealer = Text()
    player = Text()
    day = Day(metadata={"description": "Alerts whose evidence overlaps this gaming day."})


class AlertDecisionSchema(Schema):
    reason = Text(MAX_REASON, required=True)


class AlertAmountSchema(Schema):
    currency = fields.String()
    amount = Amount()


class AlertSchema(Schema):
    id = fields.String()
    kind = fields.String(validate=OneOf(get_args(LeadKind)))
    topic = fields.String(allow_none=True, metadata={"description": "The rank, card or rule."})
    table = fields.String(allow_none=True)
    dealer = fields.String(allow_none=True)
    player = fields.String(allow_none=True)
    start = Moment(data_key="from")
    to = Moment()
    message = fields.String()
    seen = fields.Integer(metadata={"description": "How often it happened."})
    trials = fields.Integer(metadata={"description": "In how many cards, rounds or counts."})
    amounts = fields.List(fields.Nested(AlertAmountSchema))
    rounds = fields.String(metadata={"description": "The request that lists its rounds."})
    status = fields.String(validate=OneOf(STATUSES))
    raised_at = Moment()
    decided_by = fields.String(allow_none=True)
    decided_at = Moment(allow_none=True)
    reason = fields.String(allow_none=True, metadata={"description": "Null once redacted."})
    reason_digest = fields.String(allow_none=True)
