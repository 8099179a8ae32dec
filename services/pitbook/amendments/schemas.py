"""The shapes of amendments and replays in requests and answers."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length, OneOf, Range

from pitbook.amendments.export import FORMATS
from pitbook.amendments.history import MAX_STEPS
from pitbook.amendments.queries import STATUSES
from pitbook.amendments.request import MAX_REASON
from pitbook.rounds.schemas import (
    BetSchema,
    CardsSchema,
    FindingSchema,
    HandSchema,
    RoundQuery,
    RoundSchema,
)
from pitbook.web.fields import Amount, Language, Moment, Text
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
    start = Moment(data_key="from", allow_none=True)
    end = Moment(data_key="to", allow_none=True, metadata={"description": "Not included."})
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


class AmendmentSchema(Schema):
    id = fields.String()
    status = fields.String(validate=OneOf(STATUSES))
    table = fields.String(allow_none=True)
    cage = fields.String(allow_none=True)
    round = fields.String(allow_none=True)
    start = Moment(data_key="from", allow_none=True)
    end = Moment(data_key="to", allow_none=True)
    shoe = fields.String(allow_none=True)
    dispute = fields.String(allow_none=True)
    changes = fields.List(fields.Dict(), metadata=_CHANGES)
    reason = fields.String(allow_none=True, metadata={"description": "Null once redacted."})
    proposed_by = fields.String()
    proposed_at = Moment()
    decided_by = fields.String(allow_none=True)
    decided_at = Moment(allow_none=True)
    rejection = fields.String(allow_none=True)
    currency = fields.String(allow_none=True)
    difference = Amount(allow_none=True, metadata={"description": "The change in what is owed."})
    rounds = fields.Integer()
    applied = fields.Integer(metadata={"description": "The rounds amended so far."})
    applying = fields.Boolean()


class _SumsSchema(Schema):
    currency = fields.String()
    rounds = fields.Integer()
    staked = Amount()
    owed_before = Amount()
    owed_after = Amount()
    difference = Amount()
    paid = Amount()
    due = Amount()


class AffectedPlayerSchema(_SumsSchema):
    player = fields.String(allow_none=True)


class ImpactSchema(_SumsSchema):
    left_open = fields.Integer()
    player_count = fields.Integer()
    players = fields.List(fields.Nested(AffectedPlayerSchema))


class AmendedSideSchema(Schema):
    rounds = fields.List(fields.Nested(RoundSchema))
    counts = fields.List(fields.Dict())


class AmendmentPreviewSchema(Schema):
    before = fields.Nested(AmendedSideSchema)
    after = fields.Nested(AmendedSideSchema)
    impact = fields.Nested(ImpactSchema, allow_none=True)


class PreviewedAmendmentSchema(AmendmentSchema, AmendmentPreviewSchema):
    pass


class ReplayQuery(RoundQuery):
    start = fields.Integer(load_default=0, validate=Range(0, 10**6))
    limit = fields.Integer(load_default=MAX_STEPS, validate=Range(1, MAX_STEPS))


class FeltSchema(Schema):
    dealer_hand = fields.Nested(CardsSchema)
    hands = fields.List(fields.Nested(HandSchema))
    bets = fields.List(fields.Nested(BetSchema))


class StepSchema(Schema):
    step = fields.Integer()
    seq = fields.Integer()
    event = fields.Dict()
    sender = fields.String()
    recorded_at = Moment()
    text = fields.String()
    amended = fields.Dict(allow_none=True, metadata={"description": "How, and by which amendment."})
    inferred = fields.List(fields.Dict(), metadata={"description": "Moves that the feed left out."})
    findings = fields.List(fields.Nested(FindingSchema))
    table = fields.Nested(FeltSchema)


class ReplaySchema(Schema):
    steps = fields.List(fields.Nested(StepSchema))
    total = fields.Integer()
    next = fields.Integer(allow_none=True, metadata={"description": "The next page's `start`."})
