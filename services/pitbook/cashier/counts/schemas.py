"""The shape of a count in requests and answers."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.web.fields import Amount, Day, Language, Text
from pitbook.web.paging import PageQuery
from pitbook_domain.counts.sheet import FlagCode


class CountsQuery(PageQuery):
    day = Day()
    table = Text()
    lang = Language()


class SlipSchema(Schema):
    kind = fields.String(validate=OneOf(("fill", "credit")))
    slip = fields.String()
    amount = Amount()
    event = fields.String()


class CountFlagSchema(Schema):
    code = fields.String(validate=OneOf(get_args(FlagCode)))
    event = fields.String()
    message = fields.String()


class TableCountSchema(Schema):
    table = fields.String()
    day = Day()
    currency = fields.String()
    tracked = fields.Boolean()
    opener = Amount(allow_none=True)
    fills = Amount()
    credits = Amount()
    drop = Amount(allow_none=True)
    closer = Amount(allow_none=True)
    counted_win = Amount(allow_none=True)
    hold = fields.Float(allow_none=True, metadata={"description": "Win over drop: 0.2 is 20%."})
    play = Amount(allow_none=True, metadata={"description": "Stakes less table payouts."})
    variance = Amount(allow_none=True)
    slips = fields.List(fields.Nested(SlipSchema))
    flags = fields.List(fields.Nested(CountFlagSchema))
