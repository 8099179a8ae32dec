"""Requests to the routes for months and the journal."""

from marshmallow import Schema, fields
from marshmallow.validate import OneOf, Range

from pitbook.amendments.request import MAX_REASON
from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.periods import journal
from pitbook.periods.sections import SHEETS
from pitbook.web.fields import Day, Language, Text


class PeriodQuery(Schema):
    format = fields.String(load_default="json", validate=OneOf(list(MEDIA_TYPES)))
    section = fields.String(
        load_default=None,
        validate=OneOf(list(SHEETS)),
        metadata={"description": "For CSV; totals by default."},
    )
    lang = Language()
    closing = fields.Integer(
        load_default=None,
        validate=Range(min=1),
        metadata={"description": "An earlier closing, of a month that was reopened."},
    )


class MonthReopeningSchema(Schema):
    reason = Text(MAX_REASON, required=True)


class LateEntrySchema(Schema):
    reason = Text(MAX_REASON, required=True)
    event = fields.Dict(required=True, metadata={"description": "As `POST /events` takes it."})


class JournalQuery(Schema):
    first = Day(required=True, data_key="from")
    last = Day(required=True, data_key="to", metadata={"description": "Included."})
    format = fields.String(load_default="json", validate=OneOf(list(journal.MEDIA_TYPES)))
    dated_by = fields.String(
        data_key="by",
        load_default="day",
        validate=OneOf(journal.DATINGS),
        metadata={"description": "The day that the money belongs to, or that it moved on."},
    )
    lang = Language()


class NewAccountMapSchema(Schema):
    accounts = fields.Dict(keys=fields.String(), values=fields.String(), required=True)
