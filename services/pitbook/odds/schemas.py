"""What requests about odds and wins hold."""

from typing import get_args

from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.odds.queries import By
from pitbook.web.fields import Day, Text
from pitbook.web.paging import PageQuery


class EdgeQuery(Schema):
    rules = Text(
        4000, load_default="classic", metadata={"description": "A preset, or a JSON object."}
    )


class WinsQuery(PageQuery):
    first_day = Day(data_key="from", required=True)
    last_day = Day(data_key="to", required=True, metadata={"description": "Included."})
    by = fields.String(load_default="table", validate=OneOf(get_args(By)))
    table = Text()
    dealer = Text()
