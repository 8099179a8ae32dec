"""What requests about alerts may say."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.alerts.raised import MAX_REASON, STATUSES
from pitbook.web.fields import Day, Language, Text
from pitbook.web.paging import PageQuery
from pitbook_domain.alerts.alert import AlertKind


class AlertQuery(Schema):
    lang = Language()


class AlertsQuery(PageQuery, AlertQuery):
    status = fields.String(validate=OneOf(STATUSES))
    kind = fields.String(validate=OneOf(get_args(AlertKind)))
    table = Text()
    dealer = Text()
    player = Text()
    day = Day(metadata={"description": "Alerts whose evidence overlaps this gaming day."})


class AlertDecisionSchema(Schema):
    reason = Text(MAX_REASON, required=True)
