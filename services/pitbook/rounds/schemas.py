"""The shapes of tables, rounds and events in requests and answers."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.web.fields import Amount, Day, Language, Moment, Text
from pitbook.web.paging import PageQuery
from pitbook_domain.round.verdict import FINDING_CODES, Outcome, Status


class RoundFilterQuery(PageQuery):
    """Loads as the fields of `RoundFilter`, with `limit` and `cursor`."""

    day = Day()
    since = Moment(data_key="from")
    until = Moment(data_key="to", metadata={"description": "Up to this time, or through this day."})
    table = Text()
    player = Text()
    dealer = Text()
    shoe = Text()
    status = fields.String(validate=OneOf(get_args(Status)))
    finding = fields.String(validate=OneOf((*FINDING_CODES, "any")))


class RoundsQuery(RoundFilterQuery):
    order = fields.String(load_default="oldest", validate=OneOf(("oldest", "newest")))
    lang = Language()


class RoundQuery(Schema):
    as_of = Moment(metadata={"description": "The round as the book knew it at this time."})
    lang = Language()


class CardsSchema(Schema):
    cards = fields.List(fields.String(), metadata={"description": '"??" is still face down.'})
    total = fields.Integer()


class HandSchema(CardsSchema):
    box = fields.Integer()
    hand = fields.Integer()
    outcome = fields.String(allow_none=True, validate=OneOf(get_args(Outcome)))


class LineSchema(Schema):
    kind = fields.String()
    hand = fields.Integer(allow_none=True)
    staked = Amount()
    owed = Amount(allow_none=True)
    why = fields.String()
    audited = fields.Boolean(metadata={"description": "Given only where it is false."})


class BetSchema(Schema):
    box = fields.Integer()
    player = fields.String(allow_none=True)
    staked = Amount()
    owed = Amount(allow_none=True)
    paid = Amount()
    due = Amount(allow_none=True)
    lines = fields.List(fields.Nested(LineSchema))


class FindingSchema(Schema):
    code = fields.String(validate=OneOf(FINDING_CODES))
    event = fields.String()
    message = fields.String()


class _AtTableSchema(Schema):
    table = fields.String()
    currency = fields.String()
    dealer = fields.String(allow_none=True)
    shoe = fields.String(allow_none=True)
    payouts = fields.String()
    rules = fields.Dict()


class RoundSchema(_AtTableSchema):
    round = fields.String()
    day = Day()
    at = Moment()
    status = fields.String(validate=OneOf(get_args(Status)))
    summary = fields.String()
    dealer_hand = fields.Nested(CardsSchema)
    hands = fields.List(fields.Nested(HandSchema))
    bets = fields.List(fields.Nested(BetSchema))
    findings = fields.List(fields.Nested(FindingSchema))
