"""What a request for rounds may ask."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.web.fields import Day, Language, Text, Time
from pitbook.web.paging import PageQuery
from pitbook_domain.round.verdict import FINDING_CODES, Status


class RoundFilterQuery(PageQuery):
    """Loads as the fields of `RoundFilter`, with `limit` and `cursor`."""

    day = Day()
    since = Time(data_key="from")
    until = Time(data_key="to", metadata={"description": "Up to this time, or through this day."})
    table = Text()
    round = Text()
    player = Text()
    currency = Text(metadata={"description": "A bet's own, which need not be its table's."})
    brand = Text()
    dealer = Text()
    shoe = Text()
    status = fields.String(validate=OneOf(get_args(Status)))
    finding = fields.String(validate=OneOf((*FINDING_CODES, "any")))


class RoundsQuery(RoundFilterQuery):
    order = fields.String(load_default="oldest", validate=OneOf(("oldest", "newest")))
    lang = Language()


class RoundQuery(Schema):
    as_of = Time(metadata={"description": "The round as the book knew it at this time."})
    lang = Language()
    player = Text(metadata={"description": "Only this player's hands and bets."})
