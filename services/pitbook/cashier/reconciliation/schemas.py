"""What the routes of statements read."""

from typing import Any, get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.cashier.reconciliation.model import DEFAULT_SOURCE, Status
from pitbook.cashier.reconciliation.reading_query import ReadingQuery
from pitbook.cashier.reconciliation.service import MAX_REASON_CHARACTERS, MAX_SOURCE_CHARACTERS
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE
from pitbook.web.fields import Day, Language, Text, Time
from pitbook.web.json_schemas import FILE
from pitbook.web.paging import PageQuery
from pitbook_domain.matching import KINDS, Side

_ROW = {
    "type": "object",
    "required": ["round"],
    "properties": {
        **{
            name: {"type": "string"}
            for name in (
                *("table", "round", "player", "reference", "currency"),
                *("kind", "status", "reverses", "brand"),
            )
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
    day = Day(**_said("Give this, or else `from` and `to`."))
    since = Time(data_key="from", **_said("Cover the rounds that began from this time on."))
    until = Time(data_key="to", **_said("Up to this time, or through this day."))
    brand = Text(**_said("Reconcile this brand's bets alone."))
    allow_empty = fields.Boolean(**_said("Let a file with no rows supersede one that has some."))
    table = Text(**_said("Reconcile this table alone."))
    source = Text(MAX_SOURCE_CHARACTERS, load_default=DEFAULT_SOURCE, **_said("Who paid."))


class ReconciliationsQuery(PageQuery):
    day = Day()
    table = Text()
    brand = Text()
    source = Text()
    status = fields.String(validate=OneOf(get_args(Status)))


class BreaksQuery(PageQuery):
    kind = fields.String(validate=OneOf(KINDS))
    side = fields.String(validate=OneOf(get_args(Side)))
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
