"""The shapes of odds and wins in requests and answers."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.odds.queries import By
from pitbook.web.fields import Amount, Day, Text
from pitbook.web.paging import PageQuery


class EdgeQuery(Schema):
    rules = Text(
        4000, load_default="classic", metadata={"description": "A preset, or a JSON object."}
    )


class BetOddsSchema(Schema):
    house_edge = fields.Float(metadata={"description": "In percent of the first stake."})
    standard_deviation = fields.Float(metadata={"description": "Of one round, in first stakes."})


class OddsSchema(BetOddsSchema):
    side_bets = fields.Dict(fields.String(), fields.Nested(BetOddsSchema))
    rules = fields.Dict()


class WinsQuery(PageQuery):
    first_day = Day(data_key="from", required=True)
    last_day = Day(data_key="to", required=True, metadata={"description": "Included."})
    by = fields.String(load_default="table", validate=OneOf(get_args(By)))
    table = Text()
    dealer = Text()


class WinSchema(Schema):
    """It has the one of `table`, `dealer` and `day` that `by` names."""

    table = fields.String()
    dealer = fields.String(allow_none=True)
    day = Day()
    currency = fields.String()
    rounds = fields.Integer()
    staked = Amount()
    win = Amount()
    theoretical_win = Amount()
    band_low = Amount()
    band_high = Amount()
    deviations = fields.Float(allow_none=True)
    within_chance = fields.Boolean()
