"""Requests and answers of the routes for reports, the audit log and redaction."""

from collections.abc import Callable
from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema
from marshmallow.validate import OneOf, Range

from pitbook.compliance.document.sections import HEAD, SECTIONS, Kind, Section
from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.compliance.formats.sheets import SHEETS
from pitbook.compliance.queries import STATES
from pitbook.compliance.redaction import HOLDERS, MAX_REASON
from pitbook.web.fields import Amount, Day, Language, Moment, Text
from pitbook.web.paging import PageQuery

_FIELDS: dict[Kind, Callable[..., fields.Field[Any]]] = {
    "text": fields.String,
    "integer": fields.Integer,
    "amount": Amount,
    "ratio": fields.Float,
    "day": fields.Date,
    "moment": fields.DateTime,
    "flag": fields.Boolean,
    "facts": fields.Dict,
}


def _fields_of(section: Section) -> dict[str, Any]:
    return {name: _FIELDS[kind](allow_none=True) for name, kind in section.columns.items()}


def _rows_of(section: Section) -> fields.Field[Any]:
    name = f"Report{section.name.title().replace('_', '')}Row"
    return fields.List(fields.Nested(Schema.from_dict(_fields_of(section), name=name)))


DailyReportSchema = Schema.from_dict(
    _fields_of(HEAD)
    | {"large_cash_tenders": fields.List(fields.String())}
    | {name: _rows_of(section) for name, section in SECTIONS.items()},
    name="DailyReport",
)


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
    pass


class ReportDaySchema(Schema):
    day = fields.Date()
    state = fields.String(validate=OneOf(STATES))
    version = fields.Integer(allow_none=True)
    stale = fields.Boolean()
    failure = fields.String(allow_none=True)


class ReportVersionSchema(Schema):
    day = fields.Date()
    version = fields.Integer()
    issued_at = fields.DateTime()
    issued_by = fields.String()
    complete = fields.Boolean(metadata={"description": "Whether the gaming day had ended."})
    stale = fields.Boolean()
    superseded = fields.Boolean()
    win = fields.Dict(values=Amount(), metadata={"description": "By currency."})
    sha256 = fields.String(metadata={"description": "Of the signed ZIP."})


class ReportVersionsSchema(ReportDaySchema):
    items = fields.List(fields.Nested(ReportVersionSchema))
    next = fields.String(allow_none=True)


class AuditLogQuery(PageQuery):
    action = Text()
    user = Text()
    since = Moment(data_key="from")
    until = Moment(data_key="to")
    order = fields.String(load_default="newest", validate=OneOf(("newest", "oldest")))


class AuditEntrySchema(Schema):
    seq = fields.Integer()
    at = fields.DateTime()
    user = fields.String()
    action = fields.String()
    details = fields.Dict()


class NewRedactionSchema(Schema):
    """One text or upload by its `digest`, or all that a dispute or the like holds."""

    digest = Text()
    dispute = Text()
    amendment = Text()
    reconciliation = Text()
    alert = Text()
    reason = Text(MAX_REASON)

    @validates_schema
    def _names_one_thing(self, values: dict[str, str], **_: Any) -> None:
        if len(values.keys() - {"reason"}) != 1:
            raise ValidationError(f"Give exactly one of digest, {', '.join(HOLDERS)}.")


class RedactionSchema(Schema):
    redacted = fields.List(fields.String(), metadata={"description": "The digests now blanked."})
