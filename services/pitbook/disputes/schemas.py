"""The shapes of disputes in requests and answers."""

from typing import Any

from marshmallow import Schema, fields, pre_load
from marshmallow.validate import OneOf, Range

from pitbook.disputes.claim import FAULTS, MAX_PROSE, MAX_VIDEO, OUTCOMES
from pitbook.web.fields import Amount, Day, Moment, Text
from pitbook.web.paging import PageQuery
from pitbook_domain.events import MAX_BOX

_REDACTABLE = {"description": "Null once it has been redacted."}


class ClaimSchema(Schema):
    table = Text(required=True)
    round = Text(allow_none=True)
    at = Moment(
        allow_none=True, metadata={"description": "In place of `round`: when it was played."}
    )
    claim = Text(MAX_PROSE, required=True)
    box = fields.Integer(strict=True, allow_none=True, validate=Range(1, MAX_BOX))
    player = Text(allow_none=True)
    amount = Amount(allow_none=True)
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


class DisputesQuery(PageQuery):
    status = fields.String(validate=OneOf(("open", "resolved")))
    table = Text()
    round = Text()
    player = Text()
    day = Day()
    order = fields.String(validate=OneOf(("oldest", "newest")))


class NoteSchema(Schema):
    text = fields.String(allow_none=True, metadata=_REDACTABLE)
    digest = fields.String()
    by = fields.String()
    at = Moment()


class DisputeSchema(ClaimSchema):
    id = fields.String()
    status = fields.String(validate=OneOf(("open", "resolved")))
    at = Moment()
    day = Day()
    dealer = fields.String(allow_none=True)
    currency = fields.String()
    claim = Text(MAX_PROSE, allow_none=True, metadata=_REDACTABLE)
    claim_digest = fields.String()
    opened_by = fields.String()
    opened_at = Moment()
    opened_day = Day()
    notes = fields.List(fields.Nested(NoteSchema))
    outcome = fields.String(allow_none=True)
    fault = fields.String(allow_none=True)
    reason = fields.String(allow_none=True, metadata=_REDACTABLE)
    reason_digest = fields.String(allow_none=True)
    resolved_by = fields.String(allow_none=True)
    resolved_at = Moment(allow_none=True)


class DisputeFileSchema(DisputeSchema):
    amendments = fields.List(fields.Dict())
    cost = Amount(metadata={"description": "What its approved amendments added to `owed`."})
