"""Requests to the routes for reports, the audit log and redaction."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema
from marshmallow.validate import OneOf, Range

from pitbook.compliance.document.ranges import RANGE_SHEETS
from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.compliance.redaction import HOLDERS, MAX_REASON
from pitbook.compliance.sections import SHEETS
from pitbook.web.fields import Day, Language, Text, Time
from pitbook.web.paging import PageQuery


class _FormQuery(Schema):
    format = fields.String(load_default="json", validate=OneOf(list(MEDIA_TYPES)))
    section = fields.String(
        validate=OneOf(list(SHEETS)), metadata={"description": "For CSV; totals by default."}
    )
    lang = Language()


class ReportQuery(_FormQuery):
    version = fields.Integer(load_default=None, validate=Range(min=1))


class ReportDaysQuery(Schema):
    first = Day(required=True, data_key="from")
    last = Day(required=True, data_key="to", metadata={"description": "Included."})


class ReportRangeQuery(_FormQuery, ReportDaysQuery):
    section = fields.String(
        validate=OneOf(list(RANGE_SHEETS)), metadata={"description": "For CSV; totals by default."}
    )


class AuditLogQuery(PageQuery):
    action = Text()
    user = Text()
    since = Time(data_key="from")
    until = Time(data_key="to")
    order = fields.String(load_default="newest", validate=OneOf(("newest", "oldest")))


class NewRedactionSchema(Schema):
    """One text or upload by its `digest`, or all that a dispute or the like holds."""

    digest = Text()
    dispute = Text()
    amendment = Text()
    reconciliation = Text()
    alert = Text()
    player = Text()
    reason = Text(MAX_REASON)

    @validates_schema
    def _names_one_thing(self, values: dict[str, str], **_: Any) -> None:
        if len(values.keys() - {"reason"}) != 1:
            raise ValidationError(f"Give exactly one of digest, {', '.join(HOLDERS)}, player.")
