"""What the routes of statements read."""

from typing import Any, get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.cashier.reconciliation.model import DEFAULT_SOURCE, Status
from pitbook.cashier.reconciliation.reading_query import ReadingQuery
from pitbook.cashier.reconciliation.service import MAX_REASON_CHARACTERS, MAX_SOURCE_CHARACTERS
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE
from pitbook.web.fields import Day, Language, Text
from pitbook.web.json_schemas import FILE
from pitbook.web.paging import PageQuery
from pitbook_domain.matching import KINDS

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
        CSV_TYPE: {"schema": FILE},
        XLSX_TYPE: {"schema": FILE},
        "multipart/form-data": {"schema": {"type": "object", "properties": {"file": FILE}}},
    },
}


def _said(description: str) -> dict[str, Any]:
    return {"metadata": {"description": description}}


class StatementQuery(ReadingQuery):
    day = Day(required=True)
    table = Text(**_said("Reconcile this table alone."))
    source = Text(MAX_SOURCE_CHARACTERS, load_default=DEFAULT_SOURCE, **_said("Who paid."))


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
