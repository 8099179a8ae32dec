"""The shapes of reconciliations and breaks in requests and answers."""

from typing import Any, get_args

from marshmallow import Schema, fields
from marshmallow.validate import Length, OneOf

from pitbook.cashier.reconciliation.model import DEFAULT_SOURCE, Status
from pitbook.cashier.reconciliation.service import MAX_REASON_CHARACTERS, MAX_SOURCE_CHARACTERS
from pitbook.files.options import DECIMALS, DELIMITERS, HELP
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE
from pitbook.web.fields import Amount, Day, Language, Moment, Text
from pitbook.web.paging import PageQuery
from pitbook.web.problems import FaultSchema
from pitbook_domain.matching import KINDS

_FILE = {"type": "string", "format": "binary"}
_ROW = {
    "type": "object",
    "required": ["round", "amount"],
    "properties": {
        **{
            name: {"type": "string"}
            for name in ("table", "round", "player", "reference", "currency")
        },
        "box": {"type": "integer"},
        "amount": {"type": ["string", "number"], "description": "Stake included."},
    },
}
STATEMENT_BODY = {
    "required": True,
    "description": "The content decides the format, whatever the Content-Type says.",
    "content": {
        "application/json": {"schema": {"type": "array", "items": _ROW}},
        CSV_TYPE: {"schema": _FILE},
        XLSX_TYPE: {"schema": _FILE},
        "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE}}},
    },
}
STATEMENT_FILE = {
    200: {"description": "The file.", "content": {"application/octet-stream": {"schema": _FILE}}}
}
BREAKS_FILES = {200: {"content": {CSV_TYPE: {"schema": _FILE}, XLSX_TYPE: {"schema": _FILE}}}}


def _said(description: str) -> dict[str, Any]:
    return {"metadata": {"description": description}}


class StatementQuery(Schema):
    day = Day(required=True)
    table = Text(**_said("Reconcile this table alone."))
    source = Text(MAX_SOURCE_CHARACTERS, load_default=DEFAULT_SOURCE, **_said("Who paid."))
    decimal = fields.String(validate=OneOf(DECIMALS), **_said(HELP["decimal"]))
    delimiter = fields.String(validate=OneOf(DELIMITERS), **_said(HELP["delimiter"]))
    encoding = Text(**_said(HELP["encoding"]))
    sheet = Text(**_said(HELP["sheet"]))
    column = fields.List(Text(256), validate=Length(max=32), **_said(HELP["column"]))
    ignore_column = fields.List(Text(256), validate=Length(max=32), **_said(HELP["ignore_column"]))


class ReconciliationsQuery(PageQuery):
    day = Day()
    table = Text()
    source = Text()
    status = fields.String(validate=OneOf(get_args(Status)))


class BreaksQuery(PageQuery):
    kind = fields.String(validate=OneOf(KINDS))
    resolved = fields.Boolean()
    format = fields.String(
        load_default="json",
        validate=OneOf(("json", "csv", "xlsx")),
        **_said("A file holds every break, without pages."),
    )
    lang = Language()


class BreakResolutionBody(Schema):
    reason = Text(MAX_REASON_CHARACTERS, required=True)
    amendment = Text(load_default=None)


class BreakResolutionSchema(Schema):
    reason = fields.String(allow_none=True, **_said("Null once redacted."))
    amendment = fields.String(allow_none=True)
    by = fields.String()
    at = Moment()


class _AboutABetSchema(Schema):
    table = fields.String()
    round = fields.String()
    box = fields.Integer(allow_none=True)
    player = fields.String(allow_none=True)
    currency = fields.String()


class StatementRowSchema(_AboutABetSchema):
    row = fields.Integer()
    reference = fields.String(allow_none=True)
    amount = Amount()


class StatementTotalSchema(Schema):
    currency = fields.String()
    expected = Amount()
    stated = Amount()
    difference = Amount(**_said("Stated less expected."))


class BreakSchema(_AboutABetSchema, StatementTotalSchema):
    number = fields.Integer()
    kind = fields.String(validate=OneOf(KINDS))
    rows = fields.List(fields.Integer(), **_said("Numbered as a spreadsheet shows them."))
    statement = fields.List(fields.Nested(StatementRowSchema), **_said("Those rows, as read."))
    resolution = fields.Nested(BreakResolutionSchema, allow_none=True)


class BookedTotalSchema(Schema):
    currency = fields.String()
    amount = Amount()


class BookingSchema(Schema):
    status = fields.String(validate=OneOf(("running", "done", "stopped")))
    by = fields.String()
    at = Moment()
    payouts = fields.Integer()
    skipped = fields.Integer(**_said("Bets that were no longer decided, or no longer there."))
    totals = fields.List(fields.Nested(BookedTotalSchema))


class PassedOverSchema(Schema):
    row = fields.Integer()
    why = fields.String(validate=OneOf(("title", "empty", "header", "total", "note")))
    text = fields.String()


class ReadingSchema(Schema):
    format = fields.String()
    encoding = fields.String(allow_none=True)
    delimiter = fields.String(allow_none=True)
    sheet = fields.String(allow_none=True)
    header_row = fields.Integer(allow_none=True)
    decimal = fields.String(allow_none=True)
    dates = fields.String(allow_none=True)
    columns = fields.Dict(fields.String(), fields.String())
    ignored_columns = fields.List(fields.String())
    passed_over = fields.List(fields.Nested(PassedOverSchema))
    passed_over_count = fields.Integer()
    warnings = fields.List(fields.String())


class ReconciliationSchema(Schema):
    id = fields.String()
    status = fields.String(validate=OneOf(get_args(Status)))
    day = Day()
    table = fields.String(allow_none=True)
    source = fields.String()
    started_by = fields.String()
    started_at = Moment()
    finished_at = Moment(allow_none=True)
    superseded_by = fields.String(allow_none=True)
    rows = fields.Integer(allow_none=True)
    matched = fields.Integer(allow_none=True, **_said("The rows that are in no break."))
    breaks = fields.Integer(allow_none=True)
    unresolved = fields.Integer(allow_none=True)
    kinds = fields.Dict(fields.String(), fields.Integer())
    totals = fields.List(fields.Nested(StatementTotalSchema))
    booking = fields.Nested(BookingSchema, allow_none=True)


class WholeReconciliationSchema(ReconciliationSchema):
    reading = fields.Nested(ReadingSchema, allow_none=True)
    errors = fields.List(fields.Nested(FaultSchema), **_said("Why it failed."))


class BookedReconciliationSchema(WholeReconciliationSchema):
    recorded = fields.Integer(**_said("The payouts that this request recorded."))
