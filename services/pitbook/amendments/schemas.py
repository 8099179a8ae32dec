"""Reading the requests for amendments and replays."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length, OneOf, Range

from pitbook.amendments.export import FORMATS
from pitbook.amendments.history import MAX_STEPS
from pitbook.amendments.queries import STATUSES
from pitbook.amendments.request import MAX_REASON
from pitbook.rounds.schemas import (
    RoundQuery,
)
from pitbook.web.fields import Language, Text, Time
from pitbook.web.paging import PageQuery
from pitbook_domain.amending.asked import MAX_CHANGES, OPS

_CHANGES: dict[str, Any] = {
    "description": f"Each has an `op`: {', '.join(OPS)}.",
    "example": [{"op": "replace", "event": "e-3", "with": {"card": "9H"}}],
}


class AmendmentRequestSchema(Schema):
    table = Text(64, allow_none=True)
    cage = Text(64, allow_none=True)
    round = Text(64, allow_none=True)
    start = Time(data_key="from", allow_none=True)
    end = Time(data_key="to", allow_none=True, metadata={"description": "Not included."})
    shoe = Text(allow_none=True)
    reason = Text(MAX_REASON, metadata={"description": "Required, except in a dry run."})
    dispute = Text(allow_none=True)
    changes = fields.List(
        fields.Dict(), required=True, validate=Length(1, MAX_CHANGES), metadata=_CHANGES
    )


class AmendmentLanguageQuery(Schema):
    lang = Language()


class ProposalQuery(AmendmentLanguageQuery):
    dry_run = fields.Boolean(load_default=False)


class AmendmentsQuery(PageQuery):
    status = fields.String(validate=OneOf(STATUSES))
    table = Text()
    cage = Text()
    round = Text()
    dispute = Text()


class AffectedPlayersQuery(Schema):
    format = fields.String(load_default="json", validate=OneOf(("json", *FORMATS)))


class RejectionSchema(Schema):
    reason = Text(MAX_REASON, allow_none=True)


class ReplayQuery(RoundQuery):
    start = fields.Integer(load_default=0, validate=Range(0, 10**6))
    limit = fields.Integer(load_default=MAX_STEPS, validate=Range(1, MAX_STEPS))
