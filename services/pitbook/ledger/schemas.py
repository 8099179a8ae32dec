"""The shapes of balances and transfers in requests and answers."""

from marshmallow import Schema, fields

from pitbook.web.fields import Amount, Day, Moment, Text
from pitbook.web.paging import PageQuery


class LedgerQuery(PageQuery):
    day = Day(metadata={"description": "The gaming day that the money belongs to."})
    posted_day = Day(metadata={"description": "The gaming day on which the money moved."})
    account = Text()
    currency = Text()
    table = Text()
    round = Text()


class BalanceSchema(Schema):
    account = fields.String()
    currency = fields.String()
    balance = Amount(metadata={"description": "Debits less credits."})
    debits = Amount()
    credits = Amount()


class TransferSchema(Schema):
    table = fields.String(allow_none=True)
    cage = fields.String(allow_none=True)
    round = fields.String(allow_none=True)
    event = fields.String()
    cause = fields.String()
    debit = fields.String()
    credit = fields.String()
    amount = Amount()
    currency = fields.String()
    day = Day()
    posted_day = Day()
    at = Moment()
    box = fields.Integer(allow_none=True)
    player = fields.String(allow_none=True)
