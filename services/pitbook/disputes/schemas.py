"""What requests about disputes hold."""

from typing import Any

from marshmallow import Schema, fields, pre_load
from marshmallow.validate import OneOf, Range

from pitbook.disputes.claim import FAULTS, MAX_PROSE, MAX_VIDEO, OUTCOMES
from pitbook.web.fields import Amount, Day, Text, Time
from pitbook.web.paging import PageQuery
from pitbook_domain.events import MAX_BOX


class PlaceSchema(Schema):
    table = Text(required=True)
    round = Text(allow_none=True)
    at = Time(allow_none=True, metadata={"description": "In place of `round`: when it was played."})
    has_no_round = fields.Boolean(metadata={"description": "With `at`: tie it to no round."})
    box = fields.Integer(strict=True, allow_none=True, validate=Range(1, MAX_BOX))
    player = Text(allow_none=True)
    amount = Amount(allow_none=True)


class ClaimSchema(PlaceSchema):
    claim = Text(MAX_PROSE, required=True)
    supervisor = Text(allow_none=True)
    video = Text(MAX_VIDEO, allow_none=True)


class NewNoteSchema(Schema):
    text = Text(MAX_PROSE, required=True, metadata={"description": "It may be called `note`."})

    @pre_load
    def _either_name(self, body: dict[str, Any], **_options: Any) -> dict[str, Any]:
        if "text" in body:
            return body
        return {"text" if name == "note" else name: value for name, value in body.items()}


class DisputeResolutionSchema(Schema):
    outcome = fields.String(required=True, validate=OneOf(OUTCOMES))
    fault = fields.String(allow_none=True, validate=OneOf(FAULTS))
    reason = Text(MAX_PROSE, required=True)


class ReopeningSchema(Schema):
    reason = Text(MAX_PROSE, required=True)


class AttachmentQuery(Schema):
    name = Text(required=True, metadata={"description": "The file's name."})


class NewGoodwillPayoutSchema(Schema):
    amount = Amount(required=True)


class NewGoodwillSchema(NewGoodwillPayoutSchema):
    reason = Text(MAX_PROSE, required=True)


class DisputesQuery(PageQuery):
    status = fields.String(validate=OneOf(("open", "resolved", "goodwill_waiting")))
    table = Text()
    round = Text()
    player = Text()
    day = Day()
    order = fields.String(validate=OneOf(("oldest", "newest")))
